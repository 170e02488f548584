#include "cli/input/chrome/chrome_profile.h"

#include "cli/base/allocate.h"
#include "cli/input/base/input_limits.h"
#include "cli/input/chrome/chrome_nesting.h"
#include "common/base/array.h"
#include "common/trace/trace_format.h"

#include <string.h>

/* The year 2001. Times since a machine started never get this far. */
#define EARLIEST_WALL_CLOCK_NS 1000000000000000000

struct process_entry {
    chrome_id key;
    profile_string name;
    uint32_t index;
    bool added;
};

struct span_entry {
    struct span_key {
        uint32_t process, site;
    } key;
    uint64_t calls, total_ns;
};

struct builder {
    struct chrome_events *events;
    struct profile *profile;
    struct record_set processes; /* of struct process_entry */
    struct record_set spans;     /* of struct span_entry */
    profile_string default_name;
    int64_t first_ns;
    bool with_events;
};

static uint32_t id_number(chrome_id id)
{
    return (uint32_t)(id < CHROME_ID_TEXT ? id : id - CHROME_ID_TEXT + TRACE_FIRST_MADE_UP_ID);
}

static profile_string name_or_id(profile_string name, chrome_id id)
{
    return name || id < CHROME_ID_TEXT ? name : (profile_string)(id - CHROME_ID_TEXT);
}

static uint64_t wall_clock_start(const struct builder *builder)
{
    int64_t start;

    if (__builtin_add_overflow(builder->events->epoch_ns, builder->first_ns, &start))
        return 0;
    if (builder->events->has_base_time)
        return start > 0 ? (uint64_t)start : 1;
    return start >= EARLIEST_WALL_CLOCK_NS ? (uint64_t)start : 0;
}

static struct process_entry *process_entry(struct builder *builder, chrome_id pid)
{
    return allocated(record_set_get(&builder->processes, &pid));
}

static uint32_t process_of(struct builder *builder, chrome_id pid)
{
    struct process_entry *entry = process_entry(builder, pid);

    if (!entry->added) {
        profile_string name = name_or_id(entry->name, pid);
        struct profile_process process = {
            .name = name ? name : builder->default_name,
            .pid = id_number(pid),
            .rank = -1,
            .start_unix_ns = wall_clock_start(builder),
            .complete = true,
        };
        entry->index = profile_add_process(builder->profile, &process);
        entry->added = true;
        if (builder->profile->failed)
            out_of_memory();
    }
    return entry->index;
}

static void name_processes(struct builder *builder)
{
    for (uint32_t index = 0; index < builder->events->tracks.count; index++) {
        const struct chrome_track *track = chrome_track(builder->events, index);
        if (track->process_name)
            process_entry(builder, track->key.pid)->name = track->process_name;
    }
}

static void add_span(struct builder *builder, const struct chrome_slice *slice, uint32_t process)
{
    struct profile *profile = builder->profile;
    struct profile_site span = {.name = slice->name, .kind = PROFILE_SITE_SPAN};
    uint32_t site = profile_add_site(profile, &span);
    uint64_t start = (uint64_t)slice->start_ns, end = (uint64_t)slice->end_ns;
    struct span_entry *entry =
        allocated(record_set_get(&builder->spans, &(struct span_key){process, site}));

    entry->calls++;
    /* The profile's check refuses a sum that has got this far. */
    if (entry->total_ns <= INT64_MAX)
        entry->total_ns += end - start;
    if (builder->with_events) {
        uint32_t tid = id_number(chrome_track(builder->events, slice->track)->key.tid);
        profile_add_event(
            profile,
            &(struct profile_event){
                .start_ns = start, .end_ns = end, .process = process, .tid = tid, .site = site});
    }
}

static void add_span_totals(struct builder *builder)
{
    for (size_t index = 0; index < builder->spans.count; index++) {
        const struct span_entry *entry = (struct span_entry *)builder->spans.records + index;
        struct profile_span span = {entry->key.process, entry->key.site, entry->calls,
                                    entry->total_ns};
        profile_add_span(builder->profile, &span);
    }
}

/* Ends the slices that never did, counts time from the first one, and leaves only those that belong
 * in a call tree. */
static void settle_slices(struct builder *builder)
{
    struct chrome_events *events = builder->events;
    size_t kept = 0;

    for (size_t index = 0; index < events->slice_count; index++) {
        struct chrome_slice slice = events->slices[index];
        if (slice.kind == CHROME_SUMMARY && events->has_self_times)
            continue;

        uint32_t owner = process_of(builder, chrome_track(events, slice.track)->key.pid);
        struct profile_process *process = &builder->profile->processes[owner];
        if (slice.end_ns == CHROME_UNFINISHED) {
            slice.end_ns = events->last_ns;
            process->complete = false;
        }
        slice.start_ns -= builder->first_ns;
        slice.end_ns -= builder->first_ns;
        if ((uint64_t)slice.end_ns > process->duration_ns)
            process->duration_ns = (uint64_t)slice.end_ns;
        if (events->from_llvm)
            slice.order = ~slice.order;

        if (slice.kind == CHROME_SPAN)
            add_span(builder, &slice, owner);
        else
            events->slices[kept++] = slice;
    }
    events->slice_count = kept;
}

/* By track, with parents before their children. */
static int slice_order(const void *left_slice, const void *right_slice)
{
    const struct chrome_slice *left = left_slice, *right = right_slice;

    if (left->track != right->track)
        return ARRAY_COMPARE(left->track, right->track);
    if (left->start_ns != right->start_ns)
        return ARRAY_COMPARE(left->start_ns, right->start_ns);
    if (left->end_ns != right->end_ns)
        return ARRAY_COMPARE(right->end_ns, left->end_ns);
    return ARRAY_COMPARE(left->order, right->order);
}

static bool add_thread(struct builder *builder, const struct chrome_slice *slices, size_t count)
{
    const struct chrome_track *track = chrome_track(builder->events, slices->track);
    uint32_t process = process_of(builder, track->key.pid);
    profile_string name = name_or_id(track->thread_name, track->key.tid);
    int64_t end_ns = 0;

    for (size_t index = 0; index < count; index++)
        if (slices[index].end_ns > end_ns)
            end_ns = slices[index].end_ns;
    struct profile_thread thread = {
        .process = process,
        .tid = id_number(track->key.tid),
        .name = name ? name : builder->profile->processes[process].name,
        .count = 1,
        .cpu_ns = PROFILE_UNKNOWN,
        .lifetime_ns = (uint64_t)(end_ns - slices->start_ns),
        .start_ns = (uint64_t)slices->start_ns,
        .end_ns = (uint64_t)end_ns,
    };
    uint32_t index = profile_add_thread(builder->profile, &thread);
    if (builder->profile->failed)
        out_of_memory();
    return chrome_nest(builder->profile, index, slices, count, builder->with_events);
}

static bool add_threads(struct builder *builder)
{
    struct chrome_slice *slices = builder->events->slices;
    size_t count = builder->events->slice_count;

    allocate_sort(slices, count, sizeof *slices, slice_order);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && slices[end].track == slices[start].track)
            end++;
        if (!add_thread(builder, slices + start, end - start))
            return false;
    }
    return true;
}

static int64_t first_time(const struct chrome_events *events)
{
    int64_t first = events->slice_count ? INT64_MAX : 0;

    for (size_t index = 0; index < events->slice_count; index++)
        if (events->slices[index].start_ns < first)
            first = events->slices[index].start_ns;
    return first;
}

bool chrome_profile(struct chrome_events *events, const char *default_name, bool with_events,
                    struct profile *profile, struct input_error *error)
{
    *profile = events->names;
    events->names = (struct profile){0};
    struct builder builder = {
        .events = events,
        .profile = profile,
        .processes = RECORD_SET(struct process_entry),
        .spans = RECORD_SET(struct span_entry),
        .default_name = profile_intern_text(profile, default_name),
        .first_ns = first_time(events),
        .with_events = with_events,
    };
    if (events->slice_count &&
        __builtin_sub_overflow(events->last_ns, builder.first_ns, &(int64_t){0}))
        return input_fail(error, INPUT_UNUSABLE, "damaged: it lasts over 292 years");

    name_processes(&builder);
    settle_slices(&builder);
    add_span_totals(&builder);
    bool fits = add_threads(&builder);
    if (!profile->process_count)
        process_of(&builder, events->tracks.count ? chrome_track(events, 0)->key.pid : 0);
    profile->processes[0].lost[PROFILE_LOST_SCOPES] = events->unusable;
    record_set_free(&builder.processes);
    record_set_free(&builder.spans);
    return fits || input_fail(error, INPUT_UNUSABLE, "it has more call paths than the limit of %d",
                              LIMIT_ROWS);
}
