/* The `adopt` hook of abi.h: sampled code calls it on a thread that has no profiler yet. */
#ifndef TTRACE_ADOPT_H
#define TTRACE_ADOPT_H

/* Once, before the hook is handed out. */
void adopt_set_up(void);

void adopt_hook(void);

#endif
