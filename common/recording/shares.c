#include "common/recording/shares.h"

#include <string.h>

struct division {
    struct shares *shares;
    struct snapshot *snapshot;
    const struct snapshot_thread *thread;
    struct borrowing *borrowing;
    struct recording_access *access;
    size_t first_share;
    double unseen_share; /* of the time that each holder's samples leave uncovered */
    double squares;      /* of all the thread's samples */
    uint32_t holder;     /* that is borrowing */
};

void shares_start(struct shares *shares)
{
    *shares = (struct shares){RECORD_SET(struct share), RECORD_SET(struct share_wait)};
}

void shares_free(struct shares *shares)
{
    record_set_free(&shares->shares);
    record_set_free(&shares->waits);
}

static double ns_of(const struct division *division, uint64_t ticks)
{
    return (double)recording_to_ns(division->access, ticks);
}

static double ratio(double part, double whole)
{
    return part <= 0 ? 0 : part < whole ? part / whole : 1;
}

/* NULL if memory ran out. It is valid until the next one is made. */
static struct share *add_time(struct division *division, uint32_t holder, const struct doing *doing,
                              double ns)
{
    struct share_key key = {holder, doing->site, doing->category, doing->caller};
    struct share *share = record_set_get(&division->shares->shares, &key);

    if (share && doing->waits) {
        struct share_wait_key wait_key = {(uint32_t)(share - shares_at(division->shares, 0)),
                                          doing->wait};
        struct share_wait *wait = record_set_get(&division->shares->waits, &wait_key);

        if (wait) {
            wait->amount += ns;
            share->named_waits += ns;
        } else {
            share = NULL;
        }
    }
    if (share)
        share->ns[doing->waits] += ns;
    else
        recording_fail(division->access, RECORDING_NO_MEMORY);
    return share;
}

static void add_unsampled(struct division *division, uint32_t holder, double ns, double cpu_share)
{
    struct share *share =
        ns >= 1
            ? add_time(division, holder, &(struct doing){.site = SHARE_UNSAMPLED}, ns * cpu_share)
            : NULL;

    if (share)
        share->ns[SHARE_WAITING] += ns * (1 - cpu_share);
}

static void take_loan(void *context, const struct doing *doing, double ns)
{
    struct division *division = context;
    struct share *share = ns >= 1 ? add_time(division, division->holder, doing, ns) : NULL;

    if (share)
        share->borrowed_ns[doing->waits] += ns;
}

static double uncovered_ticks(const struct tally *holder)
{
    double ticks = (double)holder->node.ticks - holder->weight;
    return tally_is_holder(holder) && ticks > 0 ? ticks : 0;
}

static double unseen_ns(const struct division *division, const struct tally *holder)
{
    return ns_of(division, holder->node.ticks) *
           ratio(uncovered_ticks(holder) * division->unseen_share, (double)holder->node.ticks);
}

/* The part of a holder's time that its own samples divide. */
static double own_ns(const struct division *division, const struct tally *holder)
{
    return (ns_of(division, holder->node.ticks) - unseen_ns(division, holder)) *
           borrowing_own_share(holder, division->access);
}

static double borrowed_ns(const struct division *division, const struct tally *holder)
{
    return ns_of(division, holder->node.ticks) - unseen_ns(division, holder) -
           own_ns(division, holder);
}

static bool is_sleep(const struct division *division, const struct doing *doing)
{
    static const char processor[] = PROFILE_WAIT_PROCESSOR;
    profile_string string = recording_text(division->access, doing->wait);
    const char *name = string ? profile_text(division->access->profile, string) : "";

    return doing->waits &&
           (strlen(name) != strlen(processor) || memcmp(name, processor, sizeof processor) != 0);
}

static void add_samples(struct division *division, const struct tally *tally)
{
    const struct tally *holder = &division->snapshot->tallies[tally->holder];
    struct doing doing = doing_of(division->snapshot, tally);
    double ns = own_ns(division, holder) * (double)tally->node.samples / holder->weight;
    struct share *share = add_time(division, tally->holder, &doing, ns);

    if (share) {
        share->weight[doing.waits] += (double)tally->node.samples;
        share->squares[doing.waits] += tally->node.squares;
        share->sleep_squares += is_sleep(division, &doing) ? tally->node.squares : 0;
        division->snapshot->tallies[tally->place].share =
            (uint32_t)(share - shares_at(division->shares, 0)) + 1;
    }
}

static void add_rest(struct division *division, const struct tally *holder, double cpu_share)
{
    const struct recording_thread *thread = &division->thread->thread;
    double ns = borrowed_ns(division, holder);

    division->holder = holder->holder;
    add_unsampled(division, holder->holder, unseen_ns(division, holder),
                  ratio((double)thread->unseen_cpu, (double)thread->unseen));
    if (ns >= 1 && !borrowing_lend(division->borrowing, holder, ns, take_loan, division) &&
        division->access->header.has_sampler)
        add_unsampled(division, holder->holder, ns, cpu_share);
}

/* Of a proportion among weighted samples. Samples that all agree are no proof that others would
 * have, so two more are imagined that do not. Where there are none, one is imagined. */
static double variance_of(const struct division *division, const struct share *share, bool cpu,
                          bool waiting)
{
    const struct tally *holder = &division->snapshot->tallies[share->key.holder];
    double variance = 0;

    if (holder->weight > 0) {
        double p = (cpu * share->weight[SHARE_CPU] + waiting * share->weight[SHARE_WAITING]) /
                   holder->weight;
        double squares = cpu * share->squares[SHARE_CPU] + waiting * share->squares[SHARE_WAITING];
        double one = holder->squares / holder->weight,
               scale = own_ns(division, holder) / holder->weight;

        variance = scale * scale *
                   ((1 - p) * (1 - p) * (p > 0 ? squares : one * one) +
                    p * p * (holder->squares - squares + 2 * one * one));
    }

    /* A group's borrowers all err alike, so each has its part of the variance of their sum. */
    double lent = cpu * share->borrowed_ns[SHARE_CPU] + waiting * share->borrowed_ns[SHARE_WAITING];
    if (lent > 0) {
        struct loan_terms terms = borrowing_terms(division->borrowing, holder);
        double p = ratio(lent, borrowed_ns(division, holder));

        variance += terms.group_ns * lent * (1 - p + 2 * p / terms.samples) / terms.samples;
    }
    return variance;
}

/* Going to sleep and waking take CPU time that samples catch only in part, however many there are:
 * the kernel charges some of it while the thread seems blocked or ready. Measured, it is about 1%
 * of the CPU time of a thread that half of the samples find in a new wait. */
static double variance_of_sleeps(const struct division *division, const struct share *share)
{
    double ns = 0.02 * ns_of(division, division->thread->thread.cpu) *
                ratio(share->sleep_squares, division->squares);

    return ns * ns;
}

static void set_variances(const struct division *division, struct share *share)
{
    double ns = share->ns[SHARE_CPU] + share->ns[SHARE_WAITING];

    if (share->key.site == SHARE_UNSAMPLED) {
        share->variance[TIME_CPU] = share->variance[TIME_WAIT] =
            ns > 0 ? share->ns[SHARE_CPU] * share->ns[SHARE_WAITING] / 4 : 0;
        return;
    }
    share->variance[TIME_WALL] = variance_of(division, share, true, true);
    share->variance[TIME_CPU] =
        variance_of(division, share, true, false) + variance_of_sleeps(division, share);
    share->variance[TIME_WAIT] = variance_of(division, share, false, true);
}

/* By how much a holder's CPU time grows, and its waiting, if samples of the first weigh more. */
static void reweigh(const struct tally *holder, double weight, double factors[SHARE_PARTS])
{
    double weighted = weight * holder->cpu_ns + holder->waiting_ns;

    factors[SHARE_WAITING] = weighted > 0 ? (holder->cpu_ns + holder->waiting_ns) / weighted : 1;
    factors[SHARE_CPU] = weight * factors[SHARE_WAITING];
}

static double reweighed_cpu_ns(const struct division *division, double weight)
{
    double ns = 0, factors[SHARE_PARTS];

    for (uint32_t at = division->thread->root; at < division->thread->tally_end; at++) {
        reweigh(&division->snapshot->tallies[at], weight, factors);
        ns += division->snapshot->tallies[at].cpu_ns * factors[SHARE_CPU];
    }
    return ns;
}

/* If samples have caught a thread running less often than it ran, those that did stand for more;
 * and the other way round. */
static void reweigh_cpu(struct division *division, double exact_ns)
{
    enum { MOST_WEIGHT = 3, STEPS = 14 };
    struct share *first = shares_at(division->shares, division->first_share);
    struct share *end = shares_at(division->shares, division->shares->shares.count);
    double low = 1.0 / MOST_WEIGHT, high = MOST_WEIGHT, factors[SHARE_PARTS];

    for (const struct share *share = first; share < end; share++) {
        struct tally *holder = &division->snapshot->tallies[share->key.holder];

        if (share->key.site == SHARE_UNSAMPLED) {
            exact_ns -= share->ns[SHARE_CPU];
        } else {
            holder->cpu_ns += share->ns[SHARE_CPU];
            holder->waiting_ns += share->ns[SHARE_WAITING];
        }
    }
    if (reweighed_cpu_ns(division, 1) < exact_ns)
        low = 1;
    else
        high = 1;
    for (int step = 0; step < STEPS; step++)
        *(reweighed_cpu_ns(division, (low + high) / 2) < exact_ns ? &low : &high) =
            (low + high) / 2;
    for (struct share *share = first; share < end; share++) {
        reweigh(&division->snapshot->tallies[share->key.holder], low, factors);
        for (int part = 0; part < SHARE_PARTS && share->key.site != SHARE_UNSAMPLED; part++)
            share->ns[part] *= factors[part];
    }
}

static void take_cpu_loan(void *context, const struct doing *doing, double ns, double variance)
{
    struct division *division = context;
    struct share *share = ns >= 1 ? add_time(division, division->holder, doing, ns) : NULL;

    if (share) {
        share->variance[TIME_CPU] += variance;
        share->variance[TIME_WALL] += variance;
    }
}

static void add_unseen_cpu(struct division *division, uint32_t holder, double ns)
{
    division->holder = holder;
    if (ns >= 1)
        add_unsampled(division, holder,
                      borrowing_lend_cpu(division->borrowing, &division->snapshot->tallies[holder],
                                         ns, take_cpu_loan, division),
                      1);
}

/* Closes what gap remains. A little CPU time that is still missing is taken to be where the thread
 * seemed to wait, and any more is borrowed, or reported as not seen. */
static void fit_cpu(struct division *division, double exact_ns)
{
    const double little = 0.1;
    size_t end = division->shares->shares.count;
    double sums[SHARE_PARTS] = {0};

    for (size_t at = division->first_share; at < end; at++)
        for (int part = 0; part < SHARE_PARTS; part++)
            sums[part] += shares_at(division->shares, at)->ns[part];

    double too_much = ratio(sums[SHARE_CPU] - exact_ns, sums[SHARE_CPU]);
    double missed = ratio(exact_ns - sums[SHARE_CPU], sums[SHARE_WAITING]);
    double unseen = ratio(exact_ns - (1 + little) * sums[SHARE_CPU], sums[SHARE_WAITING]);

    for (size_t at = division->first_share; at < end; at++) {
        struct share *share = shares_at(division->shares, at);
        double cpu = share->ns[SHARE_CPU], waiting = share->ns[SHARE_WAITING];
        double moved = waiting * (missed - unseen) - cpu * too_much;

        share->variance[TIME_CPU] += moved * moved / 4;
        share->variance[TIME_WAIT] += moved * moved / 4;
        share->ns[SHARE_CPU] += moved;
        share->ns[SHARE_WAITING] += cpu * too_much - waiting * missed;
        add_unseen_cpu(division, share->key.holder, waiting * unseen);
    }
}

/* However much one sample of an idle thread weighs, no share has more CPU time than the thread. */
static void limit_cpu_variances(const struct division *division, double exact_ns)
{
    for (size_t at = division->first_share; at < division->shares->shares.count; at++) {
        struct share *share = shares_at(division->shares, at);
        const struct tally *holder = &division->snapshot->tallies[share->key.holder];
        double most = exact_ns * exact_ns / 4 * borrowing_family_size(division->borrowing, holder);

        if (share->variance[TIME_CPU] > most)
            share->variance[TIME_CPU] = most;
    }
}

void shares_divide(struct shares *shares, struct snapshot *snapshot,
                   const struct snapshot_thread *thread, struct borrowing *borrowing,
                   struct recording_access *access)
{
    struct division division = {shares,    snapshot, thread,
                                borrowing, access,   .first_share = shares->shares.count};
    const struct tally *first = snapshot->tallies + thread->root,
                       *end = snapshot->tallies + thread->tally_end;
    double uncovered = 0, lifetime = 0;

    for (const struct tally *tally = first; tally < end; tally++) {
        division.squares += tally->node.squares;
        uncovered += uncovered_ticks(tally);
        lifetime += tally_is_holder(tally) ? (double)tally->node.ticks : 0;
    }
    division.unseen_share = ratio((double)thread->thread.unseen, uncovered);
    for (const struct tally *tally = first; tally < end; tally++) {
        if (tally->node.samples)
            add_samples(&division, tally);
        if (tally_is_holder(tally) && tally->node.ticks)
            add_rest(&division, tally, ratio((double)thread->thread.cpu, lifetime));
    }
    if (!access->header.has_sampler)
        return;

    double cpu_ns = ns_of(&division, thread->thread.cpu);
    for (size_t at = division.first_share; at < shares->shares.count; at++)
        set_variances(&division, shares_at(shares, at));
    if (division.first_share < shares->shares.count)
        reweigh_cpu(&division, cpu_ns);
    fit_cpu(&division, cpu_ns);
    limit_cpu_variances(&division, cpu_ns);
}
