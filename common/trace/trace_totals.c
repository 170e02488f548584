/* The rows of a trace that sum up each process: one Self row, and the Total rows. */
#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/base/record_set.h"
#include "common/trace/trace_output.h"

enum { MOST_TOTALS = 100 };

enum sum_kind { SUM_CATEGORY, SUM_SCOPE, SUM_SPAN };

struct sum_key {
    uint32_t process;
    enum sum_kind kind;
    profile_string name;
};

struct sum {
    struct sum_key key;
    uint32_t open; /* scopes of this name around the node that is being visited */
    uint64_t ns, calls;
};

/* What a walk of the call trees needs beside each node. Node 0 is nobody's child, so 0 is none. */
struct branch {
    uint64_t total_ns;
    uint32_t first_child, next_sibling;
};

/* Finds or adds a sum, which is valid until the next call. NULL if memory ran out. */
static struct sum *sum_of(struct record_set *sums, uint32_t process, enum sum_kind kind,
                          profile_string name)
{
    return record_set_get(sums, &(struct sum_key){process, kind, name});
}

static struct sum *scope_sum(struct record_set *sums, const struct profile *profile,
                             const struct profile_node *node)
{
    return sum_of(sums, profile->threads[node->thread].process, SUM_SCOPE,
                  profile->sites[node->site].name);
}

static bool enter(struct record_set *sums, const struct profile *profile,
                  const struct profile_node *node, uint64_t total_ns)
{
    struct sum *sum =
        sum_of(sums, profile->threads[node->thread].process, SUM_CATEGORY, node->category);
    if (!sum)
        return false;
    sum->ns += node->figures.self_ns;
    if (node->kind == PROFILE_SAMPLED)
        return true;

    if (!(sum = scope_sum(sums, profile, node)))
        return false;
    sum->calls = add_known(sum->calls, node->figures.calls);
    if (!sum->open++)
        sum->ns += total_ns;
    return true;
}

/* Leaves a node that has no children, and each parent that it was the last child of. Returns the
 * node to enter next, or 0 at the end of the tree. */
static uint32_t leave(struct record_set *sums, const struct profile *profile,
                      const struct branch *branches, uint32_t at)
{
    for (; at != PROFILE_NO_PARENT; at = profile->nodes[at].parent) {
        if (profile->nodes[at].kind != PROFILE_SAMPLED)
            scope_sum(sums, profile, &profile->nodes[at])->open--;
        if (branches[at].next_sibling)
            return branches[at].next_sibling;
    }
    return 0;
}

static bool sum_tree(struct record_set *sums, const struct profile *profile,
                     const struct branch *branches, uint32_t at)
{
    do {
        if (!enter(sums, profile, &profile->nodes[at], branches[at].total_ns))
            return false;
        at = branches[at].first_child ? branches[at].first_child
                                      : leave(sums, profile, branches, at);
    } while (at);
    return true;
}

static void link_branches(const struct profile *profile, struct branch *branches)
{
    for (uint32_t index = (uint32_t)profile->node_count; index--;) {
        const struct profile_node *node = &profile->nodes[index];
        branches[index].total_ns += node->figures.self_ns;
        if (node->parent != PROFILE_NO_PARENT) {
            struct branch *parent = &branches[node->parent];
            parent->total_ns += branches[index].total_ns;
            branches[index].next_sibling = parent->first_child;
            parent->first_child = index;
        }
    }
}

static bool sum_nodes(struct record_set *sums, const struct profile *profile)
{
    if (!profile->node_count)
        return true;
    struct branch *branches = memory_resize(NULL, 0, profile->node_count * sizeof *branches);
    if (!branches)
        return false;
    link_branches(profile, branches);

    bool done = true;
    for (uint32_t index = 0; done && index < profile->node_count; index++)
        if (profile->nodes[index].parent == PROFILE_NO_PARENT)
            done = sum_tree(sums, profile, branches, index);
    array_free(branches, profile->node_count, sizeof *branches);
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

static void put_total(struct trace_output *out, const struct sum *sum)
{
    put_slice(out, sum->key.process, out->highest_tid + 1, 0, sum->ns);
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
            put_self(out, sum, self_tid, self_end);
            self_end += sum->ns;
        } else if (totals++ < MOST_TOTALS) {
            put_total(out, sum);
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
