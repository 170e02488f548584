/* When each node of a call tree was sampled, in a list whose length has a bound. */
#ifndef TTRACE_STRETCH_LIST_H
#define TTRACE_STRETCH_LIST_H

#include <stddef.h>
#include <stdint.h>

/* Samples of one node. Their weight is the sum of their periods. */
struct sampled_stretch {
    uint64_t start_ns, end_ns, weight;
    uint32_t samples, node;
};

/* All zeros is empty. */
struct stretch_list {
    struct sampled_stretch *items;
    size_t count, room;
};

/* Returns its index. */
size_t stretch_list_add(struct stretch_list *list, struct sampled_stretch stretch);

/* Adds to a stretch the samples of another, and widens it to cover them. */
void stretch_join(struct sampled_stretch *stretch, const struct sampled_stretch *other);

/* Joins the stretches that one node has in one interval, with intervals just long enough that at
 * most `most` are left. But it keeps a few hundred intervals, however many stretches that takes. */
void stretch_list_shorten(struct stretch_list *list, size_t most);

void stretch_list_free(struct stretch_list *list);

#endif
