#include "plugin/plan/linkage.h"

#include "common/base/array.h"
#include "common/base/hash_index.h"
#include "plugin/heap.h"

/* A function that a chain reaches, and whether it took a guess at a pointer to get there. */
struct link {
    const void *function;
    bool guessed;
};

struct search {
    const void *start;
    struct link *links;
    size_t count, room;
    struct hash_index index;
};

static void reach(struct search *search, struct link link)
{
    struct hash_search same =
        hash_index_search(&search->index, hash_bytes(&link.function, sizeof link.function));

    for (uint32_t at; search->links && hash_index_next(&search->index, &same, &at);)
        if (search->links[at].function == link.function &&
            search->links[at].guessed <= link.guessed)
            return;
    if (!array_reserve(&search->links, &search->room, search->count + 1, sizeof link) ||
        !hash_index_add(&search->index, same.hash, (uint32_t)search->count))
        out_of_memory();
    search->links[search->count++] = link;
}

/* Returns whether one of the jumps settles it. A guess counts only if it leads back to the start.
 */
static bool follow(struct search *search, struct jumps jumps, bool guessed)
{
    for (const struct jump *jump = jumps.items; jump != jumps.items + jumps.count; jump++) {
        if (jump->target == search->start || (!jump->target && !guessed))
            return true;
        if (jump->target)
            reach(search, (struct link){jump->target, guessed || jump->kind == JUMP_TO_CANDIDATE});
    }
    return false;
}

bool linkage_may_loop(const void *function, struct jumps jumps, jump_lister *list, void *state)
{
    struct search search = {.start = function};
    bool loops = follow(&search, jumps, false);

    for (size_t i = 0; i < search.count && !loops; i++)
        loops = follow(&search, list(search.links[i].function, state), search.links[i].guessed);
    array_free(search.links, search.room, sizeof *search.links);
    hash_index_free(&search.index);
    return loops;
}

struct plan_function linkage_of_function(const struct linkage_facts *facts)
{
    bool closed =
        facts->site != PLAN_NONE && facts->has_only_planned_callers && !facts->may_be_jumped_to;

    return (struct plan_function){facts->site, facts->category, closed,
                                  closed && facts->is_called_only_from_own_category};
}

struct plan_callee linkage_of_callee(const struct plan_function *function)
{
    return (struct plan_callee){.category = function->category,
                                .closed = function->closed,
                                .trusts_context = function->trusts_context};
}
