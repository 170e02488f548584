/* --time, and which time is shown without it. */
#ifndef TTRACE_TIME_CHOICE_H
#define TTRACE_TIME_CHOICE_H

#include "cli/analysis/summary.h"
#include "cli/analysis/view.h"

/* All zeros is no choice. */
struct time_choice {
    bool is_set;
    enum time_kind time;
};

/* An option's setter for a `struct time_choice`. */
void time_choice_set(void *field, const char *value);

/* As --time spells it, and as a sentence does: "cpu", and "CPU time". */
const char *time_name(enum time_kind time);
const char *time_phrase(enum time_kind time);

/* A view by wait chooses the waiting. Exits if --time chose the CPU time. */
struct time_choice time_choice_for_view(struct time_choice choice, enum view_by by);

/* Whether over a quarter is known to be waiting. Wall time then hides where the work is done. */
bool waits_much(const struct figures *figures);

/* The time to show. Without a choice that is wall time, but CPU time where perf gave no other, and
 * `for_people` also where the traced time waits_much(). */
enum time_kind time_to_show(struct time_choice choice, const struct summary *summary,
                            bool for_people);

/* NULL if the summary has that time. Otherwise, why not and how to get it; interned. */
const char *time_fault(enum time_kind time, const struct summary *summary);

/* Exits with that. */
void time_require(enum time_kind time, const struct summary *summary);

/* Whether samples had a part in that time. They divide even an exact wall time between CPU time and
 * waiting. */
static inline bool time_is_estimated(const struct figures *figures, enum time_kind time)
{
    return figures->estimated || (time != TIME_WALL && figures->variance[time]);
}

#endif
