#include "runtime/profiler/tree.h"

#include "runtime/base/clock.h"
#include "runtime/base/message.h"
#include "runtime/recording/names.h"

static uint32_t node_count;

bool tree_has_room(enum tree_need need)
{
    return __atomic_load_n(&node_count, __ATOMIC_RELAXED) < need;
}

static struct recording_node *take_node(struct profiler *profiler)
{
    struct recording_node *node = records_node(profiler->spare_nodes);

    if (!profiler->spare_nodes)
        return profiler_take(profiler, sizeof *node);
    profiler->spare_nodes = node->previous;
    return node;
}

/* Only callers that are no recursion are linked, so there are no more of them than of sites. */
static void note_recursion(struct recording_node *node)
{
    const struct recording_node *parent = records_node(node->parent);

    if (!(node->key & TREE_TASK_KEY))
        node->outer = parent->has_no_latency ? parent->outer : node->parent;

    recording_ref same = node->outer;
    while (same && records_node(same)->key != node->key)
        same = records_node(same)->outer;
    node->has_no_latency = same || node->key & TREE_OPENMP_KEY;
}

static recording_ref make_node(struct profiler *profiler, recording_ref parent,
                               enum recording_node_kind kind, uint32_t key, uint32_t context)
{
    struct recording_thread *thread = profiler->thread;
    struct recording_node copy = {
        .parent = parent,
        .previous = thread->nodes,
        .index = records_node(thread->nodes)->index + 1,
        .kind = kind,
        .key = key,
        .context = context,
    };
    bool ok = table_reserve(&profiler->nodes, &profiler_arena);

    if (kind == RECORDING_DETAIL) {
        copy.site = records_node(parent)->site;
        copy.detail = names_detail_record(key - TREE_DETAIL_KEY, &ok);
    } else if (kind == RECORDING_WAIT) {
        copy.detail = names_detail_record(key - TREE_WAIT_KEY, &ok);
    } else {
        copy.site = names_site_record(tree_site_of(key), &ok);
    }
    if (kind == RECORDING_SCOPE)
        note_recursion(&copy);
    copy.category = names_category_record((uint16_t)context, &ok);
    copy.caller = names_category_record(context >> 16, &ok);

    struct recording_node *node = ok ? take_node(profiler) : NULL;
    if (!node)
        return 0;
    *node = copy;
    records_publish(&thread->nodes, node);
    table_set(&profiler->nodes, &profiler_arena, tree_key(parent, key), context, records_ref(node));
    __atomic_store_n(&node_count, node_count + 1, __ATOMIC_RELAXED);
    if (node_count == TREE_PATH)
        message_cap(PROFILE_LOST_PATHS,
                    "the call tree is full; new paths keep their self time but not their callers");
    return records_ref(node);
}

static recording_ref find(const struct profiler *profiler, recording_ref parent, uint32_t key,
                          uint32_t context)
{
    return table_get(&profiler->nodes, tree_key(parent, key), context);
}

recording_ref tree_child_locked(struct profiler *profiler, recording_ref parent,
                                enum recording_node_kind kind, uint32_t key, uint32_t context,
                                enum tree_need need)
{
    recording_ref node = find(profiler, parent, key, context);

    ASSERT_LOCKED();
    return node || !tree_has_room(need) ? node : make_node(profiler, parent, kind, key, context);
}

recording_ref tree_child(struct profiler *profiler, recording_ref parent,
                         enum recording_node_kind kind, uint32_t key, uint32_t context,
                         enum tree_need need)
{
    recording_ref node = find(profiler, parent, key, context);
    struct hold hold;

    if (node || !tree_has_room(need) || !records_has_room() || !profiler_lock(profiler, &hold))
        return node;
    node = tree_child_locked(profiler, parent, kind, key, context, need);
    clock_calibrate();
    profiler_unlock(profiler, &hold);
    return node;
}

void tree_add_shortcut(struct profiler *profiler, recording_ref parent, uint32_t key,
                       uint32_t context, recording_ref node)
{
    struct hold hold;

    if (!find(profiler, parent, key, context) && tree_has_room(TREE_PATH) &&
        profiler_lock(profiler, &hold)) {
        table_set(&profiler->nodes, &profiler_arena, tree_key(parent, key), context, node);
        profiler_unlock(profiler, &hold);
    }
}

uint32_t tree_inner_context(uint32_t site, uint32_t context)
{
    uint32_t category = names_category_of(tree_site_of(site));

    if (category)
        context = ttrace_context_enter(context, category);
    if (site & TREE_OPENMP_KEY && (category = names_openmp_category()))
        context = ttrace_context_enter(context, category);
    return context;
}

recording_ref tree_scope_node(struct profiler *profiler, recording_ref parent, uint32_t site,
                              uint32_t context)
{
    recording_ref node = find(profiler, parent, site, context);
    if (node || !names_is_site(site & ~TREE_OPENMP_KEY))
        return node;

    const struct recording_node *outer = records_at(parent);
    uint32_t inner = tree_inner_context(site, context);

    node = outer->key == site && outer->context == inner
               ? parent
               : tree_child(profiler, parent, RECORDING_SCOPE, site, inner, TREE_PATH);
    if (node) {
        tree_add_shortcut(profiler, parent, site, context, node);
        return node;
    }
    node = tree_child(profiler, profiler->root, RECORDING_SCOPE, site, inner, TREE_SITE);
    if (node && parent != profiler->root)
        profiler_count_loss(profiler, PROFILE_LOST_PATHS);
    return node;
}

bool tree_plant(struct profiler *profiler)
{
    struct recording_thread *thread;
    struct recording_node *root;

    table_clear(&profiler->nodes);
    table_clear(&profiler->origins);
    if (!table_reserve(&profiler->nodes, &profiler_arena) ||
        !(thread = profiler_take(profiler, sizeof *thread)) ||
        !(root = profiler_take(profiler, sizeof *root)))
        return false;
    root->kind = RECORDING_ROOT;
    profiler->root = thread->nodes = records_ref(root);
    profiler->thread = thread;
    thread->previous = records.header->threads;
    records_publish(&records.header->threads, thread);
    return true;
}

void tree_cut_back(struct profiler *profiler)
{
    recording_ref newest = profiler->thread->nodes;
    struct recording_node *oldest = records_node(newest);

    ASSERT_LOCKED();
    if (!oldest->index)
        return;
    __atomic_store_n(&profiler->thread->nodes, profiler->root, __ATOMIC_RELEASE);
    __atomic_store_n(&node_count, node_count - oldest->index, __ATOMIC_RELAXED);
    while (oldest->index > 1)
        oldest = records_node(oldest->previous);
    oldest->previous = profiler->spare_nodes;
    profiler->spare_nodes = newest;
    table_clear(&profiler->nodes);
    table_clear(&profiler->origins);
}

/* Whatever is at that place, it is such a node only if the table leads back to it. */
bool tree_has_scope(const struct profiler *profiler, recording_ref ref)
{
    const struct recording_node *node = records_node(ref);

    return ref == profiler->root ||
           (ref && records_contain(ref, sizeof *node) && node->kind <= RECORDING_DETAIL &&
            node->parent && find(profiler, node->parent, node->key, node->context) == ref);
}

void tree_forget_all(void)
{
    node_count = 0;
}
