/* Following a thread that jumps or switches stacks: the work of abi.h's hooks around such calls. */
#ifndef TTRACE_JUMPS_H
#define TTRACE_JUMPS_H

#include "common/abi/abi.h"

/* The open scopes as a saved stack, without giving this thread a profiler. */
uint32_t jumps_open_scopes(void);

/* Notes the open scopes and the word; and brings them back, on whichever thread. */
void jumps_save(struct ttrace_position *position);
void jumps_restore(const struct ttrace_position *position);

/* As jumps_save(), and then closes them all. */
void jumps_suspend(struct ttrace_position *position);
void jumps_resume(const struct ttrace_position *position);

/* As jumps_save(), for a call that copies the process. */
void jumps_before_clone(struct ttrace_position *position);

/* Before a longjmp(), whose buffer may be NULL; and after an exception has been caught. */
void jumps_leave(const void *jump_buffer);
void jumps_catch(uint64_t stack_pointer);

#endif
