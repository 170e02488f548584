#include "cli/analysis/latency.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/base/array.h"
#include "common/filter/filter.h"

#include <stdlib.h>
#include <string.h>

#define NO_LATENCY_ROW UINT32_MAX

/* One profile on its way into the rows. */
struct fold {
    struct latencies *latencies;
    const struct profile *profile;
    const struct slow_source *source;
    uint32_t *row_of;     /* for each site */
    bool *has_histograms; /* for each process */
};

static uint32_t find_row(struct latencies *latencies, const struct tree *tree,
                         const struct profile_site *site)
{
    struct latency_row label = {.name = tree_name(tree, site->name),
                                .file = tree_name_or(tree, site->file, NULL),
                                .line = site->line,
                                .is_span = site->kind == PROFILE_SITE_SPAN};
    struct key key = {{label.name, label.file}, label.is_span};

    if (site->kind != PROFILE_SITE_TIMED && site->kind != PROFILE_SITE_BLOCK && !label.is_span)
        return NO_LATENCY_ROW;
    if (latencies->name) {
        key = (struct key){.number = filter_compare_name(latencies->name, label.name,
                                                         tree_name_or(tree, site->symbol, NULL))};
        if (key.number == FILTER_UNLIKE)
            return NO_LATENCY_ROW;
    }

    size_t count = key_set_count(&latencies->keys);
    uint32_t index = key_set_add(&latencies->keys, &key);
    if (index == count) {
        latencies->rows = allocate_next(latencies->rows, count, sizeof *latencies->rows);
        latencies->rows[index] = label;
    }

    struct latency_row *row = &latencies->rows[index];
    if (row->name != label.name)
        row->name = latencies->name;
    if (row->name != label.name || row->file != label.file)
        row->file = NULL;
    row->line = row->file ? (uint32_t)smaller_of(row->line, label.line) : 0;
    row->is_span &= label.is_span;
    return index;
}

static struct latency_row *row_of_site(const struct fold *fold, uint32_t site)
{
    return fold->row_of[site] == NO_LATENCY_ROW ? NULL : &fold->latencies->rows[fold->row_of[site]];
}

static void add_histograms(const struct fold *fold)
{
    const struct profile *profile = fold->profile;

    for (size_t i = 0; i < profile->process_count; i++)
        fold->has_histograms[i] = profile->processes[i].has_latencies;
    for (size_t i = 0; i < profile->latency_count; i++)
        fold->has_histograms[profile->latencies[i].process] = true;
    for (size_t i = 0; i < profile->bucket_count; i++) {
        const struct profile_bucket *bucket = &profile->buckets[i];
        const struct profile_latency *latency = &profile->latencies[bucket->latency];
        struct latency_row *row = row_of_site(fold, latency->site);
        uint64_t ns = bucket->low_ns / 2 + bucket->high_ns / 2;

        if (!row)
            continue;
        durations_add(&row->durations, bucket->calls, ns, latency->min_ns, latency->max_ns);
        row->total_ns += (double)ns * (double)bucket->calls;
    }
    for (size_t i = 0; fold->source->map && i < profile->slow_call_count; i++) {
        const struct profile_slow_call *call = &profile->slow_calls[i];
        struct latency_row *row = row_of_site(fold, profile->latencies[call->latency].site);

        if (row)
            slowest_offer_recorded(&row->slowest, fold->source, (uint32_t)i);
    }
}

/* A call on the timeline of a process that has no histograms. */
struct timeline_call {
    uint64_t start_ns, end_ns;
    uint32_t process, tid, row;
    profile_string name;
    size_t event;
};

static int outermost_first(const void *left, const void *right)
{
    const struct timeline_call *a = left, *b = right;
    const uint64_t first[] = {a->process, a->tid, a->row, a->name, a->start_ns, b->end_ns},
                   second[] = {b->process, b->tid, b->row, b->name, b->start_ns, a->end_ns};

    for (size_t i = 0; i < ARRAY_COUNT(first); i++)
        if (first[i] != second[i])
            return ARRAY_COMPARE(first[i], second[i]);
    return 0;
}

static bool is_recursion(const struct timeline_call *call, const struct timeline_call *outer)
{
    return outer && call->process == outer->process && call->tid == outer->tid &&
           call->row == outer->row && call->name == outer->name && call->start_ns < outer->end_ns;
}

static void add_timeline_calls(const struct fold *fold, struct timeline_call *calls, size_t count)
{
    const struct timeline_call *outer = NULL;

    allocate_sort(calls, count, sizeof *calls, outermost_first);
    for (size_t i = 0; i < count; i++) {
        const struct timeline_call *call = &calls[i];
        const struct profile_event *event = &fold->profile->events[call->event];
        struct latency_row *row = &fold->latencies->rows[call->row];
        uint64_t ns = call->end_ns - call->start_ns;

        if (fold->profile->sites[event->site].kind != PROFILE_SITE_SPAN) {
            if (is_recursion(call, outer))
                continue;
            outer = call;
        }
        durations_add(&row->durations, 1, ns, ns, ns);
        row->total_ns += (double)ns;
        if (fold->source->map)
            slowest_offer_event(&row->slowest, fold->source, event);
    }
}

/* The calls that the call trees count and the timeline lacks were shorter than its granularity. */
static void add_unseen_calls(const struct fold *fold, uint64_t *seen)
{
    const struct profile *profile = fold->profile;

    for (size_t i = 0; i < profile->node_count + profile->span_count; i++) {
        const struct profile_node *node = i < profile->node_count ? &profile->nodes[i] : NULL;
        const struct profile_span *span = node ? NULL : &profile->spans[i - profile->node_count];
        uint32_t process = node ? profile->threads[node->thread].process : span->process;
        uint32_t index = fold->row_of[node ? node->site : span->site];
        uint64_t calls = node ? node->figures.calls : span->calls;

        if (index == NO_LATENCY_ROW || fold->has_histograms[process] || calls == PROFILE_UNKNOWN)
            continue;

        uint64_t matched = smaller_of(calls, seen[index]);
        seen[index] -= matched;
        durations_add_unseen(&fold->latencies->rows[index].durations,
                             profile->processes[process].granularity_ns, calls - matched);
    }
}

static void add_timeline(const struct fold *fold)
{
    const struct profile *profile = fold->profile;
    uint64_t *seen = allocate(key_set_count(&fold->latencies->keys), sizeof *seen);
    struct timeline_call *calls = NULL;
    size_t count = 0;

    for (size_t i = 0; i < profile->event_count; i++) {
        const struct profile_event *event = &profile->events[i];
        uint32_t index = fold->row_of[event->site];

        if (index == NO_LATENCY_ROW || event->is_part || event->end_ns < event->start_ns)
            continue;
        if (!fold->has_histograms[event->process]) {
            calls = allocate_next(calls, count, sizeof *calls);
            calls[count++] = (struct timeline_call){event->start_ns,
                                                    event->end_ns,
                                                    event->process,
                                                    event->tid,
                                                    index,
                                                    profile->sites[event->site].name,
                                                    i};
            seen[index]++;
        } else if (fold->source->map) {
            /* After --since, the slowest calls of the whole run may all be gone. */
            slowest_offer_event(&fold->latencies->rows[index].slowest, fold->source, event);
        }
    }
    add_timeline_calls(fold, calls, count);
    add_unseen_calls(fold, seen);
    free(calls);
    free(seen);
}

static int longest_call_first(const void *left, const void *right)
{
    const struct latency_row *const *a = left, *const *b = right;

    return ARRAY_COMPARE((*b)->durations.max_ns, (*a)->durations.max_ns);
}

/* A row that has lost some of its slowest calls gets none again, since they would mislead. */
static void explain_slowest(struct latencies *latencies, const struct slow_source *source)
{
    size_t count = key_set_count(&latencies->keys), most = latencies->most_with_slowest;
    struct latency_row **rows = allocate(count, sizeof(struct latency_row *));

    for (size_t i = 0; i < count; i++)
        rows[i] = &latencies->rows[i];
    allocate_sort((void *)rows, count, sizeof(struct latency_row *), longest_call_first);
    for (size_t i = 0; i < count; i++) {
        rows[i]->is_without_slowest |= most && i >= most && rows[i]->slowest.count;
        if (rows[i]->is_without_slowest)
            slowest_free(&rows[i]->slowest);
        slowest_explain(&rows[i]->slowest, source);
    }
    free((void *)rows);
}

void latencies_add(struct latencies *latencies, const struct tree *tree, const struct time_map *map)
{
    const struct profile *profile = tree->profile;
    struct slow_source source = {tree, map};
    struct fold fold = {latencies, profile, &source,
                        allocate(profile->site_count, sizeof *fold.row_of),
                        allocate(profile->process_count, sizeof *fold.has_histograms)};

    for (size_t i = 0; i < profile->site_count; i++)
        fold.row_of[i] = find_row(latencies, tree, &profile->sites[i]);
    add_histograms(&fold);
    add_timeline(&fold);
    explain_slowest(latencies, &source);
    free(fold.row_of);
    free(fold.has_histograms);
}

static int most_time_first(const void *left, const void *right)
{
    const struct latency_row *a = left, *b = right;

    if (a->total_ns != b->total_ns)
        return ARRAY_COMPARE(b->total_ns, a->total_ns);
    return a->name != b->name ? strcmp(a->name, b->name)
                              : strcmp(a->file ? a->file : "", b->file ? b->file : "");
}

struct latency_row *latencies_sorted(const struct latencies *latencies, size_t *count)
{
    size_t all = key_set_count(&latencies->keys);
    uint32_t exact = key_set_find(&latencies->keys, &(struct key){.number = FILTER_SAME});
    struct latency_row *rows = allocate(all, sizeof *rows);

    *count = 0;
    for (size_t i = 0; i < all; i++)
        if (latencies->name ? exact == KEY_ABSENT || exact == i
                            : latencies->rows[i].durations.calls > 0)
            rows[(*count)++] = latencies->rows[i];
    allocate_sort(rows, *count, sizeof *rows, most_time_first);
    return rows;
}

void latencies_free(struct latencies *latencies)
{
    for (size_t i = 0; i < key_set_count(&latencies->keys); i++) {
        durations_free(&latencies->rows[i].durations);
        slowest_free(&latencies->rows[i].slowest);
    }
    key_set_free(&latencies->keys);
    free(latencies->rows);
    latencies->rows = NULL;
}
