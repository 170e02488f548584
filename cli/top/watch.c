#include "cli/top/watch.h"

#include "cli/arithmetic/profile_copy.h"
#include "cli/arithmetic/subtract.h"
#include "cli/arithmetic/window_cut.h"
#include "cli/base/monotonic.h"
#include "cli/base/names.h"
#include "cli/output/human.h"

#include <poll.h>

enum { NS_PER_MS = 1000000, MOST_TRIES = 20, RETRY_MS = 50 };

static bool take_reading(struct watch *watch)
{
    struct profile reading = {0};
    uint64_t read_ns = monotonic_ns();

    if (!target_read(&watch->target, &reading) || watch->target.fault) {
        profile_free(&reading);
        return false;
    }
    profile_free(&watch->earlier);
    watch->earlier = watch->latest;
    watch->earlier_ns = watch->latest_ns;
    watch->latest = reading;
    watch->latest_ns = read_ns;
    return true;
}

/* A program takes a moment to make its recording, at its start and after each exec. In a folder,
 * the next run may be about to start. */
static bool may_yet_record(const struct watch *watch)
{
    return !watch->target.fault &&
           (watch->target.alive || watch->target.is_folder || !watch->latest.process_count);
}

bool watch_advance(struct watch *watch)
{
    for (int tries = MOST_TRIES; !take_reading(watch); tries--) {
        if (!tries || !may_yet_record(watch))
            return false;
        poll(NULL, 0, RETRY_MS);
    }
    return true;
}

bool watch_start(struct watch *watch, enum view_by by)
{
    watch->target.with_events = by == VIEW_INTERVAL || window_is_set(&watch->narrowing.window);
    if (!watch_advance(watch))
        return false;
    if (watch->narrowing.since) {
        watch->since = since_read(watch->narrowing.since);
        /* That may be the live recording itself, which is now ahead of the first reading. */
        profile_free(&watch->latest);
        if (!watch_advance(watch))
            return false;
    }

    /* A fold is what learns the names that occur. */
    struct breakdown first = watch_breakdown(watch, WATCH_WHOLE, VIEW_CATEGORY);
    time_require(time_choice_for_view(watch->narrowing.time, by).time, &first.summary);
    breakdown_free(&first);
    if (watch->narrowing.since)
        since_check(&watch->since);
    narrowing_check(&watch->narrowing);
    return true;
}

int watch_wait_ms(const struct watch *watch)
{
    uint64_t due_ns = watch->latest_ns + watch->interval_ns, now = monotonic_ns();

    return now < due_ns ? (int)((due_ns - now + NS_PER_MS - 1) / NS_PER_MS) : 0;
}

struct breakdown watch_breakdown(struct watch *watch, enum watch_span span, enum view_by by)
{
    struct narrowing *narrowing = &watch->narrowing;
    struct breakdown breakdown = {.view.by = by};
    struct profile profile = {0};
    struct time_map map = {0};

    profile_copy(&profile, &watch->latest, NULL);

    struct axis axis = axis_of_profile(&profile, &narrowing->window);
    struct input_origin origin = {.shown = axis_shown(&axis)};
    if (span == WATCH_INTERVAL)
        subtract_profile(&profile, &watch->earlier);
    else if (narrowing->since)
        since_apply(&watch->since, &profile, watch->target.operand);
    /* That they still run needs no warning here. */
    for (size_t i = 0; i < profile.process_count; i++)
        profile.processes[i].complete = true;

    narrowing->is_by_interval = by == VIEW_INTERVAL;
    if (span == WATCH_WHOLE && narrowing_needs_times(narrowing)) {
        map = time_map_of(&profile, &axis);
        origin.time_map = &map;
        if (window_is_set(&narrowing->window))
            window_cut(&profile, &map);
    }

    struct tree tree = narrowing_apply(narrowing, &profile, &origin);
    tree.is_window |= span == WATCH_INTERVAL;
    breakdown_add(&breakdown, &tree);
    tree_free(&tree);
    time_map_free(&map);
    profile_free(&profile);
    return breakdown;
}

const char *watch_subject(const struct watch *watch)
{
    const struct profile *profile = &watch->latest;

    if (profile->process_count != 1)
        return name_printf("the processes of %s", watch->target.operand);
    return name_printf("%s (%u)", profile_text(profile, profile->processes[0].name),
                       profile->processes[0].pid);
}

const char *watch_span_name(const struct watch *watch, enum watch_span span)
{
    if (span == WATCH_INTERVAL && watch->earlier.process_count)
        return name_printf("the last %s",
                           human_duration(watch->latest_ns - watch->earlier_ns).text);
    if (span == WATCH_WHOLE && window_is_set(&watch->narrowing.window))
        return name_intern("the window of --from and --until");
    if (span == WATCH_WHOLE && watch->narrowing.since)
        return name_printf("since %s", watch->narrowing.since);
    return name_intern("the run so far");
}

const char *watch_end_sentence(const struct watch *watch)
{
    if (watch->target.alive)
        return "The traced program has ended; its process goes on untraced.";
    return watch->latest.process_count > 1 ? "The processes have ended." : "The process has ended.";
}

void watch_free(struct watch *watch)
{
    since_free(&watch->since);
    profile_free(&watch->earlier);
    profile_free(&watch->latest);
    narrowing_free(&watch->narrowing);
}
