/* Samples only divide times that are known exactly: a scope's wall time, and a thread's wall time,
 * CPU time and waiting. So a row errs by as much as the rest of that time does, and the smaller of
 * the two variances holds for both. */
#include "cli/analysis/row_variance.h"

#include "cli/base/allocate.h"
#include "cli/base/key_set.h"

#include <math.h>
#include <stdlib.h>

#define NS_PER_US 1000.0
#define IMAGINED_SAMPLES 2 /* that fall outside a row, since none is no proof that none would */

static bool has_scope(const struct profile_node *node)
{
    return node->kind == PROFILE_SAMPLED && node->parent != PROFILE_NO_PARENT;
}

/* A scope's wall time is exact in a row that has all its sampled children too. */
static void clear_undivided_scopes(struct row_variance *variances, const struct tree *tree,
                                   const uint32_t *row_of)
{
    const struct profile_node *nodes = tree->profile->nodes;
    size_t count = tree->profile->node_count;
    bool *is_undivided = allocate(count, sizeof *is_undivided);
    bool *is_divided = allocate(count, sizeof *is_divided);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = nodes[i].parent;

        if (has_scope(&nodes[i])) {
            is_divided[parent] |= row_of[i] != row_of[parent] ||
                                  tree->subtrees[i].state != tree->subtrees[parent].state;
            is_undivided[parent] = !is_divided[parent];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (is_undivided[has_scope(&nodes[i]) ? nodes[i].parent : i] &&
            variances[i].of[TIME_WALL] != PROFILE_UNKNOWN)
            variances[i].of[TIME_WALL] = 0;
    }
    free(is_divided);
    free(is_undivided);
}

/* One kind of time on one thread. Times are in microseconds. */
struct thread_sum {
    double variance;
    double outside;  /* the time that no node has: untraced, or left out */
    double sample;   /* the most time that one sample seems to stand for */
    bool is_unknown; /* one of those, or the thread's own time is an estimate */
};

/* The index of the wall time that a node shares with others by samples: that of a scope, or after
 * all nodes that of a thread outside any scope. */
static size_t whole_of(const struct profile *profile, size_t index)
{
    const struct profile_node *node = &profile->nodes[index];

    if (node->kind != PROFILE_SAMPLED)
        return index;
    return has_scope(node) ? node->parent : profile->node_count + node->thread;
}

static double *sum_wholes(const struct tree *tree)
{
    const struct profile *profile = tree->profile;
    double *wholes = allocate(profile->node_count + profile->thread_count, sizeof *wholes);

    for (size_t i = 0; i < profile->node_count; i++)
        wholes[whole_of(profile, i)] += (double)profile->nodes[i].figures.self_ns / NS_PER_US;
    for (size_t i = 0; i < profile->thread_count; i++)
        wholes[profile->node_count + i] += (double)tree->threads[i].untraced.self_ns / NS_PER_US;
    return wholes;
}

static struct thread_sum *sum_threads(const struct profile *profile, const double *wholes,
                                      enum time_kind time)
{
    struct thread_sum *sums = allocate(profile->thread_count, sizeof *sums);

    for (size_t i = 0; i < profile->thread_count; i++) {
        const struct profile_thread *thread = &profile->threads[i];
        uint64_t ns = figures_time(
            &(struct figures){.self_ns = thread->lifetime_ns, .cpu_ns = thread->cpu_ns}, time);

        sums[i].outside = (double)ns / NS_PER_US;
        sums[i].is_unknown = ns == PROFILE_UNKNOWN ||
                             profile->processes[thread->process].source == PROFILE_FROM_PERF;
    }
    for (size_t i = 0; i < profile->node_count; i++) {
        const struct figures *figures = &profile->nodes[i].figures;
        struct thread_sum *sum = &sums[profile->nodes[i].thread];
        double us = (double)figures_time(figures, time) / NS_PER_US;
        double variance = (double)figures->variance[time];
        /* A binomial's variance is this, times what a sample stands for. */
        double spread = us > 0 ? us * (1 - us / wholes[whole_of(profile, i)]) : 0;

        sum->is_unknown |= figures_margin(figures, time) == PROFILE_UNKNOWN;
        sum->variance += variance;
        sum->outside -= us;
        sum->sample = fmax(sum->sample, variance / fmax(spread, fmax(sqrt(variance), 1)));
    }
    return sums;
}

/* The variance of all the thread's time but a row's, whose nodes there have `own`. */
static double variance_of_rest(const struct thread_sum *sum, double own)
{
    return sum->variance - own +
           sum->sample * (fmax(sum->outside, 0) + IMAGINED_SAMPLES * sum->sample);
}

/* The nodes that one row has of one thread are a group, and `group_of` numbers those. */
static void limit_groups(struct row_variance *variances, const struct profile *profile,
                         const uint32_t *group_of, const double *wholes, enum time_kind time)
{
    struct thread_sum *sums = sum_threads(profile, wholes, time);
    double *own = allocate(profile->node_count, sizeof *own);

    for (size_t i = 0; i < profile->node_count; i++)
        own[group_of[i]] += (double)variances[i].of[time];
    for (size_t i = 0; i < profile->node_count; i++) {
        const struct thread_sum *sum = &sums[profile->nodes[i].thread];
        double whole = own[group_of[i]], rest = variance_of_rest(sum, whole);

        if (!sum->is_unknown && rest < whole)
            variances[i].of[time] = (uint64_t)ceil((double)variances[i].of[time] * rest / whole);
    }
    free(own);
    free(sums);
}

static void limit_by_threads(struct row_variance *variances, const struct tree *tree,
                             const uint32_t *row_of)
{
    const struct profile *profile = tree->profile;
    uint32_t *group_of = allocate(profile->node_count, sizeof *group_of);
    double *wholes = sum_wholes(tree);
    struct key_set groups = {0};

    for (size_t i = 0; i < profile->node_count; i++)
        group_of[i] = key_set_add(
            &groups, &(struct key){.number = (uint64_t)profile->nodes[i].thread << 32 | row_of[i]});
    for (enum time_kind time = 0; time < TIME_KINDS; time++)
        limit_groups(variances, profile, group_of, wholes, time);
    key_set_free(&groups);
    free(wholes);
    free(group_of);
}

struct row_variance *row_variances(const struct tree *tree, const uint32_t *row_of)
{
    struct row_variance *variances = allocate(tree->profile->node_count, sizeof *variances);
    bool has_any = false;

    for (size_t i = 0; i < tree->profile->node_count; i++) {
        for (enum time_kind time = 0; time < TIME_KINDS; time++) {
            uint64_t variance = tree->profile->nodes[i].figures.variance[time];

            variances[i].of[time] = variance;
            has_any |= variance && variance != PROFILE_UNKNOWN;
        }
    }
    /* In a window, the times that samples divide are estimates too. */
    if (has_any && !tree->is_cut) {
        clear_undivided_scopes(variances, tree, row_of);
        limit_by_threads(variances, tree, row_of);
    }
    return variances;
}
