/* The nodes that samples go to. A *place* is a node that a thread can be in: a scope, a sampled
 * function, or the root. Its waits are its children. All of it needs the lock. */
#ifndef TTRACE_PLACES_H
#define TTRACE_PLACES_H

#include "runtime/profiler/profiler.h"

/* What can be waited in, beside a system call of some number. */
enum { WAIT_OTHER = -1, WAIT_PROCESSOR = -2 };

/* The place that a copy of the thread's word stands for, or 0 if it is no word of this thread. */
recording_ref places_of_word(struct profiler *profiler, const struct ttrace_word *word);

/* The node for waiting at a place. 0 if there is no room. */
recording_ref places_wait(struct profiler *profiler, recording_ref place, int wait);

/* Gives a node a sample's time, or takes that back. They do nothing for the node 0. */
void places_add_sample(recording_ref node, uint64_t ticks);
void places_remove_sample(recording_ref node, uint64_t ticks);

/* The same for good, for a sample that the tick has taken between short sleeps. */
void places_add_tick(recording_ref node, uint64_t ticks);

/* Gives it time that is no estimate, and notes in the history that this ended at `end`. */
void places_add_exact(struct profiler *profiler, recording_ref node, uint64_t end, uint64_t ticks);

/* Moves some of that time. */
void places_move_exact(recording_ref from, recording_ref to, uint64_t ticks);

/* Notes a sample in the history: as ending at `end`, or as lying somewhere in a longer time. */
void places_note_within(struct profiler *profiler, recording_ref node, uint64_t start, uint64_t end,
                        uint64_t ticks);
void places_note(struct profiler *profiler, recording_ref node, uint64_t end, uint64_t ticks);

/* For a thread that ran before the process had any sampled code: all its time up to `now`, `cpu` of
 * which on a processor, is its scopes' own. */
void places_add_past(struct profiler *profiler, uint64_t now, uint64_t cpu);

#endif
