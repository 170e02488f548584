#include "cli/input/perf/stretch_list.h"

#include "cli/base/allocate.h"
#include "common/base/record_set.h"
#include "common/profile/figures.h"

enum { FEWEST_INTERVALS = 256, SHORTEST_INTERVAL_BITS = 22 };

struct interval_of_node {
    struct {
        uint64_t interval, node;
    } key;
    size_t index; /* of its stretch, plus 1 */
};

size_t stretch_list_add(struct stretch_list *list, struct sampled_stretch stretch)
{
    if (!array_reserve(&list->items, &list->room, list->count + 1, sizeof stretch))
        out_of_memory();
    list->items[list->count] = stretch;
    return list->count++;
}

void stretch_join(struct sampled_stretch *stretch, const struct sampled_stretch *other)
{
    stretch->start_ns = smaller_of(stretch->start_ns, other->start_ns);
    stretch->end_ns = larger_of(stretch->end_ns, other->end_ns);
    stretch->weight += other->weight;
    stretch->samples += other->samples;
}

static void join_within(struct stretch_list *list, int interval_bits)
{
    struct record_set intervals = RECORD_SET(struct interval_of_node);
    size_t kept = 0;

    for (size_t index = 0; index < list->count; index++) {
        struct sampled_stretch stretch = list->items[index];
        uint64_t key[] = {stretch.end_ns >> interval_bits, stretch.node};
        struct interval_of_node *interval = allocated(record_set_get(&intervals, key));

        if (interval->index) {
            stretch_join(&list->items[interval->index - 1], &stretch);
        } else {
            list->items[kept] = stretch;
            interval->index = ++kept;
        }
    }
    list->count = kept;
    record_set_free(&intervals);
}

void stretch_list_shorten(struct stretch_list *list, size_t most)
{
    uint64_t start_ns = UINT64_MAX, end_ns = 0;

    for (size_t index = 0; index < list->count; index++) {
        start_ns = smaller_of(start_ns, list->items[index].start_ns);
        end_ns = larger_of(end_ns, list->items[index].end_ns);
    }
    for (int bits = SHORTEST_INTERVAL_BITS;
         list->count > most && (end_ns - start_ns) >> bits >= FEWEST_INTERVALS; bits++)
        join_within(list, bits);
}

void stretch_list_free(struct stretch_list *list)
{
    array_free(list->items, list->room, sizeof *list->items);
}
