/* The timeline's events. They are kept by the power of two of their length, so that at the cap the
 * shortest can be dropped at once, with nothing to copy while the program waits. */
#ifndef TTRACE_TIMELINE_H
#define TTRACE_TIMELINE_H

#include "runtime/profiler/profiler.h"

/* A scope shorter than this many ticks need not call timeline_add(). */
extern uint64_t timeline_threshold __attribute__((visibility("hidden")));

enum { TIMELINE_LONGEST_TEXT = 900 }; /* of a mark, which must fit in a chunk */

static inline struct recording_event timeline_event(const struct profiler *profiler,
                                                    const struct recording_node *node,
                                                    uint64_t start, uint64_t ticks)
{
    return (struct recording_event){.start = start,
                                    .ticks = ticks,
                                    .site = node->site,
                                    .tid = profiler->tid,
                                    .category = node->category,
                                    .detail = node->detail};
}

/* For a scope or span that has just ended on this thread. It takes the lock once for each chunk of
 * events. */
void timeline_add(struct profiler *profiler, const struct recording_event *event);

/* The same for a counter's value; or, with its text and always under the lock, for a mark. */
void timeline_add_instant(struct profiler *profiler, const struct recording_event *event,
                          const char *text);

/* Until this is called, nothing goes on the timeline. */
void timeline_start(void);

/* Notes a pause that has ended. Needs the lock. */
void timeline_add_pause(struct recording_gap gap);

/* In a forked child. */
void timeline_forget(void);

#endif
