/* The time axis of a run, on which --from and --until count, and its equal intervals. */
#ifndef TTRACE_AXIS_H
#define TTRACE_AXIS_H

#include "common/profile/profile.h"

/* --from and --until, as given: a negative time counts back from the end. All zeros is the whole.
 */
struct window {
    int64_t from_ns, until_ns;
    bool has_from, has_until;
};

static inline bool window_is_set(const struct window *window)
{
    return window->has_from || window->has_until;
}

/* From start_ns up to end_ns. */
struct period {
    uint64_t start_ns, end_ns;
};

/* Time 0 is the start of the run's earliest process, also under --since. A process whose start is
 * not known starts there too. */
struct axis {
    uint64_t origin_unix_ns;
    struct period run;    /* what the profiles hold; it starts later than 0 under --since */
    struct period window; /* it ends at UINT64_MAX with no --until, since a live process goes on */
};

/* One process of a run. `skipped_ns` is what --since takes from its start. */
struct process_extent {
    uint64_t start_unix_ns, skipped_ns, duration_ns;
};

struct axis axis_of(const struct process_extent *processes, size_t count,
                    const struct window *window);

/* For a run that is all in one profile. */
struct axis axis_of_profile(const struct profile *profile, const struct window *window);

/* Where the process's own time 0 is. */
uint64_t axis_offset(const struct axis *axis, const struct profile_process *process);

/* The part of the run that is in the window. It may be empty. */
struct period axis_shown(const struct axis *axis);

/* Exits, with the length of the run, if that part is empty. */
void axis_require_time(const struct axis *axis);

/* Interval i starts at start_ns + i * step_ns. The last one ends at end_ns, and may be shorter. */
struct intervals {
    uint64_t start_ns, end_ns, step_ns;
    size_t count;
};

/* At most `most` intervals, and at least one, whose length is 1, 2 or 5 times a power of ten. */
struct intervals intervals_of(struct period period, size_t most);

struct period intervals_at(const struct intervals *intervals, size_t index);

static inline uint64_t period_length(struct period period)
{
    return period.end_ns > period.start_ns ? period.end_ns - period.start_ns : 0;
}

static inline struct period period_overlap(struct period left, struct period right)
{
    return (struct period){larger_of(left.start_ns, right.start_ns),
                           smaller_of(left.end_ns, right.end_ns)};
}

/* The shortest period that holds both. An empty one adds nothing. */
static inline struct period period_union(struct period left, struct period right)
{
    if (!period_length(left) || !period_length(right))
        return period_length(left) ? left : right;
    return (struct period){smaller_of(left.start_ns, right.start_ns),
                           larger_of(left.end_ns, right.end_ns)};
}

#endif
