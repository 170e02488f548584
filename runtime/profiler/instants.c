#include "runtime/profiler/instants.h"

#include "runtime/base/text.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/timeline.h"
#include "runtime/recording/names.h"

#include <string.h>

enum { TRACKS = 1024, FIRST_CLASS = 40 };

/* By a counter's site, with the marks at 0. Threads may race for one, which at worst changes what
 * is dropped first. */
static struct track {
    uint64_t last, count;
} tracks[TRACKS];

/* An instant counts as long as the largest round interval in which it is its track's first. The
 * first few of a track count as long in any case. */
static struct recording_event instant_on(struct profiler *profiler, uint32_t site)
{
    struct track *track = &tracks[site % TRACKS];
    uint64_t now = profiler->thread->last = scope_time(profiler);
    uint64_t count = __atomic_load_n(&track->count, __ATOMIC_RELAXED) + 1;
    uint64_t spacing = recording_class(now ^ __atomic_load_n(&track->last, __ATOMIC_RELAXED));
    uint64_t rarity = recording_elapsed(2ULL * recording_class(count), FIRST_CLASS);

    __atomic_store_n(&track->count, count, __ATOMIC_RELAXED);
    __atomic_store_n(&track->last, now, __ATOMIC_RELAXED);
    return (struct recording_event){
        .start = now, .ticks = 1ULL << larger_of(spacing, rarity), .tid = profiler->tid};
}

static recording_ref site_record(struct profiler *profiler, uint32_t site)
{
    recording_ref ref = names_known_site_record(site);
    struct hold hold;
    bool ok = true;

    if (!ref && records_has_room() && profiler_lock(profiler, &hold)) {
        ref = names_site_record(site, &ok);
        profiler_unlock(profiler, &hold);
    }
    return ref;
}

void instants_add_counter(struct profiler *profiler, uint32_t site, double value)
{
    struct recording_event event = instant_on(profiler, site);

    event.kind = RECORDING_EVENT_COUNTER;
    memcpy(&event.self, &value, sizeof value);
    if ((event.site = site_record(profiler, site)))
        timeline_add_instant(profiler, &event, NULL);
    else
        records_count_loss(PROFILE_LOST_TIMELINE, 1);
}

void instants_add_mark(struct profiler *profiler, const char *text)
{
    struct recording_event event = instant_on(profiler, 0);

    event.kind = RECORDING_EVENT_MARK;
    event.self = text_fit(text, TIMELINE_LONGEST_TEXT);
    if (text[event.self])
        records_count_loss(PROFILE_LOST_NAMES, 1);
    timeline_add_instant(profiler, &event, text);
}
