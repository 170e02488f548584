/* A parent comes before its children, so one pass in each direction takes the place of recursion.
 */
#include "common/profile/call_order.h"

#include "common/base/array.h"

bool call_order(const struct profile *profile, uint32_t *order, uint32_t *sizes)
{
    uint32_t *next_child = NULL, next_root = 0;
    size_t room = 0;

    if (!array_reserve(&next_child, &room, profile->node_count, sizeof *next_child))
        return false;
    for (size_t node = 0; node < profile->node_count; node++)
        sizes[node] = 1;
    for (size_t node = profile->node_count; node--;)
        if (profile->nodes[node].parent != PROFILE_NO_PARENT)
            sizes[profile->nodes[node].parent] += sizes[node];
    for (uint32_t node = 0; node < profile->node_count; node++) {
        uint32_t parent = profile->nodes[node].parent;
        uint32_t *next = parent == PROFILE_NO_PARENT ? &next_root : &next_child[parent];

        order[*next] = node;
        next_child[node] = *next + 1;
        *next += sizes[node];
    }
    array_free(next_child, room, sizeof *next_child);
    return true;
}
