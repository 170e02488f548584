#include "common/recording/read_threads.h"

#include "common/base/proportion.h"
#include "common/recording/shares.h"

enum { MOST_PAUSES_IN_A_STRETCH = 16 };

struct reading {
    struct recording_access *access;
    const struct wall_clock *clock;
    struct snapshot snapshot;
    struct borrowing borrowing;
    struct shares shares;
    bool has_samples;
    /* Of the thread that is being read: */
    const struct snapshot_thread *from;
    uint32_t thread;
    size_t first_share, first_wait;
};

/* A share of a whole, rounded down and within it. */
static uint64_t part_of(uint64_t whole, double ns)
{
    return ns >= (double)whole ? whole : ns > 0 ? (uint64_t)ns : 0;
}

static double ns_of(const struct share *share)
{
    return share->ns[SHARE_CPU] + share->ns[SHARE_WAITING];
}

static bool is_function(const struct share *share)
{
    return share->key.site != SHARE_OWN && share->key.site != SHARE_UNSAMPLED;
}

static struct figures no_figures(const struct reading *reading, uint64_t calls)
{
    uint64_t cpu = reading->access->header.has_sampler ? 0 : PROFILE_UNKNOWN;
    return (struct figures){.cpu_ns = cpu, .calls = calls, .variance = {0, cpu, cpu}};
}

static uint64_t cpu_part(const struct share *share)
{
    return ns_of(share) > 0
               ? part_of(share->self_ns,
                         (double)share->self_ns * (share->ns[SHARE_CPU] / ns_of(share)) + 0.5)
               : 0;
}

/* Adds all but its self time. */
static void add_share(const struct reading *reading, struct figures *figures,
                      const struct share *share)
{
    const double square_ns_per_us = 1e6;

    if (!reading->access->header.has_sampler)
        return;
    figures->cpu_ns += cpu_part(share);
    figures->unsampled_ns += share->key.site == SHARE_UNSAMPLED ? share->self_ns : 0;
    for (int time = 0; time < TIME_KINDS; time++)
        figures->variance[time] +=
            part_of(INT64_MAX >> 12, share->variance[time] / square_ns_per_us + 0.5);
}

/* From here on, a holder's ticks are the nanoseconds that it keeps. Returns the thread's lifetime.
 */
static uint64_t round_shares(struct reading *reading)
{
    struct tally *tallies = reading->snapshot.tallies;
    uint64_t lifetime_ns = 0;

    for (uint32_t at = reading->from->root; at < reading->from->tally_end; at++) {
        struct recording_node *node = &tallies[at].node;

        node->ticks = recording_to_ns(reading->access, node->ticks);
        tallies[at].is_wanted = node->ticks || node->calls;
        if (tally_is_holder(&tallies[at]) &&
            __builtin_add_overflow(lifetime_ns, node->ticks, &lifetime_ns))
            recording_fail(reading->access, RECORDING_DAMAGED);
    }
    for (size_t at = reading->first_share; at < reading->shares.shares.count; at++) {
        struct share *share = shares_at(&reading->shares, at);
        uint64_t *left_ns = &tallies[share->key.holder].node.ticks;

        if (is_function(share))
            *left_ns -= share->self_ns = part_of(*left_ns, ns_of(share));
    }
    /* A node stays empty if it was only entered during a pause, or by an earlier, folded thread. */
    for (uint32_t at = reading->from->tally_end; at-- > reading->from->root;)
        tallies[tallies[at].parent].is_wanted |= tallies[at].is_wanted;
    return lifetime_ns;
}

static uint32_t parent_index(const struct tally *parent)
{
    return parent->index ? parent->index - 1 : PROFILE_NO_PARENT;
}

static void add_holder(struct reading *reading, struct tally *tally)
{
    struct recording_access *access = reading->access;
    const struct recording_node *from = &tally->node;
    struct profile_node node = {
        .figures = no_figures(reading, from->calls),
        .parent = parent_index(&reading->snapshot.tallies[tally->parent]),
        .thread = reading->thread,
        .kind = from->kind == RECORDING_SCOPE ? PROFILE_SCOPE : PROFILE_DETAIL,
    };

    node.figures.self_ns = from->ticks;
    node.site = recording_site(access, from->site);
    node.category = recording_text(access, from->category);
    node.caller = recording_text(access, from->caller);
    node.detail = recording_text(access, from->detail);
    tally->index = profile_add_node(access->profile, &node) + 1;
}

static void add_span(struct recording_access *access, const struct tally *tally)
{
    struct profile_span span = {access->process, recording_site(access, tally->node.site),
                                tally->node.calls, tally->node.ticks};
    profile_add_span(access->profile, &span);
}

static void add_sampled_node(struct reading *reading, struct share *share)
{
    struct recording_access *access = reading->access;
    struct profile_node node = {
        .figures = no_figures(reading, PROFILE_UNKNOWN),
        .parent = parent_index(&reading->snapshot.tallies[share->key.holder]),
        .thread = reading->thread,
        .kind = PROFILE_SAMPLED,
    };

    node.figures.self_ns = share->self_ns;
    node.figures.estimated = true;
    if (!access->header.has_sampler)
        node.figures.variance[TIME_WALL] = PROFILE_UNKNOWN;
    add_share(reading, &node.figures, share);
    if (is_function(share)) {
        node.site = recording_site(access, share->key.site);
        node.category = recording_text(access, share->key.category);
        node.caller = recording_text(access, share->key.caller);
    } else {
        node.category =
            profile_intern(access->profile, PROFILE_UNSAMPLED, sizeof PROFILE_UNSAMPLED - 1);
        node.site =
            profile_add_site(access->profile, &(struct profile_site){.name = node.category,
                                                                     .category = node.category,
                                                                     .kind = PROFILE_SITE_SAMPLED});
    }
    share->index = profile_add_node(access->profile, &node) + 1;
}

/* NULL for the root, whose own time is not traced. */
static struct figures *holders_figures(const struct reading *reading, const struct share *share)
{
    const struct profile *profile = reading->access->profile;
    uint32_t index = reading->snapshot.tallies[share->key.holder].index;

    return index && !profile->failed ? &profile->nodes[index - 1].figures : NULL;
}

static void add_function(struct reading *reading, struct share *share)
{
    if (!share->self_ns)
        return;
    add_sampled_node(reading, share);

    struct figures *figures = holders_figures(reading, share);
    if (figures) {
        figures->estimated = true;
        if (!reading->access->header.has_sampler)
            figures->variance[TIME_WALL] = PROFILE_UNKNOWN;
    }
}

/* Outside any scope, time that has no samples is traced only if sampled code has run there. */
static void add_to_holder(struct reading *reading, struct share *share)
{
    struct tally *holder = &reading->snapshot.tallies[share->key.holder];
    struct figures *figures = holders_figures(reading, share);

    share->self_ns = share->key.site == SHARE_OWN ? holder->node.ticks
                                                  : part_of(holder->node.ticks, ns_of(share) + 0.5);
    holder->node.ticks -= share->self_ns;
    if (figures) {
        add_share(reading, figures, share);
        share->index = holder->index;
        if (!figures->estimated)
            figures->variance[TIME_WALL] = 0;
    } else if (share->key.site == SHARE_UNSAMPLED && share->self_ns &&
               reading->from->thread.sampled && reading->access->header.has_sampled_sites) {
        add_sampled_node(reading, share);
    }
}

static void add_shares(struct reading *reading)
{
    struct share *first = shares_at(&reading->shares, reading->first_share);
    struct share *end = shares_at(&reading->shares, reading->shares.shares.count);

    for (struct share *share = first; share < end; share++)
        if (is_function(share))
            add_function(reading, share);
    for (struct share *share = first; share < end; share++)
        if (share->key.site == SHARE_UNSAMPLED)
            add_to_holder(reading, share);
    for (struct share *share = first; share < end; share++)
        if (share->key.site == SHARE_OWN)
            add_to_holder(reading, share);
}

/* Rounding the running sum makes a node's waits add up to its waiting, if they all have names. */
static void add_wait(struct reading *reading, const struct share_wait *wait)
{
    struct share *share = shares_at(&reading->shares, wait->key.share);
    uint64_t waiting_ns = share->self_ns - cpu_part(share);
    double all = share->named_waits > share->ns[SHARE_WAITING] ? share->named_waits
                                                               : share->ns[SHARE_WAITING];

    if (!share->index || !(all > 0))
        return;

    uint64_t before_ns =
        part_of(waiting_ns, (double)waiting_ns * (share->waits_so_far / all) + 0.5);
    share->waits_so_far += wait->amount;

    uint64_t ns = recording_elapsed(
        before_ns, part_of(waiting_ns, (double)waiting_ns * (share->waits_so_far / all) + 0.5));
    if (ns && wait->key.name)
        profile_add_wait(reading->access->profile,
                         &(struct profile_wait){share->index - 1,
                                                recording_text(reading->access, wait->key.name),
                                                ns});
}

/* One that lasts across a pause is cut there. */
static void add_stretch(struct reading *reading, struct recording_stretch from)
{
    const struct tally *tally = &reading->snapshot.tallies[from.node];
    uint32_t share = reading->snapshot.tallies[tally->place].share;
    uint32_t index = share ? shares_at(&reading->shares, share - 1)->index : 0;
    bool waits = tally->node.kind == RECORDING_WAIT;

    for (int pauses = 0; index && from.start < from.end; pauses++) {
        uint64_t end = pauses < MOST_PAUSES_IN_A_STRETCH
                           ? smaller_of(wall_clock_next_pause(reading->clock, from.start), from.end)
                           : from.end;
        uint64_t ticks = proportion_of(from.ticks, end - from.start, from.end - from.start);
        struct profile_stretch stretch = {
            .start_ns = wall_clock_start(reading->clock, from.start),
            .end_ns = wall_clock_end(reading->clock, end),
            .self_ns = recording_to_ns(reading->access, ticks),
            .samples = from.samples,
            .node = index - 1,
            .wait = waits ? recording_text(reading->access, tally->node.detail) : 0,
        };

        stretch.end_ns = larger_of(stretch.end_ns, stretch.start_ns);
        stretch.cpu_ns = waits ? 0 : stretch.self_ns;
        profile_add_stretch(reading->access->profile, &stretch);
        from.start = end;
        from.ticks -= ticks;
    }
}

static void add_thread(struct reading *reading, uint64_t lifetime_ns)
{
    struct recording_access *access = reading->access;
    const struct recording_thread *from = &reading->from->thread;
    struct profile_thread thread = {
        .process = access->process,
        .tid = from->tid,
        .name = reading->from->name,
        .count = from->count,
        .lifetime_ns = lifetime_ns,
        .cpu_ns = access->header.has_sampler
                      ? smaller_of(recording_to_ns(access, from->cpu), lifetime_ns)
                      : PROFILE_UNKNOWN,
    };

    if (access->header.format > 1) {
        thread.start_ns = wall_clock_start(reading->clock, from->start);
        thread.end_ns =
            larger_of(wall_clock_end(reading->clock, reading->from->end), thread.start_ns);
    }
    reading->thread = profile_add_thread(access->profile, &thread);
    access->profile->processes[access->process].ran_sampled_code |=
        from->sampled && access->header.has_sampled_sites;
}

static void read_thread(struct reading *reading, const struct snapshot_thread *from)
{
    struct recording_access *access = reading->access;
    struct snapshot *snapshot = &reading->snapshot;

    for (int kind = 0; kind < PROFILE_LOSS_KINDS; kind++)
        access->profile->processes[access->process].lost[kind] += from->thread.lost[kind];
    if (!from->thread.count)
        return;
    reading->from = from;
    reading->first_share = reading->shares.shares.count;
    reading->first_wait = reading->shares.waits.count;
    if (reading->has_samples)
        shares_divide(&reading->shares, snapshot, from, &reading->borrowing, access);
    add_thread(reading, round_shares(reading));

    for (struct tally *tally = snapshot->tallies + from->root + 1;
         tally < snapshot->tallies + from->tally_end; tally++) {
        if (tally->is_wanted && tally->node.kind == RECORDING_SPAN)
            add_span(access, tally);
        else if (tally->is_wanted && tally_is_holder(tally))
            add_holder(reading, tally);
    }
    if (reading->first_share < reading->shares.shares.count)
        add_shares(reading);
    for (size_t at = reading->first_wait;
         access->header.has_sampler && at < reading->shares.waits.count; at++)
        add_wait(reading, (struct share_wait *)reading->shares.waits.records + at);
    for (size_t at = from->stretch_end; at-- > from->first_stretch;)
        add_stretch(reading, snapshot->stretches[at]);
}

void recording_read_threads(struct recording_access *access, const struct wall_clock *clock)
{
    struct reading reading = {
        .access = access, .clock = clock, .has_samples = access->header.has_sampler};

    snapshot_take(&reading.snapshot, access);
    shares_start(&reading.shares);
    for (size_t at = 0; at < reading.snapshot.tally_count; at++)
        reading.has_samples |= reading.snapshot.tallies[at].node.samples != 0;
    if (reading.has_samples)
        borrowing_prepare(&reading.borrowing, &reading.snapshot, access);
    for (size_t at = 0; at < reading.snapshot.thread_count && access->status == RECORDING_OK &&
                        !access->profile->failed;
         at++)
        read_thread(&reading, &reading.snapshot.threads[at]);
    shares_free(&reading.shares);
    borrowing_free(&reading.borrowing);
    snapshot_free(&reading.snapshot);
}
