#include "cli/analysis/regroup.h"

#include "cli/base/allocate.h"

#include <stdlib.h>
#include <string.h>

#define SPLIT UINT32_MAX

struct context {
    profile_string category, caller;
};

/* What is kept of the old grouping while the new one takes its place. */
struct regrouping {
    profile_string *site_categories;
    struct context *node_contexts;
    /* For each old category: 0 if no site had it, SPLIT, or one more than its new one. */
    uint32_t *successors;
    bool matched; /* the filter gave a site a category */
};

static struct context enter(struct context outer, profile_string category)
{
    return !category || category == outer.category ? outer
                                                   : (struct context){category, outer.category};
}

static const char *text_or_null(const struct profile *profile, profile_string string)
{
    return string ? profile_text(profile, string) : NULL;
}

static profile_string choose_category(struct profile *profile, const struct profile_site *site,
                                      const struct filter *filter, bool *matched)
{
    struct filter_function function = {.name = profile_text(profile, site->name),
                                       .symbol = text_or_null(profile, site->symbol),
                                       .file = text_or_null(profile, site->file)};
    const char *category = filter_apply(filter, &function).category;

    *matched |= category != NULL;
    if (category)
        return profile_intern(profile, category, strlen(category));
    return site->kind == PROFILE_SITE_BLOCK ? site->category : 0;
}

static void regroup_sites(struct profile *profile, const struct filter *filter,
                          struct regrouping *old)
{
    for (size_t i = 0; i < profile->site_count; i++) {
        struct profile_site *site = &profile->sites[i];
        uint32_t *successor = &old->successors[site->category];

        old->site_categories[i] = site->category;
        site->category = choose_category(profile, site, filter, &old->matched);
        *successor = !*successor || *successor == site->category + 1 ? site->category + 1 : SPLIT;
    }
}

/* Enters the sampled code that was of an old category. */
static struct context enter_sampled(const struct regrouping *old, struct context outer,
                                    profile_string category)
{
    uint32_t successor = category ? old->successors[category] : 0;

    return enter(outer, successor && successor != SPLIT ? successor - 1 : 0);
}

static void regroup_node(struct profile *profile, uint32_t index, struct regrouping *old)
{
    struct profile_node *node = &profile->nodes[index];
    struct context was = {node->category, node->caller}, parent_was = {0}, now = {0};

    if (node->parent != PROFILE_NO_PARENT) {
        const struct profile_node *parent = &profile->nodes[node->parent];

        parent_was = old->node_contexts[node->parent];
        now = (struct context){parent->category, parent->caller};
    }

    /* What the parent does not account for came from sampled code between the two. */
    bool other_caller = was.caller != enter(parent_was, was.category).caller;
    if (other_caller)
        now = enter_sampled(old, now, was.caller);
    if (!old->site_categories[node->site] && (other_caller || was.category != parent_was.category))
        now = enter_sampled(old, now, was.category);

    now = enter(now, profile->sites[node->site].category);
    old->node_contexts[index] = was;
    node->category = now.category;
    node->caller = now.caller;
}

bool regroup(struct profile *profile, const struct filter *filter)
{
    struct regrouping old = {
        allocate(profile->site_count, sizeof *old.site_categories),
        allocate(profile->node_count, sizeof *old.node_contexts),
        allocate(profile_string_count(profile), sizeof *old.successors),
        false,
    };

    regroup_sites(profile, filter, &old);
    if (profile->failed)
        out_of_memory();
    for (uint32_t i = 0; i < profile->node_count; i++)
        regroup_node(profile, i, &old);
    free(old.site_categories);
    free(old.node_contexts);
    free(old.successors);
    return old.matched;
}
