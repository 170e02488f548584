#include "cli/arithmetic/evidence.h"

#include "cli/arithmetic/event_nodes.h"
#include "cli/base/allocate.h"
#include "common/profile/timeline.h"

#include <stdlib.h>

/* A node does one thing if no more than this part of its time is of the other kind. */
enum { MINOR_PART = 50 };

struct period period_on_axis(const struct axis *axis, const struct profile_process *process,
                             uint64_t start_ns, uint64_t end_ns)
{
    uint64_t offset = axis_offset(axis, process), duration = larger_of(process->duration_ns, 1);
    uint64_t start = smaller_of(start_ns, duration - 1);

    return (struct period){offset + start,
                           offset + larger_of(start + 1, smaller_of(end_ns, duration))};
}

/* ---- The timeline ---- */

struct open_call {
    const struct profile_event *event;
    uint64_t end_ns;
    uint32_t node;
    size_t first_gap;
};

/* A walk along the sorted events. A call's gaps are where none of its callees is an event. */
struct walk {
    const struct profile *profile;
    const struct axis *axis;
    struct evidence *evidence;
    struct event_nodes nodes;
    struct open_call *open;
    struct period *gaps; /* those of the open calls */
    size_t depth, open_room, gap_count, gap_room;
    uint64_t now_ns;
};

static void add_gap(struct walk *walk, uint64_t until_ns)
{
    if (!array_reserve(&walk->gaps, &walk->gap_room, walk->gap_count + 1, sizeof *walk->gaps))
        out_of_memory();
    walk->gaps[walk->gap_count++] = (struct period){walk->now_ns, until_ns};
}

static void pass_time(struct walk *walk, uint64_t until_ns)
{
    if (walk->depth && until_ns > walk->now_ns)
        add_gap(walk, until_ns);
    walk->now_ns = until_ns;
}

static struct portion portion_of(const struct walk *walk, const struct open_call *call,
                                 struct period period, uint64_t ns)
{
    const struct profile_process *process = &walk->profile->processes[call->event->process];

    return (struct portion){period_on_axis(walk->axis, process, period.start_ns, period.end_ns), ns,
                            PROFILE_UNKNOWN, .owner = call->node};
}

/* The call's self time is somewhere in its gaps, and the rest of those is slack. */
static void share_gaps(struct walk *walk, const struct open_call *call)
{
    uint64_t all_ns = 0, passed_ns = 0, given_ns = 0;

    for (size_t index = call->first_gap; index < walk->gap_count; index++)
        all_ns += period_length(walk->gaps[index]);
    for (size_t index = call->first_gap; index < walk->gap_count; index++) {
        uint64_t length = period_length(walk->gaps[index]);
        passed_ns += length;
        uint64_t ns =
            scaled(smaller_of(call->event->self_ns, all_ns), passed_ns, all_ns) - given_ns;
        struct portion portion = portion_of(walk, call, walk->gaps[index], ns);

        portions_add(&walk->evidence->seen, portion);
        given_ns += ns;
        portion.ns = subtract_known(length, ns);
        portion.owner = scope_of_node(walk->profile, call->node);
        if (portion.ns)
            portions_add(&walk->evidence->slack, portion);
    }
}

static void add_root(struct walk *walk, const struct open_call *call)
{
    struct portion root =
        portion_of(walk, call, (struct period){call->event->start_ns, call->end_ns}, 0);

    root.owner = walk->profile->nodes[call->node].thread;
    portions_add(&walk->evidence->roots, root);
}

static void close_calls(struct walk *walk, uint64_t until_ns)
{
    while (walk->depth && walk->open[walk->depth - 1].end_ns <= until_ns) {
        const struct open_call *call = &walk->open[walk->depth - 1];

        pass_time(walk, call->end_ns);
        share_gaps(walk, call);
        walk->gap_count = call->first_gap;
        if (!--walk->depth)
            add_root(walk, call);
    }
}

static void open_call(struct walk *walk, const struct profile_event *event)
{
    close_calls(walk, event->start_ns);

    struct open_call outer = {.end_ns = UINT64_MAX, .node = NO_NODE};
    if (walk->depth)
        outer = walk->open[walk->depth - 1];
    uint32_t node = event_nodes_find(&walk->nodes, event, outer.node);
    if (node == NO_NODE)
        return;

    pass_time(walk, event->start_ns);
    if (!array_reserve(&walk->open, &walk->open_room, walk->depth + 1, sizeof *walk->open))
        out_of_memory();
    uint64_t end_ns = smaller_of(larger_of(event->start_ns, event->end_ns), outer.end_ns);
    struct open_call *call = &walk->open[walk->depth++];
    *call = (struct open_call){event, end_ns, node, walk->gap_count};
    portions_add(&walk->evidence->calls,
                 portion_of(walk, call, (struct period){event->start_ns, event->start_ns}, 1));
}

static void gather_events(struct evidence *evidence, const struct profile *profile,
                          const struct axis *axis)
{
    struct walk walk = {profile, axis, evidence, .nodes = event_nodes_start(profile)};

    for (size_t index = 0; index < profile->event_count; index++) {
        const struct profile_event *event = &profile->events[index];
        if (index && (event->process != event[-1].process || event->tid != event[-1].tid))
            close_calls(&walk, UINT64_MAX);
        if (profile->sites[event->site].kind <= PROFILE_SITE_BLOCK)
            open_call(&walk, event);
    }
    close_calls(&walk, UINT64_MAX);
    event_nodes_free(&walk.nodes);
    array_free(walk.open, walk.open_room, sizeof *walk.open);
    array_free(walk.gaps, walk.gap_room, sizeof *walk.gaps);
}

/* ---- Samples ---- */

/* The timeline is exact, but it tells neither working from waiting, nor a scope from its sampled
 * functions and its short callees. */
static bool timeline_says_all(const struct evidence *evidence, uint32_t node,
                              const struct figures *figures, uint64_t slack_ns)
{
    if (figures->estimated || !figures->calls || !has_every_call(&evidence->calls, node, figures))
        return false;

    uint64_t minor_ns = figures->cpu_ns == PROFILE_UNKNOWN
                            ? 0
                            : smaller_of(figures->cpu_ns, figures->self_ns - figures->cpu_ns);
    return larger_of(minor_ns, slack_ns) <= figures->self_ns / MINOR_PART;
}

static void drop_portions(struct portions *portions, const bool *owner_is_dropped)
{
    size_t kept = 0;

    for (size_t index = 0; index < portions->count; index++)
        if (!owner_is_dropped[portions->items[index].owner])
            portions->items[kept++] = portions->items[index];
    portions->count = kept;
}

static void add_stretch(struct evidence *evidence, const struct profile *profile,
                        const struct axis *axis, const struct profile_stretch *stretch)
{
    uint32_t process = profile->threads[profile->nodes[stretch->node].thread].process;
    struct period period =
        period_on_axis(axis, &profile->processes[process], stretch->start_ns, stretch->end_ns);

    portions_add(&evidence->seen,
                 (struct portion){period, stretch->self_ns, stretch->cpu_ns, stretch->node,
                                  stretch->samples ? stretch->samples : 1, stretch->wait});
}

/* Samples take the timeline's place for each node that they know better. */
static void gather_stretches(struct evidence *evidence, const struct profile *profile,
                             const struct axis *axis)
{
    bool *by_samples = allocate(profile->node_count, sizeof *by_samples);
    bool *thread_is_sampled = allocate(profile->thread_count, sizeof *thread_is_sampled);
    uint64_t *slack_ns = allocate(profile->node_count, sizeof *slack_ns);

    for (size_t index = 0; index < evidence->slack.count; index++)
        slack_ns[evidence->slack.items[index].owner] += evidence->slack.items[index].ns;
    for (size_t index = 0; index < profile->stretch_count; index++) {
        uint32_t at = profile->stretches[index].node;
        const struct profile_node *node = &profile->nodes[at];

        thread_is_sampled[node->thread] = true;
        by_samples[at] =
            !timeline_says_all(evidence, at, &node->figures, slack_ns[scope_of_node(profile, at)]);
        if (node->kind == PROFILE_SAMPLED && node->parent != PROFILE_NO_PARENT)
            by_samples[node->parent] = true;
    }
    drop_portions(&evidence->seen, by_samples);
    for (size_t index = 0; index < profile->stretch_count; index++)
        if (by_samples[profile->stretches[index].node])
            add_stretch(evidence, profile, axis, &profile->stretches[index]);

    for (size_t node = 0; node < profile->node_count; node++)
        by_samples[node] = thread_is_sampled[profile->nodes[node].thread];
    drop_portions(&evidence->slack, by_samples);
    free(slack_ns);
    free(thread_is_sampled);
    free(by_samples);
}

struct evidence evidence_gather(struct profile *profile, const struct axis *axis)
{
    struct evidence evidence = {0};

    if (!timeline_sort(profile))
        out_of_memory();
    gather_events(&evidence, profile, axis);
    portions_group(&evidence.calls, profile->node_count);
    portions_group(&evidence.roots, profile->thread_count);
    gather_stretches(&evidence, profile, axis);
    return evidence;
}
