/* Stacks of open scopes, put away and brought back. A saved stack is a number. Equal stacks share
 * one, so a fiber that is never resumed leaks nothing, and it is good on any thread and in a forked
 * child. 0 is a stack that there was no room to keep. */
#ifndef TTRACE_SAVED_STACK_H
#define TTRACE_SAVED_STACK_H

#include "runtime/profiler/profiler.h"

/* For a number that was kept in the program's memory, and so may be any. */
bool saved_stack_exists(uint32_t stack);

/* Saves all that is open. */
uint32_t saved_stack_of(struct profiler *profiler);

/* Closes what is not on the stack and opens what is missing, without counting calls. The caller
 * sets the word's site and context. */
void saved_stack_reopen(struct profiler *profiler, uint32_t stack, uint64_t now);

/* Saves the scopes above an open frame, as if there were none below. */
uint32_t saved_stack_above(struct profiler *profiler, recording_ref frame);

/* Opens such a stack's scopes on top of those that are open, and sets the word. */
void saved_stack_nest(struct profiler *profiler, uint32_t stack);

#endif
