#include "runtime/profiler/origin.h"

#include "runtime/base/pool.h"
#include "runtime/profiler/tree.h"
#include "runtime/recording/names.h"

enum {
    EMPTY_PATH = 1,
    MOST_STEPS = 1 << 20,
    STEPS_AT_ONCE = 64,
    /* Past either of these, a new chain of tasks keeps only its first hop and its last. */
    MOST_CHAINS = 1 << 12,
    MOST_HOPS = 64,
    ENTRIES_PER_NODE = 4,
    SPARE_ENTRIES = 1 << 12,
};

/* In the table of a thread's nodes, the context under which a path's own node is found. */
#define ANY_CONTEXT UINT32_MAX

_Static_assert(MOST_STEPS + POOL_FIRST_ID <= 1 << ORIGIN_BITS, "an origin must fit");

/* A path is a node's key and context, after another path. An origin is a word after a path. */
struct step {
    uint32_t before, key, context;
    uint32_t is_origin;
};

static struct pool steps;
static struct table *tasks; /* from an origin and a site to the task's path */
static uint32_t chain_count;

static const struct step *step_of(uint32_t id)
{
    return (const void *)pool_item(&steps, id)->bytes;
}

static uint32_t add_step(struct step step)
{
    if (!step.before)
        return 0;
    return steps.count < MOST_STEPS ? pool_add(&steps, &step, sizeof step)
                                    : pool_find(&steps, &step, sizeof step);
}

struct origin origin_of(uint32_t number)
{
    const struct step *step = pool_has(&steps, number) ? step_of(number) : NULL;

    if (!step || !step->is_origin)
        return (struct origin){0};
    return (struct origin){TREE_PATH_KEY | step->before, step->key, step->context};
}

/* A thread's table of origins has each node's path too, under a word that no origin has. */
static uint32_t known_path(const struct profiler *profiler, recording_ref node)
{
    return node == profiler->root
               ? EMPTY_PATH
               : table_get(&profiler->origins, tree_key(node, TTRACE_SITE_NEW_THREAD), 0);
}

/* Numbers the paths of the outermost few of a node and its callers that have none yet. */
static bool add_paths(struct profiler *profiler, recording_ref node)
{
    recording_ref batch[STEPS_AT_ONCE];
    size_t count = 0;
    uint32_t path;
    struct hold hold;

    for (; !(path = known_path(profiler, node)); node = records_node(node)->parent)
        batch[count++ % STEPS_AT_ONCE] = node;
    if (!profiler_lock(profiler, &hold))
        return false;
    for (size_t left = smaller_of(count, STEPS_AT_ONCE); path && left; left--) {
        node = batch[--count % STEPS_AT_ONCE];
        path =
            add_step((struct step){path, records_node(node)->key, records_node(node)->context, 0});
        if (path && !table_set(&profiler->origins, &profiler_arena,
                               tree_key(node, TTRACE_SITE_NEW_THREAD), 0, path))
            path = 0;
    }
    profiler_unlock(profiler, &hold);
    return path;
}

__attribute__((noinline)) static uint32_t add_origin(struct profiler *profiler, recording_ref node,
                                                     uint32_t site, uint32_t context)
{
    struct hold hold;

    while (steps.count < MOST_STEPS && !known_path(profiler, node) && add_paths(profiler, node))
        ;
    if (!known_path(profiler, node) || !profiler_lock(profiler, &hold))
        return 0;

    uint32_t origin = add_step((struct step){known_path(profiler, node), site, context, 1});
    if (origin)
        table_set(&profiler->origins, &profiler_arena, tree_key(node, site), context, origin);
    profiler_unlock(profiler, &hold);
    return origin;
}

uint32_t origin_here(struct profiler *profiler)
{
    recording_ref node = profiler_top(profiler)->node;
    uint32_t site = names_site_in_word(profiler->word->site), context = profiler->word->context;

    if (site == TTRACE_SITE_NEW_THREAD)
        site = TTRACE_SITE_IDLE;

    uint32_t origin = table_get(&profiler->origins, tree_key(node, site), context);
    if (!origin && !(origin = add_origin(profiler, node, site, context)))
        records_count_loss(PROFILE_LOST_PATHS, 1);
    return origin;
}

/* A *hop* is a task's scope, with the scopes between it and the task before. It is known by the
 * path that it ends. */
static bool ends_hop(uint32_t path)
{
    return path == EMPTY_PATH || step_of(path)->key & TREE_TASK_KEY;
}

static uint32_t hop_before(uint32_t path)
{
    do
        path = step_of(path)->before;
    while (!ends_hop(path));
    return path;
}

static bool is_same_hop(const struct step *left, const struct step *right)
{
    for (; left->key == right->key; left = step_of(left->before), right = step_of(right->before))
        if (ends_hop(left->before) || ends_hop(right->before))
            return ends_hop(left->before) && ends_hop(right->before);
    return false;
}

/* The path with a hop's innermost steps after it. */
static uint32_t append_hop(uint32_t path, const struct step *last)
{
    static struct step batch[STEPS_AT_ONCE];
    size_t count = 0;

    for (batch[count++] = *last; !ends_hop(last->before) && count < STEPS_AT_ONCE;)
        batch[count++] = *(last = step_of(last->before));
    while (count--) {
        batch[count].before = path;
        path = add_step(batch[count]);
    }
    return path;
}

/* Tasks may hand on to tasks for ever. So where a hop comes again, the path loses the earlier one:
 * it still has every scope that the work came through, and the right caller. */
static uint32_t task_path(const struct step *task)
{
    uint32_t hops[MOST_HOPS + 1]; /* the latest first */
    size_t count = 0, repeat = SIZE_MAX;

    for (uint32_t path = ends_hop(task->before) ? task->before : hop_before(task->before);
         path != EMPTY_PATH; path = hop_before(path)) {
        hops[count] = path;
        if (is_same_hop(step_of(path), task) && hop_before(path) != EMPTY_PATH)
            repeat = count;
        if (++count > MOST_HOPS)
            break;
    }
    if (count > 1 && (count == MOST_HOPS || chain_count >= MOST_CHAINS)) {
        records_count_loss(PROFILE_LOST_PATHS, 1);
        return append_hop(hops[count - 1], task);
    }
    chain_count += count > 1;
    if (repeat == SIZE_MAX)
        return add_step(*task);

    uint32_t path = hop_before(hops[repeat]);
    while (repeat--)
        path = append_hop(path, step_of(hops[repeat]));
    return append_hop(path, task);
}

__attribute__((noinline)) static uint32_t add_task(uint32_t origin, uint32_t site)
{
    uint32_t path = 0;
    struct hold hold;

    if (!origin_of(origin).scope || !names_is_site(site))
        return site;
    if (steps.count < MOST_STEPS && (!tasks || tasks->count < MOST_STEPS) && lock_enter(&hold)) {
        const struct step *from = step_of(origin);
        uint32_t context = tree_inner_context(site, from->context);

        path = task_path(&(struct step){from->before, TREE_TASK_KEY | site, context, 0});
        if (path)
            table_set(&tasks, &lasting_arena, tree_key(origin, site), 0, path);
        lock_leave(&hold);
    }
    if (!path)
        records_count_loss(PROFILE_LOST_PATHS, 1);
    return path ? TREE_PATH_KEY | path : site;
}

uint32_t origin_task_site(uint32_t number, uint32_t site)
{
    uint32_t path = number ? table_get(&tasks, tree_key(number, site), 0) : 0;
    return path ? TREE_PATH_KEY | path : add_task(number, site);
}

static recording_ref known_node(const struct profiler *profiler, uint32_t path)
{
    return path == EMPTY_PATH
               ? profiler->root
               : table_get(&profiler->nodes, tree_key(profiler->root, TREE_PATH_KEY | path),
                           ANY_CONTEXT);
}

/* Makes the nodes of the outermost few steps of a path that have none yet. */
static bool add_nodes(struct profiler *profiler, uint32_t path)
{
    uint32_t batch[STEPS_AT_ONCE];
    size_t count = 0;
    recording_ref node;

    for (; !(node = known_node(profiler, path)); path = step_of(path)->before)
        batch[count++ % STEPS_AT_ONCE] = path;
    for (size_t left = smaller_of(count, STEPS_AT_ONCE); left; left--) {
        path = batch[--count % STEPS_AT_ONCE];
        node = tree_child(profiler, node, RECORDING_SCOPE, step_of(path)->key,
                          step_of(path)->context, TREE_PATH);
        if (node)
            tree_add_shortcut(profiler, profiler->root, TREE_PATH_KEY | path, ANY_CONTEXT, node);
        if (!known_node(profiler, path))
            return false;
    }
    return true;
}

/* Any task may run inside any other, so there is no room for a shortcut between each two. */
static bool has_room_for_shortcut(const struct profiler *profiler)
{
    /* Both are NULL once a signal handler has forked, in the child. */
    const struct recording_thread *thread = __atomic_load_n(&profiler->thread, __ATOMIC_RELAXED);
    const struct table *table = __atomic_load_n(&profiler->nodes, __ATOMIC_RELAXED);

    return thread && table &&
           table->count < ENTRIES_PER_NODE * records_node(thread->nodes)->index + SPARE_ENTRIES;
}

recording_ref origin_node(struct profiler *profiler, recording_ref parent, uint32_t site,
                          uint32_t context)
{
    uint32_t path = site & ~TREE_PATH_KEY;
    recording_ref node = table_get(&profiler->nodes, tree_key(parent, site), context);

    if (node || (path != EMPTY_PATH && (!pool_has(&steps, path) || step_of(path)->is_origin)))
        return node;
    while (!(node = known_node(profiler, path)) && tree_has_room(TREE_PATH) &&
           add_nodes(profiler, path))
        ;
    if (node) {
        if (has_room_for_shortcut(profiler))
            tree_add_shortcut(profiler, parent, site, context, node);
        return node;
    }
    records_count_loss(PROFILE_LOST_PATHS, 1);
    return tree_child(profiler, profiler->root, RECORDING_SCOPE, step_of(path)->key,
                      step_of(path)->context, TREE_SITE);
}
