#include "cli/input/own/own_timeline.h"

#include "cli/base/allocate.h"
#include "common/trace/trace_format.h"

#include <stdlib.h>

#include <string.h>

struct process_entry {
    chrome_id key;
    uint32_t index;
};

struct site_entry {
    struct site_key {
        profile_string name;
        uint32_t is_span;
    } key;
    uint32_t index;
};

struct timeline {
    struct profile *profile;
    const struct chrome_events *events;
    struct trace_place *places;
    profile_string *strings; /* for each of the events' strings, once it has been needed */
    struct record_set processes, sites;
};

static profile_string own_string(struct timeline *timeline, profile_string string)
{
    if (string && !timeline->strings[string]) {
        const char *text = profile_text(&timeline->events->names, string);
        timeline->strings[string] = profile_intern_text(timeline->profile, text);
    }
    return timeline->strings[string];
}

static void note_site(struct timeline *timeline, uint32_t index)
{
    const struct profile_site *site = &timeline->profile->sites[index];
    struct site_key key = {site->name, site->kind == PROFILE_SITE_SPAN};
    ((struct site_entry *)allocated(record_set_get(&timeline->sites, &key)))->index = index;
}

static uint32_t site_of(struct timeline *timeline, const struct chrome_slice *slice)
{
    struct site_key key = {own_string(timeline, slice->name), slice->kind == CHROME_SPAN};
    const struct site_entry *entry = record_set_find(&timeline->sites, &key);
    if (entry)
        return entry->index;

    enum profile_site_kind kind = key.is_span ? PROFILE_SITE_SPAN : PROFILE_SITE_BLOCK;
    return profile_add_site(timeline->profile,
                            &(struct profile_site){.name = key.name, .kind = kind});
}

static void add_event(struct timeline *timeline, const struct chrome_slice *slice)
{
    const struct chrome_track_key *track = &chrome_track(timeline->events, slice->track)->key;
    const struct process_entry *process = record_set_find(&timeline->processes, &track->pid);
    bool is_span = slice->kind == CHROME_SPAN;
    if (!process || (!is_span && slice->self_ns == PROFILE_UNKNOWN) ||
        slice->end_ns == CHROME_UNFINISHED)
        return;

    uint64_t offset = timeline->places[process->index].offset_ns;
    if (slice->start_ns < (int64_t)offset)
        return;
    struct profile_event event = {
        .start_ns = (uint64_t)slice->start_ns - offset,
        .end_ns = (uint64_t)slice->end_ns - offset,
        .self_ns = is_span ? 0 : slice->self_ns,
        .process = process->index,
        .tid = (uint32_t)track->tid,
        .site = site_of(timeline, slice),
        .category = is_span ? 0 : own_string(timeline, slice->category),
        .detail = own_string(timeline, slice->detail),
    };
    profile_add_event(timeline->profile, &event);
}

void own_timeline_add(struct profile *profile, const struct chrome_events *events)
{
    struct timeline timeline = {
        .profile = profile,
        .events = events,
        .places = allocate(profile->process_count, sizeof *timeline.places),
        .strings = allocate(profile_string_count(&events->names), sizeof *timeline.strings),
        .processes = RECORD_SET(struct process_entry),
        .sites = RECORD_SET(struct site_entry),
    };
    if (!trace_place_processes(profile, timeline.places))
        out_of_memory();
    for (uint32_t index = 0; index < profile->process_count; index++) {
        struct process_entry *entry =
            allocated(record_set_get(&timeline.processes, &timeline.places[index].pid));
        entry->index = index;
    }
    for (uint32_t index = (uint32_t)profile->site_count; index--;)
        note_site(&timeline, index);

    for (size_t index = 0; index < events->slice_count; index++)
        add_event(&timeline, &events->slices[index]);
    if (profile->failed)
        out_of_memory();

    record_set_free(&timeline.processes);
    record_set_free(&timeline.sites);
    free(timeline.strings);
    free(timeline.places);
}
