#include "runtime/sampling/batch.h"

#include "common/base/proportion.h"
#include "runtime/sampling/places.h"

enum {
    LONGEST_BATCH_NS = 100000000,
    FEW_SAMPLES = 4,
    /* Time that no sample has caught waits for a later one, up to this many intervals of it. */
    MOST_WAITING_LEFT_OVER = 4,
    MOST_CPU_LEFT_OVER = 12,
};

#define KIND(activity) (1U << (activity))
#define ON_PROCESSOR (KIND(ACTIVITY_RUNNING) | KIND(ACTIVITY_TICKED))
#define AWAKE (ON_PROCESSOR | KIND(ACTIVITY_READY))

void batch_add(struct batch *batch, struct period period, const struct sample *sample)
{
    batch->period.wall += period.wall;
    batch->period.cpu += period.cpu;
    batch->period.ready += period.ready;
    batch->new_cpu += period.cpu;
    if (!sample)
        return;
    ASSERT(batch->count < BATCH_SIZE);
    if (!batch->count)
        batch->opened_at = sample->time;
    if (sample->activity == ACTIVITY_BLOCKED)
        batch->saw_blocked = true;
    else if (!sample->follows_sleep)
        batch->busy_cpu += period.cpu;
    batch->samples[batch->count++] = *sample;
    places_add_sample(sample->node, sample->ticks);
}

bool batch_is_due(const struct batch *batch, uint64_t now)
{
    return batch->count == BATCH_SIZE ||
           (batch->count && now > batch->opened_at + clock_ticks(LONGEST_BATCH_NS));
}

static uint64_t weight_of(const struct batch *batch, unsigned kinds)
{
    uint64_t weight = 0;

    for (const struct sample *sample = batch->samples; sample < batch->samples + batch->count;
         sample++)
        weight += KIND(sample->activity) & kinds ? sample->weight : 0;
    return weight;
}

static uint64_t count_of(const struct batch *batch, unsigned kinds)
{
    uint64_t count = 0;

    for (uint32_t at = 0; at < batch->count; at++)
        count += (KIND(batch->samples[at].activity) & kinds) != 0;
    return count;
}

bool batch_has_slept_lately(const struct batch *batch)
{
    return batch->saw_blocked || batch->saw_blocked_before;
}

/* Whether it works for long at a time. */
static bool is_steady(const struct batch *batch)
{
    return !batch_has_slept_lately(batch) || batch->busy_cpu >= batch->new_cpu / 2;
}

/* A steady thread that is ready was stopped in its work. One that works in short bursts has more
 * likely just woken, or the sampler's turn has come at one point of each. So has a rival's turn. */
static unsigned kinds_that_show_work(const struct batch *batch, const struct batch_terms *terms)
{
    return KIND(ACTIVITY_RUNNING) |
           (is_steady(batch) && !terms->is_contested ? KIND(ACTIVITY_READY) : 0);
}

/* A share of some time: which samples get it, and for which of their place's nodes. */
struct share {
    uint64_t ticks;
    unsigned kinds;
    enum { AS_CPU, AS_SEEN, AS_WAIT } as;
    int wait;
    bool alike;     /* the samples' weights do not count */
    uint64_t least; /* smaller parts are gathered, to keep the history short */
    uint64_t kept;  /* beside `ticks`, for a later batch */
};

struct divider {
    struct share share;
    uint64_t weight_left, owed;
};

static struct divider divider_for(const struct batch *batch, struct share share)
{
    struct divider divider = {share, 0, 0};

    for (const struct sample *sample = batch->samples; sample < batch->samples + batch->count;
         sample++)
        if (KIND(sample->activity) & share.kinds)
            divider.weight_left += share.alike ? 1 : sample->weight;
    return divider;
}

/* The sample's part, which may be 0. */
static uint64_t next_part(struct divider *divider, const struct sample *sample)
{
    struct share *share = &divider->share;
    uint64_t weight = share->alike ? 1 : sample->weight;

    if (!(KIND(sample->activity) & share->kinds) || !divider->weight_left)
        return 0;

    uint64_t part = proportion_of(share->ticks, weight, divider->weight_left);
    share->ticks -= part;
    divider->weight_left -= weight;
    divider->owed += part;
    if (divider->owed < share->least && divider->weight_left)
        return 0;
    part = divider->owed;
    divider->owed = 0;
    return part;
}

enum { SHARES = 3 };

static void divide(struct batch *batch, struct profiler *profiler,
                   const struct share shares[SHARES])
{
    struct divider dividers[SHARES];

    for (int at = 0; at < SHARES; at++)
        dividers[at] = divider_for(batch, shares[at]);
    for (const struct sample *sample = batch->samples; sample < batch->samples + batch->count;
         sample++) {
        uint64_t end = sample->time;

        places_remove_sample(sample->node, sample->ticks);
        for (int at = 0; at < SHARES; at++) {
            uint64_t part = next_part(&dividers[at], sample);
            if (!part)
                continue;

            recording_ref node = shares[at].as == AS_CPU ? sample->place
                                 : shares[at].as == AS_SEEN
                                     ? sample->node
                                     : places_wait(profiler, sample->place, shares[at].wait);
            if (sample->activity == ACTIVITY_TICKED && shares[at].as == AS_CPU && !is_steady(batch))
                places_add_tick(node, part);
            else
                places_add_sample(node, part);
            if (shares[at].as == AS_CPU && batch->cpu_since)
                places_note_within(profiler, node, batch->cpu_since, end, part);
            else
                places_note(profiler, node, end, part);
            end = recording_elapsed(part, end);
        }
    }
}

static unsigned kinds_that_divide_cpu(const struct batch *batch, const struct batch_terms *terms,
                                      uint64_t ticked)
{
    if (terms->tick_length && terms->only_ticks)
        return KIND(ACTIVITY_TICKED);
    if (!terms->tick_length && !ticked)
        return kinds_that_show_work(batch, terms);
    /* A loop can keep step with the ticks, but not with the sampler. */
    if (ticked && !batch_has_slept_lately(batch) &&
        count_of(batch, KIND(ACTIVITY_RUNNING)) >= ticked)
        return KIND(ACTIVITY_RUNNING);
    return ON_PROCESSOR;
}

/* Between short bursts, many ticks may find the thread asleep, and then the next tends to fall on
 * one point of a burst. So there each stands for the same time, and the reader evens out the sum.
 */
static struct share share_of_cpu(const struct batch *batch, const struct batch_terms *terms,
                                 uint64_t ticks)
{
    uint64_t ticked = count_of(batch, KIND(ACTIVITY_TICKED));

    if (terms->tick_length && (terms->only_ticks || terms->is_hidden) && !is_steady(batch))
        return (struct share){ticked * terms->tick_length, KIND(ACTIVITY_TICKED), AS_CPU,
                              .alike = true};

    unsigned kinds = kinds_that_divide_cpu(batch, terms, ticked);
    uint64_t most =
        count_of(batch, kinds) * terms->heaviest + (is_steady(batch) ? batch->new_cpu : 0);
    uint64_t given = terms->is_last ? ticks : smaller_of(ticks, most);

    return (struct share){given, kinds, AS_CPU, .alike = ticked, .kept = ticks - given};
}

static struct share share_of_ready(const struct batch *batch, const struct batch_terms *terms,
                                   uint64_t ticks)
{
    unsigned kinds = weight_of(batch, KIND(ACTIVITY_READY)) ? KIND(ACTIVITY_READY)
                     : weight_of(batch, AWAKE)              ? AWAKE
                                                            : KIND(ACTIVITY_BLOCKED);

    return (struct share){ticks, kinds, AS_WAIT, WAIT_PROCESSOR, .least = terms->interval / 2};
}

/* Much of it with no sample to show for it is no sleep: a hypervisor has taken the processor. */
static struct share share_of_blocked(const struct batch *batch, const struct batch_terms *terms,
                                     uint64_t ticks)
{
    if (weight_of(batch, KIND(ACTIVITY_BLOCKED)) ||
        ticks <= MOST_WAITING_LEFT_OVER * terms->interval)
        return (struct share){ticks, KIND(ACTIVITY_BLOCKED), .as = AS_SEEN};
    return (struct share){ticks, AWAKE, AS_WAIT, WAIT_OTHER, .least = terms->interval / 2};
}

static uint64_t left_over(const struct batch *batch, const struct share *share)
{
    return share->kept + (weight_of(batch, share->kinds) ? 0 : share->ticks);
}

/* Returns what it gives up on. What chance alone has left unseen is for the reader to divide. */
static uint64_t settle_cpu(struct batch *batch, const struct batch_terms *terms)
{
    uint64_t cpu = batch->period.cpu;
    bool is_little = cpu <= MOST_CPU_LEFT_OVER * terms->interval;

    if (!terms->is_last && (is_little || terms->is_in_crowd || !terms->has_no_remedy))
        return 0;
    batch->period.wall -= cpu;
    batch->period.cpu = 0;
    return terms->is_in_crowd || (is_little && !terms->has_no_remedy) ? 0 : cpu;
}

/* The longer a short thread lives, the likelier it is to be seen. If its one sample also stood for
 * all of its life, long ones would count twice where the reader pools them. */
static bool is_whole_short_life(const struct batch *batch, const struct batch_terms *terms)
{
    return terms->is_last && batch->is_first && batch->count < FEW_SAMPLES &&
           batch->period.wall < FEW_SAMPLES * terms->interval;
}

static bool is_ticked(const struct batch *batch, const struct share *cpu)
{
    return cpu->kinds & KIND(ACTIVITY_TICKED) &&
           2 * count_of(batch, KIND(ACTIVITY_TICKED)) >= count_of(batch, cpu->kinds);
}

struct batch_outcome batch_close(struct batch *batch, struct profiler *profiler,
                                 const struct batch_terms *terms)
{
    uint64_t cpu = smaller_of(batch->period.cpu, batch->period.wall);
    uint64_t ready = smaller_of(batch->period.ready, batch->period.wall - cpu);
    struct share shares[SHARES] = {
        share_of_cpu(batch, terms, cpu),
        share_of_ready(batch, terms, ready),
        share_of_blocked(batch, terms, batch->period.wall - cpu - ready),
    };
    struct batch_outcome outcome = {
        .cpu = batch->new_cpu,
        .seen_cpu = weight_of(batch, kinds_that_show_work(batch, terms)),
        .is_ticked = is_ticked(batch, &shares[0]),
    };

    ASSERT_LOCKED();
    if (is_whole_short_life(batch, terms)) {
        for (const struct sample *sample = batch->samples; sample < batch->samples + batch->count;
             sample++)
            places_note(profiler, sample->node, sample->time, sample->ticks);
        batch->period = (struct period){0};
    } else {
        divide(batch, profiler, shares);
        cpu = left_over(batch, &shares[0]);
        ready = left_over(batch, &shares[1]);
        batch->period = (struct period){cpu + ready + left_over(batch, &shares[2]), cpu, ready};
        outcome.unseen_cpu = settle_cpu(batch, terms);
        if (batch->period.cpu <= MOST_CPU_LEFT_OVER * terms->interval)
            batch->cpu_since = 0;
        else if (!batch->cpu_since)
            batch->cpu_since = batch->opened_at;
    }
    batch->saw_blocked_before = batch->saw_blocked;
    batch->saw_blocked = batch->is_first = false;
    batch->new_cpu = batch->busy_cpu = batch->count = 0;
    return outcome;
}
