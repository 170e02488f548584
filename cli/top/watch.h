/* Reads a target once in each interval, and folds what it did between the last two readings. */
#ifndef TTRACE_WATCH_H
#define TTRACE_WATCH_H

#include "cli/analysis/narrowing.h"
#include "cli/input/input.h"
#include "cli/output/breakdown.h"
#include "cli/top/target.h"

/* Set the first three and zero the rest. */
struct watch {
    struct target target;
    struct narrowing narrowing;
    uint64_t interval_ns;
    struct since since;             /* all zeros without --since */
    struct profile earlier, latest; /* `earlier` is empty until the second reading */
    uint64_t earlier_ns, latest_ns; /* when they were read */
};

enum watch_span {
    WATCH_INTERVAL,
    WATCH_WHOLE, /* from the start of the run, or what --since, --from and --until leave */
};

/* Takes the first reading. Returns false if nothing runs. Exits on bad input, and if the
 * process lacks the time that the options or the view ask for. */
bool watch_start(struct watch *watch, enum view_by by);

/* Until the next reading is due. */
int watch_wait_ms(const struct watch *watch);

/* Takes the next reading. Returns false, and keeps the last two, if no process runs any more or
 * the target has a fault. It waits up to a second for a program that may be starting. */
bool watch_advance(struct watch *watch);

/* The caller frees it with breakdown_free(). A view by interval needs WATCH_WHOLE, and a reading
 * that was taken `with_events`. */
struct breakdown watch_breakdown(struct watch *watch, enum watch_span span, enum view_by by);

/* Interned and not escaped, as in "server (4242)" and "the last 1.00 s". */
const char *watch_subject(const struct watch *watch);
const char *watch_span_name(const struct watch *watch, enum watch_span span);

/* A sentence on why watch_advance() found nothing. */
const char *watch_end_sentence(const struct watch *watch);

void watch_free(struct watch *watch);

#endif
