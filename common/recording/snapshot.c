#include "common/recording/snapshot.h"

#include "common/base/array.h"

enum {
    THREAD_TRIES = 4,
    WHOLE_TRIES = 3,
    LONGEST_UNVISITED_NS = 100000000, /* after that, the sampler is taken to be gone */
};

static void copy_nodes(struct snapshot *snapshot, struct recording_access *access,
                       struct snapshot_thread *copy)
{
    recording_ref ref = copy->thread.nodes;
    struct recording_node node = {0};

    if (!RECORDING_GET(access, node, ref, &node) ||
        snapshot->tally_count + node.index >=
            access->size / offsetof(struct recording_node, squares))
        recording_fail(access, RECORDING_DAMAGED);

    size_t count = (size_t)node.index + 1;
    if (!recording_reserve(access, &snapshot->tallies, &snapshot->tally_capacity,
                           copy->root + count, sizeof *snapshot->tallies))
        return;
    copy->tally_end = (uint32_t)(copy->root + count);
    for (; count-- > 0; ref = node.previous) {
        if (!RECORDING_GET(access, node, ref, &node) || node.index != count ||
            (node.kind == RECORDING_ROOT) != (count == 0)) {
            recording_fail(access, RECORDING_DAMAGED);
            return;
        }
        snapshot->tallies[copy->root + count] = (struct tally){.node = node, .ref = ref};
    }
}

/* NULL for a node that is newer than the copy. */
static struct tally *find(struct snapshot *snapshot, struct recording_access *access,
                          const struct snapshot_thread *copy, recording_ref ref)
{
    const struct recording_node *node =
        recording_at(access, ref, offsetof(struct recording_node, kind));
    size_t at = node ? (size_t)copy->root + RECORDING_LOAD(node->index) : SIZE_MAX;

    return at < copy->tally_end && snapshot->tallies[at].ref == ref ? &snapshot->tallies[at] : NULL;
}

/* The state is read after the nodes, so that no scope is counted both as open and as ended. */
static void add_open_scopes(struct snapshot *snapshot, struct recording_access *access,
                            struct snapshot_thread *copy, const struct recording_thread *now)
{
    uint64_t end = copy->end = now->ended ? now->last : larger_of(now->last, access->now);
    uint64_t idle = end - recording_innermost_end(access, now, end);
    struct recording_frame frame;

    end -= idle;
    for (recording_ref ref = (recording_ref)now->state; RECORDING_GET(access, frame, ref, &frame);
         ref = frame.below) {
        struct tally *tally = find(snapshot, access, copy, frame.self_node);

        if (tally)
            tally->node.ticks += recording_elapsed(frame.start + frame.children, end);
        end = smaller_of(end, frame.start) + idle;
        idle = 0;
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
    case RECORDING_WAIT:
        return parent->kind <= RECORDING_SAMPLED;
    default:
        return child->kind == RECORDING_SPAN && parent->kind == RECORDING_ROOT;
    }
}

static void link_tallies(struct snapshot *snapshot, struct recording_access *access,
                         const struct snapshot_thread *copy)
{
    for (uint32_t at = copy->root; at < copy->tally_end && access->status == RECORDING_OK; at++) {
        struct tally *tally = &snapshot->tallies[at], *parent = tally;

        if (at > copy->root && (!(parent = find(snapshot, access, copy, tally->node.parent)) ||
                                parent >= tally || !may_be_parent(&parent->node, &tally->node))) {
            recording_fail(access, RECORDING_DAMAGED);
            return;
        }
        tally->parent = (uint32_t)(parent - snapshot->tallies);
        tally->place = tally->node.kind == RECORDING_WAIT ? tally->parent : at;
        tally->holder = tally_is_holder(tally) ? at : parent->holder;
        if (tally->node.kind == RECORDING_SPAN)
            tally->node.samples = 0;

        /* Rounding may have left the sum just below 0, and a damaged one may be anything. */
        double most = (double)tally->node.samples * (double)tally->node.samples;
        if (!(tally->node.squares > 0 && tally->node.squares <= most))
            tally->node.squares = tally->node.squares > most ? most : 0;
    }
}

static void add_stretch(struct snapshot *snapshot, struct recording_access *access,
                        struct snapshot_thread *copy, struct recording_stretch stretch)
{
    const struct tally *tally = find(snapshot, access, copy, stretch.node);

    if (tally && stretch.start < stretch.end &&
        recording_reserve(access, &snapshot->stretches, &snapshot->stretch_capacity,
                          copy->stretch_end + 1, sizeof stretch)) {
        stretch.node = (uint32_t)(tally - snapshot->tallies);
        snapshot->stretches[copy->stretch_end++] = stretch;
    }
}

/* The time since the sampler's last visit. A thread that was blocked is visited rarely. */
static void add_unvisited_time(struct snapshot *snapshot, struct recording_access *access,
                               struct snapshot_thread *copy)
{
    struct recording_thread *thread = &copy->thread;
    uint64_t slack =
        (uint64_t)(((unsigned __int128)LONGEST_UNVISITED_NS << 32) / access->header.tick_ns);
    struct tally *waiting = thread->waiting ? find(snapshot, access, copy, thread->waiting) : NULL;
    uint64_t known =
        waiting ? larger_of(thread->visited_at, access->header.heartbeat) : thread->visited_at;
    uint64_t unseen = recording_elapsed(known, copy->end) > slack ? copy->end - known : 0;
    uint64_t unvisited = recording_elapsed(thread->visited_at, copy->end);
    uint64_t visited = recording_elapsed(thread->start, thread->visited_at);
    double cpu_share = thread->cpu < visited ? (double)thread->cpu / (double)visited : 1;

    if (waiting) {
        uint64_t ticks = recording_elapsed(unseen, unvisited);

        waiting->node.samples += ticks;
        add_stretch(snapshot, access, copy,
                    (struct recording_stretch){thread->visited_at, thread->visited_at + ticks,
                                               ticks, thread->waiting, 1});
        unvisited = unseen;
    }
    thread->cpu += (uint64_t)((double)(unvisited >> 1) * cpu_share) << 1;
    thread->unseen += unseen;
    thread->unseen_cpu += (uint64_t)((double)(unseen >> 1) * cpu_share) << 1;
}

static void copy_history(struct snapshot *snapshot, struct recording_access *access,
                         struct snapshot_thread *copy)
{
    const struct recording_chunk *chunk;
    struct recording_stretch stretch;
    size_t count;

    for (recording_ref ref = copy->thread.history;
         (chunk = recording_chunk(access, ref, RECORDING_KIND(stretch), &count));
         ref = RECORDING_LOAD(chunk->previous)) {
        while (count--) {
            RECORDING_FROM_CHUNK(access, stretch, chunk, count, &stretch);
            add_stretch(snapshot, access, copy, stretch);
        }
    }
}

/* Returns whether it held still. A long scope that ends meanwhile is in neither the nodes nor the
 * frames. A record that is being reused may hold anything: that is no damage, and it is left out.
 */
static bool try_thread(struct snapshot *snapshot, struct recording_access *access,
                       recording_ref ref, struct snapshot_thread *copy, bool with_history)
{
    uint64_t visited = access->visited;
    struct recording_thread now = {0};

    *copy = (struct snapshot_thread){.root = (uint32_t)snapshot->tally_count,
                                     .first_stretch = snapshot->stretch_count,
                                     .stretch_end = snapshot->stretch_count};
    if (!RECORDING_GET(access, thread, ref, &copy->thread) || !copy->thread.count)
        return true;
    copy_nodes(snapshot, access, copy);
    RECORDING_GET(access, thread, ref, &now);
    add_open_scopes(snapshot, access, copy, &now);
    link_tallies(snapshot, access, copy);
    if (access->header.has_sampler && access->status == RECORDING_OK) {
        add_unvisited_time(snapshot, access, copy);
        if (with_history)
            copy_history(snapshot, access, copy);
    }

    enum recording_status status = access->status;
    access->status = RECORDING_OK;
    access->visited = smaller_of(access->visited, visited + access->size);
    RECORDING_GET(access, thread, ref, &now);

    bool is_reused = now.changes != copy->thread.changes || now.changes % 2;
    if (is_reused && status == RECORDING_DAMAGED)
        copy->thread.count = 0;
    else
        recording_fail(access, status);
    return !is_reused && now.long_ends == copy->thread.long_ends;
}

static void add_thread(struct snapshot *snapshot, struct recording_access *access,
                       recording_ref ref)
{
    if (!recording_reserve(access, &snapshot->threads, &snapshot->thread_capacity,
                           snapshot->thread_count + 1, sizeof *snapshot->threads))
        return;

    struct snapshot_thread *copy = &snapshot->threads[snapshot->thread_count];
    uint64_t visited = access->visited;
    bool held_still = false;

    for (int tries = 0; tries < THREAD_TRIES && !held_still && access->status == RECORDING_OK;
         tries++) {
        access->visited = visited;
        held_still = try_thread(snapshot, access, ref, copy, true);
    }
    if (!held_still && !copy->thread.count && access->status == RECORDING_OK) {
        access->visited = visited;
        try_thread(snapshot, access, ref, copy, false);
    }
    if (access->status != RECORDING_OK)
        return;
    snapshot->thread_count++;
    if (!copy->thread.count)
        return;
    snapshot->tally_count = copy->tally_end;
    snapshot->stretch_count = copy->stretch_end;
    copy->name = recording_name(access, copy->thread.name);
    for (const struct tally *tally = snapshot->tallies + copy->root;
         tally < snapshot->tallies + copy->tally_end; tally++) {
        snapshot->tallies[tally->holder].weight += (double)tally->node.samples;
        snapshot->tallies[tally->holder].squares += tally->node.squares;
    }
}

static void add_threads(struct snapshot *snapshot, struct recording_access *access)
{
    struct recording_thread thread;
    recording_ref *refs = NULL;
    size_t count = 0, capacity = 0;

    snapshot->thread_count = snapshot->tally_count = snapshot->stretch_count = 0;
    for (recording_ref ref = RECORDING_LOAD(access->live_header->threads);
         RECORDING_GET(access, thread, ref, &thread) &&
         recording_reserve(access, &refs, &capacity, count + 1, sizeof *refs);
         ref = thread.previous)
        refs[count++] = ref;
    while (count)
        add_thread(snapshot, access, refs[--count]);
    array_free(refs, capacity, sizeof *refs);
}

static uint32_t folds_so_far(const struct recording_access *access)
{
    return access->header.header_size >= offsetof(struct recording_header, outside_gap_count)
               ? RECORDING_LOAD(access->live_header->folds)
               : 0;
}

/* A thread that is folded meanwhile may be counted twice, or not at all. */
void snapshot_take(struct snapshot *snapshot, struct recording_access *access)
{
    uint64_t visited = access->visited;

    for (int tries = 0; tries < WHOLE_TRIES; tries++) {
        uint32_t folds = folds_so_far(access);

        access->visited = visited;
        add_threads(snapshot, access);
        if (folds == folds_so_far(access))
            break;
    }
}

void snapshot_free(struct snapshot *snapshot)
{
    array_free(snapshot->threads, snapshot->thread_capacity, sizeof *snapshot->threads);
    array_free(snapshot->tallies, snapshot->tally_capacity, sizeof *snapshot->tallies);
    array_free(snapshot->stretches, snapshot->stretch_capacity, sizeof *snapshot->stretches);
}
