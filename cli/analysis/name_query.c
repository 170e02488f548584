#include "cli/analysis/name_query.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "common/filter/filter.h"

#include <stdlib.h>

/* A category or a site that the query matches at all. */
struct candidate {
    const char *name;
    unsigned role;
    enum filter_likeness likeness;
    bool *is_matched;
};

struct candidates {
    struct candidate *items;
    size_t count;
    enum filter_likeness best;
};

static void consider(struct candidates *candidates, const struct name_query *query,
                     struct candidate candidate, const char *symbol)
{
    candidate.role &= query->roles;
    if (candidate.role)
        candidate.likeness = filter_compare_name(query->text, candidate.name, symbol);
    if (candidate.likeness == FILTER_UNLIKE)
        return;
    candidates->items = allocate_next(candidates->items, candidates->count, sizeof candidate);
    candidates->items[candidates->count++] = candidate;
    if (candidate.likeness > candidates->best)
        candidates->best = candidate.likeness;
}

static void accept_candidate(struct name_query *query, const struct candidate *candidate)
{
    *candidate->is_matched = true;
    *(candidate->likeness == FILTER_SAME ? &query->exact_roles : &query->alike_roles) |=
        candidate->role;
    key_set_add(candidate->role == ROLE_CATEGORY ? &query->categories : &query->sites,
                &(struct key){.names = {candidate->name}});
}

struct name_match name_query_match(struct name_query *query, const struct tree *tree)
{
    const struct profile *profile = tree->profile;
    struct name_match match = {allocate(profile_string_count(profile), sizeof(bool)),
                               allocate(profile->site_count, sizeof(bool))};
    unsigned char *roles = roles_of_sites(profile);
    bool *is_category = category_strings(profile);
    struct candidates candidates = {0};

    for (profile_string i = 0; i < profile_string_count(profile); i++) {
        if (is_category[i])
            consider(&candidates, query,
                     (struct candidate){tree_name(tree, i), ROLE_CATEGORY, FILTER_UNLIKE,
                                        &match.categories[i]},
                     NULL);
    }
    for (size_t i = 0; i < profile->site_count; i++) {
        const struct profile_site *site = &profile->sites[i];

        consider(&candidates, query,
                 (struct candidate){tree_name(tree, site->name), roles[i], FILTER_UNLIKE,
                                    &match.sites[i]},
                 site->symbol ? profile_text(profile, site->symbol) : NULL);
    }
    for (size_t i = 0; i < candidates.count; i++) {
        if (candidates.items[i].likeness == candidates.best)
            accept_candidate(query, &candidates.items[i]);
    }
    free(candidates.items);
    free(is_category);
    free(roles);
    return match;
}

void name_match_free(struct name_match *match)
{
    free(match->categories);
    free(match->sites);
}

unsigned name_query_check(const struct name_query *query, const struct known_names *known_names,
                          const char *place)
{
    if (!query->exact_roles && !query->alike_roles)
        known_names_refuse(known_names, place, query->text, query->roles);
    if (query->exact_roles && query->alike_roles)
        message_warn("%s: some traces have the very name '%s'; in the others, it stands for the "
                     "names that it matches as a pattern",
                     place, query->text);
    return query->exact_roles ? query->exact_roles : query->alike_roles;
}

void name_query_free(struct name_query *query)
{
    key_set_free(&query->categories);
    key_set_free(&query->sites);
}
