#include "cli/analysis/overhead.h"

#include "cli/base/allocate.h"
#include "common/base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOLERATED_SHARE 0.02
#define TARGET_SHARE 0.01 /* so that the advice, once taken, is not followed by more */

static void add_calls(struct overhead *overhead, const struct tree *tree, uint32_t index,
                      double cost_ns)
{
    const struct profile_node *node = &tree->profile->nodes[index];
    const struct profile_site *site = tree_site(tree, index);
    struct costly_scope fresh = {.name = tree_name(tree, site->name),
                                 .symbol = tree_name_or(tree, site->symbol, NULL),
                                 .file = tree_name_or(tree, site->file, NULL),
                                 .category = tree_name_or(tree, node->category, NULL),
                                 .is_function = site->kind == PROFILE_SITE_TIMED};
    struct key key = {{fresh.name, fresh.file}, fresh.is_function};
    uint32_t at = KEY_SET_PUT(&overhead->keys, &key, overhead->scopes, &fresh);

    struct costly_scope *scope = &overhead->scopes[at];
    if (scope->category != fresh.category)
        scope->category = NULL;
    scope->calls = add_known(scope->calls, node->figures.calls);
    scope->cost_ns += cost_ns;
    overhead->cost_ns += cost_ns;
}

void overhead_add(struct overhead *overhead, const struct tree *tree)
{
    const struct profile *profile = tree->profile;

    for (uint32_t i = 0; i < profile->node_count; i++) {
        const struct profile_node *node = &profile->nodes[i];
        uint64_t cost_ps = profile->processes[profile->threads[node->thread].process].scope_cost_ps;

        if (cost_ps && node->figures.calls && node->figures.calls != PROFILE_UNKNOWN)
            add_calls(overhead, tree, i, (double)node->figures.calls * (double)cost_ps / 1000);
    }
}

void overhead_free(struct overhead *overhead)
{
    key_set_free(&overhead->keys);
    free(overhead->scopes);
    *overhead = (struct overhead){0};
}

static int dearest_first(const void *left, const void *right)
{
    const struct costly_scope *a = left, *b = right;

    return a->cost_ns != b->cost_ns ? ARRAY_COMPARE(b->cost_ns, a->cost_ns)
                                    : strcmp(a->name, b->name);
}

struct advice overhead_advise(const struct overhead *overhead, uint64_t traced_ns)
{
    double traced = (double)traced_ns, left = overhead->cost_ns;
    struct advice advice = {.cost_ns = left, .share = traced_ns ? left / traced : 0};
    size_t count = key_set_count(&overhead->keys);

    if (advice.share <= TOLERATED_SHARE)
        return advice;

    advice.scopes = allocate(count, sizeof *advice.scopes);
    memcpy(advice.scopes, overhead->scopes, count * sizeof *advice.scopes);
    qsort(advice.scopes, count, sizeof *advice.scopes, dearest_first);

    /* The cost that goes away leaves the traced time too, though surely not all of it. */
    while (advice.scope_count < count &&
           left > TARGET_SHARE * fmax(traced - (advice.cost_ns - left), traced / 10))
        left -= advice.scopes[advice.scope_count++].cost_ns;
    return advice;
}

void advice_free(struct advice *advice)
{
    free(advice->scopes);
}
