#include "common/recording/borrowing.h"

#include "common/base/array.h"

enum {
    ENOUGH_SAMPLES = 8,
    ENOUGH_WITNESSES = 32, /* for a group of its own */
    /* Each borrower gets a group's largest parts in proportion. The rest are handed out in turn, so
     * that the nodes do not number the borrowers times the functions. */
    MOST_LOANS = 1 << 16,
    FEWEST_SHARED_PARTS = 2,
    MOST_SHARED_PARTS = 64,
    WORK_OF_ALL = 0, /* the generation of the group that has a family's samples of CPU time */
};

/* Borrowers are most like each other, so a holder with enough samples counts for little. */
#define WEIGHT_OF_THE_RICH (1.0 / 256)

/* The holders that are alike. A *witness* is one that borrows, though it has a sample. */
struct family {
    struct family_key {
        enum { BY_THREAD, BY_SITE, BY_LINE } kind;
        uint32_t names[4];
    } key;
    uint32_t members, borrowers;
    uint32_t witnesses_left;                /* that are in no group yet */
    uint32_t generation, witnesses, thread; /* of its latest group */
};

struct group {
    struct group_key {
        uint32_t family, generation;
    } key;
    uint32_t borrowers;
    uint32_t takers; /* in its family, those who may take a loan; of WORK_OF_ALL, that is all */
    uint32_t work;   /* the index of its family's WORK_OF_ALL */
    double borrowers_ns, borrowed_ns, borrowers_samples;
    double weight, squares;
    size_t first_part, part_end;
    size_t turn;    /* the part that is being handed out, */
    double turn_ns; /* and how much of it has been */
};

struct part {
    struct part_key {
        uint32_t group;
        struct doing doing;
    } key;
    double weight;
};

static struct group *group_of(const struct borrowing *borrowing, const struct tally *holder)
{
    return (struct group *)borrowing->groups.records + holder->group;
}

struct doing doing_of(const struct snapshot *snapshot, const struct tally *tally)
{
    const struct recording_node *place = &snapshot->tallies[tally->place].node;
    struct doing doing = {0};

    if (place->kind == RECORDING_SAMPLED)
        doing = (struct doing){place->site, place->category, place->caller, false, 0};
    doing.waits = tally->node.kind == RECORDING_WAIT;
    doing.wait = doing.waits ? tally->node.detail : 0;
    return doing;
}

/* As many equal samples would be as sure as these are. */
static double samples_in(double weight, double squares)
{
    return squares > 0 ? weight * weight / squares : 0;
}

double borrowing_own_share(const struct tally *holder, const struct recording_access *access)
{
    double share =
        holder->squares > 0          ? samples_in(holder->weight, holder->squares) / ENOUGH_SAMPLES
        : access->header.has_sampler ? 2 * holder->weight / ((double)holder->node.ticks + 1)
                                     : holder->weight;
    return share < 1 ? share : 1;
}

static struct family_key key_of(const struct snapshot_thread *thread, const struct tally *holder,
                                struct recording_access *access)
{
    const struct recording_node *node = &holder->node;

    /* Workers have the program's name unless they are given one, and are not like its first. */
    if (node->kind == RECORDING_ROOT)
        return (struct family_key){
            BY_THREAD,
            {thread->name, thread->thread.tid == access->header.pid, thread->thread.sampled, 0}};

    uint32_t index = recording_site(access, node->site);
    const struct profile_site *site =
        index < access->profile->site_count ? &access->profile->sites[index] : NULL;
    if (site && site->kind == PROFILE_SITE_BLOCK)
        return (struct family_key){BY_LINE, {site->file, site->line, node->category, node->caller}};
    return (struct family_key){BY_SITE, {node->site, 0, node->category, node->caller}};
}

static bool is_witness(const struct tally *holder, const struct recording_access *access)
{
    return holder->weight > 0 && borrowing_own_share(holder, access) < 1;
}

/* NULL if memory ran out. */
static struct family *family_of(struct borrowing *borrowing, const struct snapshot_thread *thread,
                                const struct tally *holder, struct recording_access *access)
{
    struct family_key key = key_of(thread, holder, access);
    return record_set_get(&borrowing->families, &key);
}

static bool join_family(struct borrowing *borrowing, const struct snapshot_thread *thread,
                        struct tally *holder, struct recording_access *access)
{
    struct family *family = family_of(borrowing, thread, holder, access);

    if (!family)
        return false;
    family->members++;
    family->borrowers += borrowing_own_share(holder, access) < 1;
    family->witnesses_left += is_witness(holder, access);
    return true;
}

/* Threads come oldest first. The next starts a new group if that leaves both enough witnesses. */
static uint32_t generation_of(struct family *family, const struct snapshot_thread *thread,
                              bool is_witness)
{
    if (family->thread != thread->root && family->witnesses >= ENOUGH_WITNESSES &&
        family->witnesses_left >= ENOUGH_WITNESSES) {
        family->generation++;
        family->witnesses = 0;
    }
    family->thread = thread->root;
    family->witnesses += is_witness;
    family->witnesses_left -= is_witness;
    return WORK_OF_ALL + 1 + family->generation;
}

static bool join_group(struct borrowing *borrowing, const struct snapshot_thread *thread,
                       struct tally *holder, struct recording_access *access)
{
    struct family *family = family_of(borrowing, thread, holder, access);
    if (!family)
        return false;

    struct group_key key = {(uint32_t)(family - (struct family *)borrowing->families.records),
                            WORK_OF_ALL};
    struct group *group = record_set_get(&borrowing->groups, &key);
    if (!group)
        return false;

    uint32_t work = (uint32_t)(group - (struct group *)borrowing->groups.records);
    group->takers = family->members;
    key.generation = generation_of(family, thread, is_witness(holder, access));
    group = record_set_get(&borrowing->groups, &key);

    double own = borrowing_own_share(holder, access), counted = 1 - own + WEIGHT_OF_THE_RICH;
    double ns = (double)recording_to_ns(access, holder->node.ticks);

    if (!group)
        return false;
    holder->group = (uint32_t)(group - (struct group *)borrowing->groups.records);
    group->work = work;
    group->takers = family->borrowers;
    group->weight += holder->weight * counted;
    group->squares += holder->squares * counted * counted;
    if (own < 1) {
        group->borrowers++;
        group->borrowers_ns += ns;
        group->borrowed_ns += ns * (1 - own);
        group->borrowers_samples += samples_in(holder->weight, holder->squares);
    }
    return true;
}

static bool add_part(struct borrowing *borrowing, const struct snapshot *snapshot,
                     const struct tally *tally, const struct recording_access *access)
{
    const struct tally *holder = &snapshot->tallies[tally->holder];
    struct part_key key = {holder->group, doing_of(snapshot, tally)};

    if (!group_of(borrowing, holder)->borrowers)
        return true;

    struct part *part = record_set_get(&borrowing->parts, &key);
    if (part)
        part->weight += (double)tally->node.samples *
                        (1 - borrowing_own_share(holder, access) + WEIGHT_OF_THE_RICH);
    return part;
}

static struct group *work_of(const struct borrowing *borrowing, const struct tally *holder)
{
    return (struct group *)borrowing->groups.records + group_of(borrowing, holder)->work;
}

static bool add_work(struct borrowing *borrowing, const struct snapshot *snapshot,
                     const struct tally *tally)
{
    const struct tally *holder = &snapshot->tallies[tally->holder];
    struct part_key key = {group_of(borrowing, holder)->work, doing_of(snapshot, tally)};
    struct group *work = work_of(borrowing, holder);

    if (key.doing.waits || work->takers < ENOUGH_SAMPLES)
        return true;

    struct part *part = record_set_get(&borrowing->parts, &key);
    if (part)
        part->weight += (double)tally->node.samples;
    work->weight += (double)tally->node.samples;
    work->squares += tally->node.squares;
    return part;
}

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->key.group != b->key.group ? ARRAY_COMPARE(a->key.group, b->key.group)
                                        : ARRAY_COMPARE(b->weight, a->weight);
}

typedef bool joiner(struct borrowing *borrowing, const struct snapshot_thread *thread,
                    struct tally *holder, struct recording_access *access);

static bool join_all(joiner *join, struct borrowing *borrowing, struct snapshot *snapshot,
                     struct recording_access *access)
{
    struct tally *tallies = snapshot->tallies;

    for (size_t index = 0; index < snapshot->thread_count; index++) {
        const struct snapshot_thread *thread = &snapshot->threads[index];

        for (uint32_t at = thread->root; thread->thread.count && at < thread->tally_end; at++)
            if (tally_is_holder(&tallies[at]) &&
                (tallies[at].node.ticks || tallies[at].weight > 0) &&
                !join(borrowing, thread, &tallies[at], access))
                return false;
    }
    return true;
}

static bool make_groups(struct borrowing *borrowing, struct snapshot *snapshot,
                        struct recording_access *access)
{
    const struct tally *tallies = snapshot->tallies;

    if (!join_all(join_family, borrowing, snapshot, access) ||
        !join_all(join_group, borrowing, snapshot, access))
        return false;
    for (size_t at = 0; at < snapshot->tally_count; at++)
        if (tallies[at].node.samples && !(add_part(borrowing, snapshot, &tallies[at], access) &&
                                          add_work(borrowing, snapshot, &tallies[at])))
            return false;
    /* No part is looked up after this. */
    return array_sort(borrowing->parts.records, borrowing->parts.count, sizeof(struct part),
                      compare_parts);
}

void borrowing_prepare(struct borrowing *borrowing, struct snapshot *snapshot,
                       struct recording_access *access)
{
    *borrowing = (struct borrowing){RECORD_SET(struct family), RECORD_SET(struct group),
                                    RECORD_SET(struct part)};
    if (!make_groups(borrowing, snapshot, access)) {
        recording_fail(access, RECORDING_NO_MEMORY);
        return;
    }
    for (size_t at = 0; at < borrowing->parts.count; at++) {
        const struct part *part = (struct part *)borrowing->parts.records + at;
        struct group *group = (struct group *)borrowing->groups.records + part->key.group;

        if (!group->part_end)
            group->first_part = at;
        group->part_end = at + 1;
    }
}

void borrowing_free(struct borrowing *borrowing)
{
    record_set_free(&borrowing->families);
    record_set_free(&borrowing->groups);
    record_set_free(&borrowing->parts);
}

static size_t end_of_shared_parts(const struct group *group)
{
    size_t shared =
        larger_of(smaller_of(MOST_LOANS / larger_of(group->takers, 1), MOST_SHARED_PARTS),
                  FEWEST_SHARED_PARTS);

    return smaller_of(group->first_part + shared, group->part_end);
}

bool borrowing_lend(struct borrowing *borrowing, const struct tally *holder, double ns,
                    borrower *take, void *context)
{
    struct group *group = group_of(borrowing, holder);
    const struct part *parts = borrowing->parts.records;
    size_t shared_end = end_of_shared_parts(group);
    double left = ns;

    for (size_t at = group->first_part; at < shared_end; at++) {
        take(context, &parts[at].key.doing, ns * parts[at].weight / group->weight);
        left -= ns * parts[at].weight / group->weight;
    }
    for (group->turn = larger_of(group->turn, shared_end); group->turn < group->part_end;
         group->turn++) {
        double due =
            group->borrowed_ns * parts[group->turn].weight / group->weight - group->turn_ns;
        bool is_enough = due >= left || group->turn + 1 == group->part_end;

        take(context, &parts[group->turn].key.doing, is_enough ? left : due);
        group->turn_ns = is_enough ? group->turn_ns + left : 0;
        if (is_enough)
            break;
        left -= due;
    }
    return group->part_end;
}

double borrowing_lend_cpu(const struct borrowing *borrowing, const struct tally *holder, double ns,
                          cpu_borrower *take, void *context)
{
    const struct group *work = work_of(borrowing, holder);
    const struct part *parts = borrowing->parts.records;
    double samples = samples_in(work->weight, work->squares), left = ns;

    for (size_t at = work->first_part; samples >= ENOUGH_SAMPLES && at < end_of_shared_parts(work);
         at++) {
        double p = parts[at].weight / work->weight;

        /* All of the family may borrow as much, and all err alike. */
        take(context, &parts[at].key.doing, ns * p,
             ns * ns * work->takers * (p * (1 - p) + 1 / samples) / samples);
        left -= ns * p;
    }
    return left;
}

uint32_t borrowing_family_size(const struct borrowing *borrowing, const struct tally *holder)
{
    return work_of(borrowing, holder)->takers;
}

struct loan_terms borrowing_terms(const struct borrowing *borrowing, const struct tally *holder)
{
    const struct group *group = group_of(borrowing, holder);
    double samples = samples_in(group->weight, group->squares);
    double most = group->borrowers_samples + ENOUGH_SAMPLES;

    return (struct loan_terms){samples > 0 && samples < most ? samples : most, group->borrowers_ns};
}
