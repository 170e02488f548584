/* The time of a *family*, a scope with its details and its sampled functions, only grows, but may
 * have moved between its members. So each member first makes a *claim*, its own difference, and
 * then gets its share of what the family gained. */
#include "cli/arithmetic/subtract_nodes.h"

#include "cli/arithmetic/portions.h"
#include "cli/base/allocate.h"
#include "common/base/proportion.h"
#include "common/base/record_set.h"

#include <stdlib.h>

/* The runtime measures its clock's rate anew during its first seconds, which moves all earlier
 * times a little. A family that was not called and gained no more than this has not run. */
enum { DRIFT_NS = 2000 };

/* Divides `amount` in proportion to weights that come one at a time and add up to `weight`. */
struct division {
    uint64_t amount, weight;
    uint64_t weight_so_far, given_so_far;
};

static uint64_t next_share(struct division *division, uint64_t weight)
{
    uint64_t before = division->given_so_far;

    if (!weight)
        return 0;
    division->weight_so_far += weight;
    division->given_so_far =
        proportion_of(division->amount, division->weight_so_far, division->weight);
    return division->given_so_far - before;
}

/* The index of a family is that of its scope. What is sampled outside any scope is one more family
 * for each thread, numbered on from the nodes. */
static size_t family_of(const struct profile *profile, uint32_t node)
{
    uint32_t thread = profile->nodes[node].thread;

    while (node != PROFILE_NO_PARENT && profile->nodes[node].kind != PROFILE_SCOPE)
        node = profile->nodes[node].parent;
    return node != PROFILE_NO_PARENT ? node : profile->node_count + thread;
}

/* The family in `later` of a node of `earlier`, which may have no counterpart itself. */
static size_t later_family(const struct counterparts *match, uint32_t node)
{
    size_t family = family_of(match->earlier, node);
    uint32_t thread = match->map.threads[match->earlier->nodes[node].thread];

    if (thread == NO_COUNTERPART)
        return NO_COUNTERPART;
    return family < match->earlier->node_count ? match->map.nodes[family]
                                               : match->later->node_count + thread;
}

struct family {
    struct figures gain, before, claimed;
    struct division time, calls, lacking_cpu, cpu;
};

/* A sampled function has no calls to give to its family. */
static struct figures family_figures(const struct profile_node *node)
{
    struct figures figures = node->figures;

    if (node->kind == PROFILE_SAMPLED)
        figures.calls = 0;
    return figures;
}

/* Estimates are made afresh in each profile, so their variances may even have shrunk. The
 * difference is no surer than its part of the whole. */
static void keep_least_variance(struct figures *figures, const struct figures *whole)
{
    for (enum time_kind time = 0; time < TIME_KINDS; time++)
        if (whole->variance[time] != PROFILE_UNKNOWN)
            figures->variance[time] =
                larger_of(figures->variance[time],
                          scaled(whole->variance[time], figures->self_ns, whole->self_ns));
}

/* Leaves each node with its claim, and returns the families, which the caller frees. */
static struct family *make_claims(const struct counterparts *match)
{
    struct profile *later = match->later;
    struct family *families = allocate(later->node_count + later->thread_count, sizeof *families);
    struct figures *before = allocate(later->node_count, sizeof *before);

    for (uint32_t node = 0; node < later->node_count; node++)
        figures_add(&families[family_of(later, node)].gain,
                    (struct figures[]){family_figures(&later->nodes[node])});
    for (uint32_t node = 0; node < match->earlier->node_count; node++) {
        const struct profile_node *earlier = &match->earlier->nodes[node];
        size_t family = later_family(match, node);
        if (family == NO_COUNTERPART)
            continue;
        figures_add(&families[family].before, (struct figures[]){family_figures(earlier)});
        if (match->map.nodes[node] != NO_COUNTERPART)
            figures_add(&before[match->map.nodes[node]], &earlier->figures);
    }
    for (size_t index = 0; index < later->node_count + later->thread_count; index++)
        figures_subtract(&families[index].gain, &families[index].before);
    for (uint32_t node = 0; node < later->node_count; node++) {
        struct figures *figures = &later->nodes[node].figures, whole = *figures;
        figures_subtract(figures, &before[node]);
        keep_least_variance(figures, &whole);
        figures_add(&families[family_of(later, node)].claimed,
                    (struct figures[]){family_figures(&later->nodes[node])});
    }
    free(before);
    return families;
}

static void settle_times_and_calls(struct profile *later, struct family *families)
{
    for (size_t index = 0; index < later->node_count + later->thread_count; index++) {
        struct family *family = &families[index];
        bool is_drift =
            family->before.self_ns && !family->gain.calls && family->gain.self_ns <= DRIFT_NS;

        family->time.amount = is_drift ? 0 : family->gain.self_ns;
        family->time.weight = family->claimed.self_ns;
        family->calls.amount = family->gain.calls;
        family->calls.weight = family->claimed.calls;
    }
    for (uint32_t node = 0; node < later->node_count; node++) {
        struct family *family = &families[family_of(later, node)];
        struct figures *figures = &later->nodes[node].figures;

        figures->self_ns = next_share(&family->time, figures->self_ns);
        if (figures->calls != PROFILE_UNKNOWN && family->gain.calls != PROFILE_UNKNOWN)
            figures->calls = next_share(&family->calls, figures->calls);
    }
}

/* What families seem to lose or gain by drift is made up by the others of their thread. */
static void settle_threads(struct profile *later, struct division *threads)
{
    for (size_t node = 0; node < later->node_count; node++)
        threads[later->nodes[node].thread].weight += later->nodes[node].figures.self_ns;
    for (size_t index = 0; index < later->node_count; index++) {
        struct profile_node *node = &later->nodes[index];
        node->figures.self_ns = next_share(&threads[node->thread], node->figures.self_ns);
        figures_limit(&node->figures);
    }
}

/* Claims of CPU time are cut down to the family's gain, or filled up from the members' waiting. */
static void settle_cpu(struct profile *later, struct family *families)
{
    for (uint32_t node = 0; node < later->node_count; node++) {
        struct family *family = &families[family_of(later, node)];
        const struct figures *figures = &later->nodes[node].figures;
        if (family->gain.cpu_ns == PROFILE_UNKNOWN)
            continue;
        family->cpu.weight += figures->cpu_ns;
        family->lacking_cpu.weight += figures_time(figures, TIME_WAIT);
    }
    for (size_t index = 0; index < later->node_count + later->thread_count; index++) {
        struct family *family = &families[index];
        family->cpu.amount = smaller_of(family->gain.cpu_ns, family->cpu.weight);
        family->lacking_cpu.amount =
            smaller_of(family->gain.cpu_ns - family->cpu.amount, family->lacking_cpu.weight);
    }
    for (uint32_t node = 0; node < later->node_count; node++) {
        struct family *family = &families[family_of(later, node)];
        struct figures *figures = &later->nodes[node].figures;
        if (family->gain.cpu_ns != PROFILE_UNKNOWN)
            figures->cpu_ns = next_share(&family->cpu, figures->cpu_ns) +
                              next_share(&family->lacking_cpu, figures_time(figures, TIME_WAIT));
    }
}

/* ---- Waits ---- */

struct wait_sum {
    struct wait_key {
        uint32_t node;
        profile_string name;
    } key;
    uint64_t ns;
};

/* Each wait loses what it had before, and a node's are then cut down to its waiting. */
static void subtract_waits(const struct counterparts *match)
{
    struct profile *later = match->later;
    struct record_set sums = RECORD_SET(struct wait_sum);
    struct division *nodes = allocate(later->node_count, sizeof *nodes);
    size_t count = 0;

    for (size_t index = 0; index < match->earlier->wait_count; index++) {
        struct profile_wait wait = match->earlier->waits[index];
        if (!profile_map_row(&match->map, PROFILE_TABLE(waits), &wait))
            continue;
        struct wait_sum *sum =
            allocated(record_set_get(&sums, &(struct wait_key){wait.node, wait.name}));
        sum->ns += wait.ns;
    }
    for (size_t index = 0; index < later->wait_count; index++) {
        struct profile_wait *wait = &later->waits[index];
        struct wait_sum *before =
            record_set_find(&sums, &(struct wait_key){wait->node, wait->name});
        uint64_t taken_ns = before ? smaller_of(before->ns, wait->ns) : 0;

        if (before)
            before->ns -= taken_ns;
        wait->ns -= taken_ns;
        nodes[wait->node].weight += wait->ns;
    }
    for (size_t index = 0; index < later->wait_count; index++) {
        struct profile_wait wait = later->waits[index];
        uint64_t waited_ns = figures_time(&later->nodes[wait.node].figures, TIME_WAIT);

        nodes[wait.node].amount = smaller_of(waited_ns, nodes[wait.node].weight);
        wait.ns = next_share(&nodes[wait.node], wait.ns);
        if (wait.ns && waited_ns != PROFILE_UNKNOWN)
            later->waits[count++] = wait;
    }
    later->wait_count = count;
    record_set_free(&sums);
    free(nodes);
}

/* ---- Threads ---- */

/* For each thread of `later`, the traced time that it gained. The caller frees them. */
static struct division *traced_gains(const struct counterparts *match)
{
    const struct profile *later = match->later, *earlier = match->earlier;
    struct division *threads = allocate(later->thread_count, sizeof *threads);

    for (size_t node = 0; node < later->node_count; node++)
        threads[later->nodes[node].thread].amount += later->nodes[node].figures.self_ns;
    for (size_t node = 0; node < earlier->node_count; node++) {
        uint32_t thread = match->map.threads[earlier->nodes[node].thread];
        if (thread != NO_COUNTERPART)
            threads[thread].amount =
                subtract_known(threads[thread].amount, earlier->nodes[node].figures.self_ns);
    }
    return threads;
}

static void subtract_lifetimes(const struct counterparts *match, const struct division *traced)
{
    for (size_t index = 0; index < match->earlier->thread_count; index++) {
        const struct profile_thread *earlier = &match->earlier->threads[index];
        uint32_t at = match->map.threads[index];
        if (at == NO_COUNTERPART)
            continue;

        struct profile_thread *thread = &match->later->threads[at];
        thread->lifetime_ns = larger_of(traced[at].given_so_far,
                                        subtract_known(thread->lifetime_ns, earlier->lifetime_ns));
        thread->cpu_ns = subtract_known(thread->cpu_ns, earlier->cpu_ns);
        if (thread->cpu_ns != PROFILE_UNKNOWN)
            thread->cpu_ns = smaller_of(thread->cpu_ns, thread->lifetime_ns);
    }
}

void subtract_nodes(const struct counterparts *match)
{
    struct division *threads = traced_gains(match);
    struct family *families = make_claims(match);

    settle_times_and_calls(match->later, families);
    settle_threads(match->later, threads);
    settle_cpu(match->later, families);
    subtract_waits(match);
    subtract_lifetimes(match, threads);
    free(families);
    free(threads);
}
