/* The rows of a trace that sum up each process: one Self row, and the Total rows. */
#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/base/record_set.h"
#include "common/profile/call_order.h"
#include "common/trace/trace_output.h"

enum { MOST_TOTALS = 100 };

#define NO_TIMELINE "Sum, not a timeline: "

enum sum_kind { SUM_CATEGORY, SUM_SCOPE, SUM_SPAN };

struct sum_key {
    uint32_t process;
    enum sum_kind kind;
    profile_string name;
};

struct sum {
    struct sum_key key;
    uint64_t ns, calls;
    uint64_t covered_until; /* for adds_to_total() */
};

/* Finds or adds a sum, which is valid until the next call. NULL if memory ran out. */
static struct sum *sum_of(struct record_set *sums, uint32_t process, enum sum_kind kind,
                          profile_string name)
{
    return record_set_get(sums, &(struct sum_key){process, kind, name});
}

static bool sum_node(struct record_set *sums, const struct profile *profile, uint32_t index,
                     size_t position, uint32_t size, uint64_t total_ns)
{
    const struct profile_node *node = &profile->nodes[index];
    uint32_t process = profile->threads[node->thread].process;
    struct sum *sum = sum_of(sums, process, SUM_CATEGORY, node->category);
    if (!sum)
        return false;
    sum->ns += node->figures.self_ns;
    if (node->kind == PROFILE_SAMPLED)
        return true;

    if (!(sum = sum_of(sums, process, SUM_SCOPE, profile->sites[node->site].name)))
        return false;
    sum->calls = add_known(sum->calls, node->figures.calls);
    if (adds_to_total(&sum->covered_until, position, size))
        sum->ns += total_ns;
    return true;
}

static bool sum_nodes(struct record_set *sums, const struct profile *profile)
{
    size_t count = profile->node_count, bytes = count * (sizeof(uint64_t) + 2 * sizeof(uint32_t));
    uint64_t *totals = count ? memory_resize(NULL, 0, bytes) : NULL;
    if (!totals)
        return !count;

    uint32_t *order = (uint32_t *)(totals + count), *sizes = order + count;
    bool done = call_order(profile, order, sizes);
    for (size_t index = count; index--;) {
        totals[index] += profile->nodes[index].figures.self_ns;
        if (profile->nodes[index].parent != PROFILE_NO_PARENT)
            totals[profile->nodes[index].parent] += totals[index];
    }
    for (size_t at = 0; done && at < count; at++)
        done = sum_node(sums, profile, order[at], at, sizes[order[at]], totals[order[at]]);
    memory_resize(totals, bytes, 0);
    return done;
}

static bool sum_spans(struct record_set *sums, const struct profile *profile)
{
    for (size_t index = 0; index < profile->span_count; index++) {
        const struct profile_span *span = &profile->spans[index];
        struct sum *sum = sum_of(sums, span->process, SUM_SPAN, profile->sites[span->site].name);
        if (!sum)
            return false;
        sum->ns += span->total_ns;
        sum->calls += span->calls;
    }
    return true;
}

/* By process: its categories, then its totals, each with the longest first. */
static int row_order(const void *left_sum, const void *right_sum)
{
    const struct sum *left = left_sum, *right = right_sum;

    if (left->key.process != right->key.process)
        return ARRAY_COMPARE(left->key.process, right->key.process);
    if ((left->key.kind == SUM_CATEGORY) != (right->key.kind == SUM_CATEGORY))
        return ARRAY_COMPARE(left->key.kind, right->key.kind);
    return ARRAY_COMPARE(right->ns, left->ns);
}

static void put_self(struct trace_output *out, const struct sum *sum, uint64_t tid, uint64_t start)
{
    put_slice(out, sum->key.process, tid, start, sum->ns);
    put(out, "Self ");
    put_category(out, sum->key.name);
    put(out, "\"}");
}

static void put_total(struct trace_output *out, const struct sum *sum, uint64_t tid)
{
    put_slice(out, sum->key.process, tid, 0, sum->ns);
    put(out, "Total ");
    put_text(out, sum->key.name);
    if (sum->calls == PROFILE_UNKNOWN) {
        put(out, "\",\"args\":{\"count\":null,\"avg ms\":null}}");
        return;
    }
    put(out, "\",\"args\":{\"count\":");
    put_number(out, sum->calls);
    put(out, ",\"avg ms\":");
    put_decimal(out, sum->calls ? sum->ns / sum->calls : 0, 6);
    put(out, "}}");
}

static void put_sum_track_name(struct trace_output *out, const struct sum *sum, uint64_t tid)
{
    put_track_name(out, sum->key.process, tid);
    put(out, NO_TIMELINE);
    if (sum->key.kind == SUM_CATEGORY)
        put(out, "self time by category");
    else
        put_text(out, sum->key.name);
    put(out, "\"}}");
}

static void put_rows(struct trace_output *out, const struct record_set *sums)
{
    uint64_t self_tid = 0, self_end = 0, totals = 0;

    for (size_t index = 0; index < sums->count; index++) {
        const struct sum *sum = (const struct sum *)sums->records + index;
        if (!index || sum->key.process != sum[-1].key.process) {
            self_tid = out->highest_tid + 1;
            self_end = totals = 0;
        }
        if (!sum->ns && !sum->calls)
            continue;
        if (sum->key.kind == SUM_CATEGORY) {
            if (!self_end)
                put_sum_track_name(out, sum, self_tid);
            put_self(out, sum, self_tid, self_end);
            self_end += sum->ns;
        } else if (totals++ < MOST_TOTALS) {
            put_sum_track_name(out, sum, out->highest_tid + 1);
            put_total(out, sum, out->highest_tid);
        }
    }
}

bool put_totals(struct trace_output *out)
{
    struct record_set sums = RECORD_SET(struct sum);
    bool done = sum_nodes(&sums, out->profile) && sum_spans(&sums, out->profile) &&
                array_sort(sums.records, sums.count, sums.size, row_order);
    if (done)
        put_rows(out, &sums);
    record_set_free(&sums);
    return done;
}
