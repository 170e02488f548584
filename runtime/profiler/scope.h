/* Opening and closing timed scopes. None of it takes the lock once the node and frame exist, and
 * all of it can be entered again from a signal handler at any instruction. */
#ifndef TTRACE_SCOPE_H
#define TTRACE_SCOPE_H

#include "runtime/profiler/profiler.h"

/* The stack pointer of a scope that is not known to belong to a frame of this stack. */
#define SCOPE_NO_STACK UINT64_MAX

/* The time, and never one before the thread's latest event. */
uint64_t scope_time(const struct profiler *profiler);

struct opening {
    uint32_t site;
    uint32_t calls; /* 0 for a scope that was open before */
    uint64_t token; /* 0 for a new one */
    uint64_t stack_pointer;
    const uint64_t *at;    /* NULL for now */
    const uint32_t *found; /* the word's site and context to save; NULL to save and set the word */
};

/* Returns the token, or 0 after counting the loss. */
uint64_t scope_open(struct profiler *profiler, const struct opening *opening);

/* Closes the innermost scope, and puts back the word that it found. */
void scope_close(struct profiler *profiler, uint64_t now);

/* Closes the scopes above `frame`. False, with nothing closed, if that frame is not open. */
bool scope_close_above(struct profiler *profiler, recording_ref frame, uint64_t now);

void scope_close_all(struct profiler *profiler, uint64_t now);

/* Closes the scopes of the stack frames below `stack_pointer`, which a jump has left. */
void scope_close_deeper(struct profiler *profiler, uint64_t stack_pointer);

/* Sends the innermost scope's call and self time to the node of that detail. */
void scope_set_detail(struct profiler *profiler, uint32_t detail);

/* 0 if the frame has none. */
uint32_t scope_detail_of(const struct recording_frame *frame);

#endif
