#include "fold.h"

#include "common/base/array.h"
#include "text.h"
#include "tree.h"

#include <string.h>

enum { MAX_NAMES = 256 };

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

    struct profiler *sum = store_has_room() ? arena_take(&profiler_arena, sizeof *sum) : NULL;
    if (!sum || !profiler_make_record(sum))
        return NULL;
    if (folds.count == MAX_NAMES)
        text_fill(sum->thread->name, RECORDING_NAME_SIZE, "(other threads)");
    else
        memcpy(sum->thread->name, name, RECORDING_NAME_SIZE);
    sum->thread->ended = true;
    return folds.sums[folds.count++] = sum;
}

static struct pair *parent_of(const struct pair *pair)
{
    return &folds.pairs[((struct recording_node *)store_at(pair->from->parent))->index];
}

/* Finds each used node's counterpart. Returns the number of nodes, or 0. */
static size_t pair_nodes(const struct profiler *profiler, struct profiler *sum)
{
    struct recording_node *node = store_at(profiler->thread->nodes);
    size_t count = (size_t)node->index + 1;

    if (!array_reserve(&folds.pairs, &folds.pair_capacity, count, sizeof *folds.pairs))
        return 0;
    memset(folds.pairs, 0, count * sizeof *folds.pairs);
    for (; node->index; node = store_at(node->previous)) {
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

bool fold_thread(struct profiler *profiler)
{
    struct recording_thread *thread = profiler->thread;
    struct profiler *sum = sum_for(thread->name);
    size_t count = sum ? pair_nodes(profiler, sum) : 0;
    if (!count)
        return false;

    const struct recording_frame *frame = store_at(profiler->root_frame);
    thread->state = 0;
    if (thread->last > frame->start + frame->children)
        folds.pairs[0].from->ticks += thread->last - frame->start - frame->children;
    sum->thread->count++;
    for (const struct pair *pair = folds.pairs; pair < folds.pairs + count; pair++) {
        struct recording_node *to = store_at(pair->to);

        if (pair->used) {
            move(&to->ticks, &pair->from->ticks);
            move(&to->calls, &pair->from->calls);
            move(&to->samples, &pair->from->samples);
        }
    }
    __atomic_store_n(&thread->count, 0, __ATOMIC_RELEASE);
    return true;
}

void fold_forget_all(void)
{
    folds = (struct folds){0};
}
