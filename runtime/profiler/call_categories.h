/* What a call that is ending has spent its time in. Timed callees divide it as spent.h says, and
 * the samples that were taken meanwhile divide each of those parts again. */
#ifndef TTRACE_CALL_CATEGORIES_H
#define TTRACE_CALL_CATEGORIES_H

#include "common/recording/recording_latency.h"
#include "runtime/profiler/spent.h"

/* Both need the lock. */

/* For the innermost scope: its largest categories, in order. Returns how many. */
size_t call_categories(const struct profiler *profiler, const struct recording_frame *frame,
                       uint64_t ticks, struct spent_part parts[RECORDING_SLOW_PARTS]);

/* Names the function that gives a thread's samples up to `now` which are not in its history yet. */
typedef void stretch_visitor(const struct recording_stretch *stretch);
typedef void latest_samples(const struct profiler *profiler, uint64_t now, stretch_visitor *visit);
void call_categories_set_up(latest_samples *visit_latest);

#endif
