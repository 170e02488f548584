#include "runtime/threads/fold.h"

#include "common/base/array.h"
#include "runtime/base/text.h"
#include "runtime/profiler/history.h"
#include "runtime/profiler/tree.h"

#include <string.h>

enum { MAX_NAMES = 256, MOST_UNUSED_NODES = 32 };

struct pair {
    struct recording_node *from;
    recording_ref to;
    bool used;
};

static struct folds {
    struct profiler *sums[MAX_NAMES + 1];
    size_t count;
    struct pair *pairs; /* by the index of the node that is folded */
    size_t pair_capacity;
} folds;

static struct profiler *sum_for(const char *name)
{
    for (size_t at = 0; at < folds.count; at++)
        if (at == MAX_NAMES || !memcmp(folds.sums[at]->thread->name, name, RECORDING_NAME_SIZE))
            return folds.sums[at];

    struct profiler *sum = records_has_room() ? arena_take(&profiler_arena, sizeof *sum) : NULL;
    if (!sum || !tree_plant(sum))
        return NULL;
    if (folds.count == MAX_NAMES)
        text_fill(sum->thread->name, RECORDING_NAME_SIZE, "(other threads)");
    else
        memcpy(sum->thread->name, name, RECORDING_NAME_SIZE);
    sum->thread->ended = true;
    sum->thread->start = UINT64_MAX;
    return folds.sums[folds.count++] = sum;
}

static struct pair *parent_of(const struct pair *pair)
{
    return &folds.pairs[records_node(pair->from->parent)->index];
}

/* Finds each used node's counterpart. Returns the number of nodes, or 0. */
static size_t pair_nodes(const struct profiler *profiler, struct profiler *sum)
{
    struct recording_node *node = records_at(profiler->thread->nodes);
    size_t count = (size_t)node->index + 1;

    if (!array_reserve(&folds.pairs, &folds.pair_capacity, count, sizeof *folds.pairs))
        return 0;
    memset(folds.pairs, 0, count * sizeof *folds.pairs);
    for (; node->index; node = records_at(node->previous)) {
        struct pair *pair = &folds.pairs[node->index];

        pair->from = node;
        pair->used |= node->ticks || node->calls || node->samples;
        parent_of(pair)->used |= pair->used;
    }
    folds.pairs[0] = (struct pair){node, sum->root, true};
    for (struct pair *pair = folds.pairs + 1; pair < folds.pairs + count; pair++)
        if (pair->used &&
            !(pair->to = tree_child_locked(sum, parent_of(pair)->to, pair->from->kind,
                                           pair->from->key, pair->from->context, TREE_FOLD)))
            return 0;
    return count;
}

static void move(uint64_t *to, uint64_t *from)
{
    *to += __atomic_exchange_n(from, 0, __ATOMIC_RELEASE);
}

static recording_ref counterpart(recording_ref node)
{
    return folds.pairs[records_node(node)->index].to;
}

/* Returns how many nodes had anything. */
static size_t move_nodes(size_t count)
{
    size_t used = 0;

    for (const struct pair *pair = folds.pairs; pair < folds.pairs + count; pair++) {
        struct recording_node *to = records_node(pair->to);

        if (!pair->used)
            continue;
        move(&to->ticks, &pair->from->ticks);
        move(&to->calls, &pair->from->calls);
        move(&to->samples, &pair->from->samples);
        to->squares += pair->from->squares;
        pair->from->squares = 0;
        used++;
    }
    return used;
}

static void move_thread(struct recording_thread *to, struct recording_thread *from)
{
    to->start = smaller_of(to->start, from->start);
    to->visited_at = to->last = larger_of(to->last, from->last);
    to->sampled |= from->sampled;
    move(&to->cpu, &from->cpu);
    move(&to->unseen, &from->unseen);
    move(&to->unseen_cpu, &from->unseen_cpu);
    move(&to->count, &from->count);
    from->waiting = 0;
}

bool fold_thread(struct profiler *profiler)
{
    struct profiler *sum = sum_for(profiler->thread->name);
    size_t count = sum ? pair_nodes(profiler, sum) : 0;

    ASSERT(profiler->changing);
    if (!count)
        return false;
    __atomic_add_fetch(&records.header->folds, 1, __ATOMIC_SEQ_CST);
    history_move(profiler, sum, counterpart);

    /* The next thread is likely to want the same nodes; but not those of this one's details. */
    size_t used = move_nodes(count);
    move_thread(sum->thread, profiler->thread);
    if (count > 2 * used + MOST_UNUSED_NODES)
        tree_cut_back(profiler);
    return true;
}

void fold_forget_all(void)
{
    folds = (struct folds){0};
}
