#include "cli/analysis/known_names.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/text.h"
#include "common/base/array.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SUGGESTIONS = 3, COMPARED_BYTES = 80, SHOWN_BYTES = 200 };

static void add_name(struct known_names *known_names, const char *name, unsigned roles)
{
    struct key key = {.names = {name}};
    uint32_t index =
        KEY_SET_PUT(&known_names->names, &key, known_names->roles, &(unsigned char){0});

    known_names->roles[index] |= roles;
}

bool name_is_optional(const char *name)
{
    static const char *const allocators[] = {"lib:malloc",        "lib:calloc",
                                             "lib:realloc",       "lib:free",
                                             "lib:aligned_alloc", "lib:posix_memalign"};

    for (size_t i = 0; i < ARRAY_COUNT(allocators); i++) {
        if (strcmp(name, allocators[i]) == 0)
            return true;
    }
    return false;
}

unsigned char *roles_of_sites(const struct profile *profile)
{
    static const unsigned char of_kind[PROFILE_SITE_MARK + 1] = {
        [PROFILE_SITE_TIMED] = ROLE_TIMED,
        [PROFILE_SITE_SAMPLED] = ROLE_SAMPLED,
        [PROFILE_SITE_BLOCK] = ROLE_TIMED,
        [PROFILE_SITE_SPAN] = ROLE_SPAN,
    };
    unsigned char *roles = allocate(profile->site_count, sizeof *roles);

    for (size_t i = 0; i < profile->site_count; i++)
        roles[i] = of_kind[profile->sites[i].kind];
    for (size_t i = 0; i < profile->node_count; i++) {
        if (profile->processes[profile->threads[profile->nodes[i].thread].process].source ==
            PROFILE_FROM_PERF)
            roles[profile->nodes[i].site] |= ROLE_TIMED;
    }
    return roles;
}

bool *category_strings(const struct profile *profile)
{
    bool *is_category = allocate(profile_string_count(profile), sizeof *is_category);

    for (size_t i = 0; i < profile->site_count; i++)
        is_category[profile->sites[i].category] = true;
    for (size_t i = 0; i < profile->node_count; i++)
        is_category[profile->nodes[i].caller] = true;
    /* The empty one, NAME_NONE, counts only if it has nodes of its own. */
    is_category[0] = false;
    for (size_t i = 0; i < profile->node_count; i++)
        is_category[profile->nodes[i].category] = true;
    return is_category;
}

/* Sites count even if they took no time: that is a result, and no mistake in the name. */
void known_names_add(struct known_names *known_names, const struct tree *tree)
{
    const struct profile *profile = tree->profile;
    unsigned char *roles = roles_of_sites(profile);
    bool *is_category = category_strings(profile);

    for (size_t i = 0; i < profile->site_count; i++)
        add_name(known_names, tree_name(tree, profile->sites[i].name), roles[i]);
    for (profile_string string = 0; string < profile_string_count(profile); string++) {
        if (is_category[string])
            add_name(known_names, tree_name(tree, string), ROLE_CATEGORY);
    }
    free(is_category);
    free(roles);
}

void known_names_free(struct known_names *known_names)
{
    key_set_free(&known_names->names);
    free(known_names->roles);
    known_names->roles = NULL;
}

static unsigned known_names_roles(const struct known_names *known_names, const char *name)
{
    uint32_t index = key_set_find(&known_names->names, &(struct key){.names = {name}});

    return index == KEY_ABSENT ? 0 : known_names->roles[index];
}

/* The fewest edits that turn the start of `typed` into `name`, or with `within` into a part of it,
 * as when its namespace or its template arguments were left off. Letter case is no edit. */
static size_t edit_distance(const char *typed, const char *name, bool within)
{
    size_t length = strnlen(typed, COMPARED_BYTES), edits[COMPARED_BYTES + 1], best = length;

    for (size_t i = 0; i <= length; i++)
        edits[i] = i;
    for (; *name; name++) {
        size_t diagonal = edits[0];

        edits[0] += !within;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)typed[i - 1]) != tolower((unsigned char)*name));

            diagonal = edits[i];
            edits[i] = MIN(replaced, MIN(edits[i], edits[i - 1]) + 1);
        }
        best = MIN(best, edits[length]);
    }
    return within ? best : edits[length];
}

struct candidate {
    const char *name;
    size_t distance;
};

static int nearest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return a->distance != b->distance ? ARRAY_COMPARE(a->distance, b->distance)
                                      : strcmp(a->name, b->name);
}

/* A slip in a whole name ranks with a long name that holds what was typed. */
static size_t distance(const char *typed, const char *name)
{
    size_t whole = edit_distance(typed, name, false);

    return 2 * edit_distance(typed, name, true) + MIN(whole, 3);
}

/* The end of a message: the names with one of `roles` that are most like `typed`. */
static const char *nearest(const struct known_names *known_names, const char *typed, unsigned roles)
{
    struct candidate *candidates = allocate(key_set_count(&known_names->names), sizeof *candidates);
    size_t count = 0;

    for (size_t i = 0; i < key_set_count(&known_names->names); i++) {
        const char *name = key_set_at(&known_names->names, i)->names[0];

        if (known_names->roles[i] & roles)
            candidates[count++] = (struct candidate){name, distance(typed, name)};
    }
    qsort(candidates, count, sizeof *candidates, nearest_first);
    count = MIN(count, SUGGESTIONS);

    const char *text = !count ? "" : count == 1 ? "; the nearest is " : "; the nearest are ";
    for (size_t i = 0; i < count; i++)
        text =
            name_printf("%s%s'%.*s%s'", text, text_list_separator(i, count, " and "), SHOWN_BYTES,
                        candidates[i].name, strlen(candidates[i].name) > SHOWN_BYTES ? "..." : "");
    free(candidates);
    return text;
}

void known_names_refuse(const struct known_names *known_names, const char *place, const char *name,
                        unsigned roles)
{
    unsigned actual = known_names_roles(known_names, name);
    const char *wanted = roles & ROLE_CATEGORY ? "category or function" : "timed scope";

    if (actual)
        message_exit("%s: '%s' is a %s, not a %s%s", place, name,
                     actual & ROLE_CATEGORY  ? "category"
                     : actual & ROLE_SAMPLED ? "sampled function"
                                             : "span",
                     wanted, nearest(known_names, name, roles));
    message_exit("%s: no %s is named '%s'%s", place, wanted, name,
                 nearest(known_names, name, roles));
}
