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
    recording_ref node; /* 0 for the site's, under the innermost scope */
    uint16_t marks;
    uint16_t calls; /* 0 for a scope that was open before */
    uint64_t token; /* 0 for a new one */
    uint64_t stack_pointer;
    const uint64_t *at;    /* NULL for now */
    const uint32_t *found; /* the word's site and context to save; NULL to save and set the word */
};

/* Returns the token, or 0 after counting the loss. */
uint64_t scope_open(struct profiler *profiler, const struct opening *opening);

/* Closes the innermost scope, and puts back the word that it found. */
void scope_close(struct profiler *profiler, uint64_t now);

/* The open frame that has that token, or NULL. */
struct recording_frame *scope_find(const struct profiler *profiler, uint64_t token);

/* Closes that scope, if it is open, and those above it. */
void scope_end(struct profiler *profiler, uint64_t token, uint64_t now);

/* Closes the scopes above `frame`. False, with nothing closed, if that frame is not open. */
bool scope_close_above(struct profiler *profiler, recording_ref frame, uint64_t now);

void scope_close_all(struct profiler *profiler, uint64_t now);

/* Closes the scopes of the stack frames below `stack_pointer`, which a jump has left. */
void scope_close_deeper(struct profiler *profiler, uint64_t stack_pointer);

/* If the innermost scope is an OpenMP worker's wait that is over: the node that the thread is
 * really in. Otherwise 0. Any thread may ask. */
recording_ref scope_node_after_team_wait(const struct profiler *profiler);

/* Closes such a wait. scope_open() does so too. */
void scope_close_team_wait(struct profiler *profiler);

static inline void scope_end_team_wait(struct profiler *profiler)
{
    if (profiler_top(profiler)->marks & FRAME_WAITS_FOR_TEAM)
        scope_close_team_wait(profiler);
}

/* Notes, for the timeline, where the task that is about to open was handed over. */
void scope_expect_task(struct profiler *profiler, uint32_t giver, uint64_t given_at);

/* Sends the innermost scope's call and self time to the node of that detail, if it can. */
bool scope_set_detail(struct profiler *profiler, uint32_t detail);

/* 0 if the frame has none. */
uint32_t scope_detail_of(const struct recording_frame *frame);

#endif
