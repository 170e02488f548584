/* Reads each thread's call tree. This is where time is divided: open scopes get theirs so far, and
 * each node's samples share its exact self time out among the sampled functions. */
#include "common/recording/recording_access.h"

#include "common/base/array.h"

enum { SNAPSHOT_TRIES = 4, MAX_BORROWED = 8 };

/* A copy of a node, and what is worked out about it. */
struct tally {
    struct recording_node node;
    recording_ref ref;
    uint32_t parent;
    uint64_t all_samples; /* its own and its sampled children's */
    uint64_t whole_ns;    /* its self time before they take their shares */
    uint64_t self_ns;
    uint32_t index; /* in the profile */
    bool wanted;
};

struct tree {
    struct tally *tallies;
    size_t count, capacity;
    /* Most threads that live shorter than the sampler's interval get no sample, and would seem to
     * have done nothing. They borrow those of the latest such namesake that did get one. */
    struct tally lender[1 + MAX_BORROWED];
    size_t lender_count;
    profile_string lender_name;
};

static bool reserve(struct recording_access *access, struct tree *tree, size_t count)
{
    if (!array_reserve(&tree->tallies, &tree->capacity, count, sizeof *tree->tallies))
        recording_fail(access, RECORDING_NO_MEMORY);
    return access->status == RECORDING_OK;
}

static void copy_nodes(struct recording_access *access, struct tree *tree, recording_ref ref)
{
    const struct recording_node *node = recording_at(access, ref, sizeof *node);

    tree->count = node ? (size_t)RECORDING_LOAD(node->index) + 1 : 0;
    if (tree->count > access->size / sizeof *node)
        recording_fail(access, RECORDING_DAMAGED);
    if (access->status != RECORDING_OK || !reserve(access, tree, tree->count))
        return;
    for (size_t at = tree->count;
         at-- > 0 && (node = recording_visit(access, ref, sizeof *node));) {
        tree->tallies[at] = (struct tally){.node = *node, .ref = ref};
        ref = tree->tallies[at].node.previous;
        if (tree->tallies[at].node.index != at || (node->kind == RECORDING_ROOT) != (at == 0))
            recording_fail(access, RECORDING_DAMAGED);
    }
}

/* NULL for a node that is newer than the copy. */
static struct tally *find(struct recording_access *access, struct tree *tree, recording_ref ref)
{
    const struct recording_node *node = recording_at(access, ref, sizeof *node);
    uint32_t index = node ? RECORDING_LOAD(node->index) : UINT32_MAX;

    return index < tree->count && tree->tallies[index].ref == ref ? &tree->tallies[index] : NULL;
}

static void add_open_scopes(struct recording_access *access, struct tree *tree,
                            const struct recording_thread *thread)
{
    uint64_t end = RECORDING_LOAD(thread->last);
    const struct recording_frame *frame;

    if (!RECORDING_LOAD(thread->ended) && access->now > end)
        end = access->now;
    for (recording_ref ref = (recording_ref)RECORDING_LOAD(thread->state);
         ref && (frame = recording_visit(access, ref, sizeof *frame)); ref = frame->below) {
        uint64_t start = RECORDING_LOAD(frame->start);
        struct tally *tally = find(access, tree, RECORDING_LOAD(frame->bill));

        if (tally)
            tally->node.ticks += recording_elapsed(start + RECORDING_LOAD(frame->children), end);
        end = start < end ? start : end;
    }
}

/* A scope that ends between the two steps is in neither, which matters if it was a long one. */
static void take_snapshot(struct recording_access *access, struct tree *tree,
                          const struct recording_thread *thread)
{
    uint64_t budget = access->budget;

    for (int tries = 0; tries < SNAPSHOT_TRIES; tries++) {
        uint32_t long_ends = RECORDING_LOAD(thread->long_ends);

        access->budget = budget;
        copy_nodes(access, tree, RECORDING_LOAD(thread->nodes));
        add_open_scopes(access, tree, thread);
        if (long_ends == RECORDING_LOAD(thread->long_ends))
            break;
    }
}

static bool may_be_parent(const struct recording_node *parent, const struct recording_node *child)
{
    switch (child->kind) {
    case RECORDING_SCOPE:
        return parent->kind == RECORDING_ROOT || parent->kind == RECORDING_SCOPE;
    case RECORDING_DETAIL:
        return parent->kind == RECORDING_SCOPE && parent->site == child->site;
    case RECORDING_SAMPLED:
        return parent->kind < RECORDING_SAMPLED;
    default:
        return child->kind == RECORDING_SPAN && parent->kind == RECORDING_ROOT;
    }
}

static void link_parents(struct recording_access *access, struct tree *tree)
{
    for (size_t at = 0; at < tree->count && access->status == RECORDING_OK; at++) {
        struct tally *tally = &tree->tallies[at];
        struct tally *parent = at ? find(access, tree, tally->node.parent) : NULL;

        tally->all_samples = tally->node.samples;
        if (!at)
            continue;
        if (!parent || parent >= tally || !may_be_parent(&parent->node, &tally->node)) {
            recording_fail(access, RECORDING_DAMAGED);
            return;
        }
        tally->parent = parent->node.index;
        if (tally->node.kind == RECORDING_SAMPLED)
            parent->all_samples += tally->node.samples;
    }
}

static void lend_samples(struct tree *tree, profile_string name)
{
    tree->lender[0] = tree->tallies[0];
    tree->lender_count = 1;
    tree->lender_name = name;
    for (size_t at = 1; at < tree->count && tree->lender_count <= MAX_BORROWED; at++) {
        const struct tally *tally = &tree->tallies[at];
        if (tally->node.kind == RECORDING_SAMPLED && !tally->parent && tally->node.samples)
            tree->lender[tree->lender_count++] = *tally;
    }
}

static void share_samples(struct recording_access *access, struct tree *tree, profile_string name)
{
    struct tally *root = &tree->tallies[0];

    if (root->all_samples) {
        if (root->all_samples >= root->node.ticks)
            lend_samples(tree, name);
    } else if (tree->lender_count && tree->lender_name == name) {
        root->all_samples = tree->lender[0].all_samples;
        if (!reserve(access, tree, tree->count + tree->lender_count))
            return;
        for (size_t at = 1; at < tree->lender_count; at++)
            tree->tallies[tree->count++] = tree->lender[at];
    }
}

/* Returns the thread's lifetime. */
static uint64_t divide_time(struct recording_access *access, struct tree *tree)
{
    uint64_t lifetime_ns = 0;

    for (size_t at = 0; at < tree->count; at++) {
        struct tally *tally = &tree->tallies[at], *parent = &tree->tallies[tally->parent];

        if (tally->node.kind != RECORDING_SAMPLED) {
            tally->self_ns = tally->whole_ns = recording_ns(tally->node.ticks, access->tick_ns);
            if (tally->node.kind != RECORDING_SPAN &&
                __builtin_add_overflow(lifetime_ns, tally->whole_ns, &lifetime_ns))
                recording_fail(access, RECORDING_DAMAGED);
        } else if (parent->all_samples) {
            double share = (double)parent->whole_ns * (double)tally->node.samples /
                           (double)parent->all_samples;
            tally->self_ns = share < (double)parent->self_ns ? (uint64_t)share : parent->self_ns;
            parent->self_ns -= tally->self_ns;
        }
    }
    return lifetime_ns;
}

/* A node stays empty if it was only entered during a pause, or by an earlier, folded thread. */
static void mark_wanted(struct tree *tree)
{
    for (size_t at = tree->count; at-- > 1;) {
        struct tally *tally = &tree->tallies[at];

        tally->wanted |= tally->self_ns || tally->node.calls;
        tree->tallies[tally->parent].wanted |= tally->wanted;
    }
}

static void add_node(struct recording_access *access, const struct tree *tree, struct tally *tally,
                     uint32_t thread)
{
    const struct recording_node *from = &tally->node;
    bool sampled = from->kind == RECORDING_SAMPLED;
    struct profile_node node = {
        .figures.self_ns = tally->self_ns,
        .figures.cpu_ns = PROFILE_UNKNOWN,
        .figures.calls = sampled ? PROFILE_UNKNOWN : from->calls,
        .parent = tally->parent ? tree->tallies[tally->parent].index : PROFILE_NO_PARENT,
        .thread = thread,
        .kind = from->kind == RECORDING_SCOPE ? PROFILE_SCOPE
                : sampled                     ? PROFILE_SAMPLED
                                              : PROFILE_DETAIL,
        .figures.estimated = sampled || tally->self_ns != tally->whole_ns,
    };

    if (node.figures.estimated)
        node.figures.variance[TIME_WALL] = PROFILE_UNKNOWN;
    node.site = recording_site(access, from->site);
    node.category = recording_text(access, from->category);
    node.caller = recording_text(access, from->caller);
    node.detail = recording_text(access, from->detail);
    tally->index = profile_add_node(access->profile, &node);
}

static void add_span(struct recording_access *access, const struct tally *tally)
{
    struct profile_span span = {access->process, recording_site(access, tally->node.site),
                                tally->node.calls, tally->whole_ns};
    profile_add_span(access->profile, &span);
}

static void read_thread(struct recording_access *access, struct tree *tree,
                        const struct recording_thread *from)
{
    struct profile_thread thread = {
        .process = access->process,
        .tid = RECORDING_LOAD(from->tid),
        .name = recording_name(access, from->name),
        .count = RECORDING_LOAD(from->count),
        .cpu_ns = PROFILE_UNKNOWN,
    };

    for (int kind = 0; kind < PROFILE_LOSS_KINDS; kind++)
        access->profile->processes[access->process].lost[kind] += RECORDING_LOAD(from->lost[kind]);
    if (!thread.count)
        return;
    take_snapshot(access, tree, from);
    link_parents(access, tree);
    if (access->status == RECORDING_OK && RECORDING_LOAD(from->sampled))
        share_samples(access, tree, thread.name);
    if (access->status != RECORDING_OK)
        return;
    thread.lifetime_ns = divide_time(access, tree);
    mark_wanted(tree);

    uint32_t index = profile_add_thread(access->profile, &thread);
    for (struct tally *tally = tree->tallies + 1; tally < tree->tallies + tree->count; tally++) {
        if (tally->wanted && tally->node.kind == RECORDING_SPAN)
            add_span(access, tally);
        else if (tally->wanted)
            add_node(access, tree, tally, index);
    }
}

void recording_read_threads(struct recording_access *access)
{
    struct tree tree = {0};
    const struct recording_thread *thread;
    recording_ref *refs = NULL;
    size_t count = 0, capacity = 0;

    for (recording_ref ref = RECORDING_LOAD(access->header->threads);
         ref && (thread = recording_visit(access, ref, sizeof *thread)); ref = thread->previous) {
        if (array_reserve(&refs, &capacity, count + 1, sizeof *refs))
            refs[count++] = ref;
        else
            recording_fail(access, RECORDING_NO_MEMORY);
    }
    while (count && (thread = recording_at(access, refs[--count], sizeof *thread)))
        read_thread(access, &tree, thread);
    array_free(refs, capacity, sizeof *refs);
    array_free(tree.tallies, tree.capacity, sizeof *tree.tallies);
}
