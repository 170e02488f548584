/* Drives the real runtime as compiled code would, on the fake counter, and reads what it recorded.
 */
#ifndef TTRACE_FAKE_RUN_H
#define TTRACE_FAKE_RUN_H

#include "common/abi/abi.h"
#include "common/base/counter.h"
#include "common/profile/profile.h"

enum { PATH_SIZE = 1024 };

/* Timed functions. `parse` is in the category "parser", `emit` in "codegen", the others in none. */
enum function { PARSE, EMIT, HELPER, LEAF, FUNCTIONS };

extern const char *const function_names[FUNCTIONS], *const function_categories[FUNCTIONS];
extern struct ttrace_module module;
extern struct ttrace_slot slots[FUNCTIONS];

/* A macro, so that the hook sees its caller's stack. */
#define BEGIN(function) module.begin(slots[function].site)

void ttrace_enroll(const struct ttrace_unit *unit, struct ttrace_word *program_word);

/* Once in a process. After fake_run_end(), end it with _exit(), and it leaves no file behind. */
void fake_run_start(bool invariant_counter);
void fake_run_end(void);

/* Runs `body` as a new thread. The profile lasts until the next call. */
const struct profile *fake_run_thread(void *(*body)(void *), void *argument);

/* Whether the node is that thread's. */
bool fake_run_owns(const struct profile_node *node);

/* Such as "/parse@parser/helper@parser#a detail". */
void fake_run_path(const struct profile_node *node, char path[PATH_SIZE]);

#endif
