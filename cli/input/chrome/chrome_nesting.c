#include "cli/input/chrome/chrome_nesting.h"

#include "cli/base/allocate.h"
#include "cli/input/base/input_limits.h"
#include "common/base/array.h"

enum {
    ROUNDING_NS = 1000,
    /* After so many a slice is cut off, or a staircase of them would take quadratic time. */
    MOST_SPLITS = 64,
};

/* The part of a slice that fits in its parent. */
struct piece {
    const struct chrome_slice *slice;
    int64_t start_ns, end_ns;
    uint64_t self_ns;
    uint32_t node, splits;
};

struct path {
    struct path_key {
        uint32_t parent, site;
        profile_string detail;
    } key;
    uint32_t node;
};

struct nesting {
    struct profile *profile;
    uint32_t thread;
    bool with_events;
    struct record_set paths;
    struct piece *open;
    size_t depth, room;
    int64_t now_ns;
};

static void add_node(struct nesting *nesting, const struct path_key *key)
{
    struct profile *profile = nesting->profile;
    struct profile_node node = {
        .figures.cpu_ns = PROFILE_UNKNOWN,
        .parent = key->parent,
        .thread = nesting->thread,
        .site = key->site,
        .category = profile->sites[key->site].category,
        .detail = key->detail,
    };
    if (key->parent != PROFILE_NO_PARENT) {
        const struct profile_node *parent = &profile->nodes[key->parent];
        if (!node.category)
            node.category = parent->category;
        node.caller = node.category == parent->category ? parent->caller : parent->category;
    }
    profile_add_node(profile, &node);
    if (profile->failed)
        out_of_memory();
}

static uint32_t node_of(struct nesting *nesting, uint32_t parent, const struct chrome_slice *slice)
{
    struct profile *profile = nesting->profile;
    struct profile_site site = {
        .name = slice->name, .category = slice->category, .kind = PROFILE_SITE_BLOCK};
    struct path_key key = {parent, profile_add_site(profile, &site), slice->detail};
    if (profile->failed)
        out_of_memory();

    /* Direct recursion is folded, as the runtime does it. */
    if (parent != PROFILE_NO_PARENT && profile->nodes[parent].site == key.site &&
        profile->nodes[parent].detail == key.detail)
        return parent;

    struct path *path = allocated(
        record_set_put(&nesting->paths, &(struct path){key, (uint32_t)profile->node_count}));
    if (path->node == profile->node_count)
        add_node(nesting, &key);
    return path->node;
}

static void pass_time(struct nesting *nesting, int64_t until_ns)
{
    if (nesting->depth)
        nesting->open[nesting->depth - 1].self_ns += (uint64_t)(until_ns - nesting->now_ns);
    nesting->now_ns = until_ns;
}

static void open_piece(struct nesting *nesting, const struct chrome_slice *slice, uint32_t splits)
{
    if (!array_reserve(&nesting->open, &nesting->room, nesting->depth + 1, sizeof *nesting->open))
        out_of_memory();

    struct piece piece = {slice, nesting->now_ns, slice->end_ns, 0, PROFILE_NO_PARENT, splits};
    if (nesting->depth) {
        const struct piece *parent = &nesting->open[nesting->depth - 1];
        piece.node = parent->node;
        if (parent->end_ns < piece.end_ns)
            piece.end_ns = parent->end_ns;
    }
    piece.node = node_of(nesting, piece.node, slice);
    nesting->open[nesting->depth++] = piece;

    struct profile *profile = nesting->profile;
    profile->nodes[piece.node].figures.calls += splits == 0;
    profile->processes[profile->threads[nesting->thread].process].overlaps += splits == 1;
}

static void close_piece(struct nesting *nesting, const struct piece *piece)
{
    struct profile *profile = nesting->profile;
    struct profile_node *node = &profile->nodes[piece->node];
    const struct profile_thread *thread = &profile->threads[nesting->thread];

    node->figures.self_ns += piece->self_ns;
    if (nesting->with_events)
        profile_add_event(profile, &(struct profile_event){.start_ns = (uint64_t)piece->start_ns,
                                                           .end_ns = (uint64_t)nesting->now_ns,
                                                           .self_ns = piece->self_ns,
                                                           .process = thread->process,
                                                           .tid = thread->tid,
                                                           .site = node->site,
                                                           .category = node->category,
                                                           .detail = node->detail,
                                                           .is_part = piece->splits > 0});
}

/* Closes the innermost piece and those that end with it, at their end or at `latest_ns`. The slices
 * that have longer to go are opened again. */
static void close_innermost(struct nesting *nesting, int64_t latest_ns)
{
    size_t top = nesting->depth;
    int64_t end_ns = nesting->open[top - 1].end_ns;

    pass_time(nesting, end_ns < latest_ns ? end_ns : latest_ns);
    while (nesting->depth && nesting->open[nesting->depth - 1].end_ns == end_ns)
        nesting->depth--;
    for (size_t at = nesting->depth; at < top; at++) {
        struct piece piece = nesting->open[at];
        close_piece(nesting, &piece);
        if (piece.slice->end_ns - end_ns > ROUNDING_NS && piece.splits < MOST_SPLITS)
            open_piece(nesting, piece.slice, piece.splits + 1);
    }
}

/* Whether the piece is over when the slice starts, but for a rounding error. */
static bool precedes(const struct piece *piece, const struct chrome_slice *slice)
{
    if (piece->end_ns <= slice->start_ns)
        return true;
    return piece->end_ns - slice->start_ns <= ROUNDING_NS &&
           slice->end_ns - piece->end_ns > ROUNDING_NS;
}

bool chrome_nest(struct profile *profile, uint32_t thread, const struct chrome_slice *slices,
                 size_t count, bool with_events)
{
    struct nesting nesting = {profile, thread, with_events, RECORD_SET(struct path), NULL, 0, 0, 0};

    for (size_t index = 0; index < count && profile->node_count <= LIMIT_ROWS; index++) {
        const struct chrome_slice *slice = &slices[index];
        while (nesting.depth && precedes(&nesting.open[nesting.depth - 1], slice))
            close_innermost(&nesting, slice->start_ns);
        pass_time(&nesting, slice->start_ns);
        open_piece(&nesting, slice, 0);
    }
    while (nesting.depth && profile->node_count <= LIMIT_ROWS)
        close_innermost(&nesting, INT64_MAX);

    record_set_free(&nesting.paths);
    array_free(nesting.open, nesting.room, sizeof *nesting.open);
    return profile->node_count <= LIMIT_ROWS;
}
