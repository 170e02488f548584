/* Runs a program while perf samples it. The samples are unwound as they come, so perf's copies of
 * the stack, which are 30 MB a second, never reach a disk. */
#ifndef TTRACE_PERF_RUN_H
#define TTRACE_PERF_RUN_H

#include "cli/base/child.h"
#include "common/profile/profile.h"

/* As child_run(), with `rate` samples for each second of CPU time. It fills an empty profile, which
 * stays empty if nothing was recorded; a message then says why. Where perf cannot sample, the
 * program is not run. */
struct child_end perf_run(char *const *argv, unsigned rate, struct profile *profile);

#endif
