#include "cli/analysis/regroup.h"

#include "cli/analysis/known_names.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"

#include <stdlib.h>
#include <string.h>

#define SPLIT UINT32_MAX

struct context {
    profile_string category, caller;
};

/* What is kept of the old grouping while the new one takes its place. */
struct old_grouping {
    profile_string *site_categories;
    struct context *node_contexts;
    /* For each old category: 0 if no site had it, SPLIT, or one more than its new one. */
    uint32_t *successors;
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

/* The plugin records where the compiler ran from the filter's folder, and perf in full. */
static const char *folder_from_filter(const struct regrouping *regrouping, const char *folder)
{
    size_t length = regrouping->folder ? strlen(regrouping->folder) : 0;

    if (!length || strncmp(folder, regrouping->folder, length) != 0)
        return folder;
    return folder[length] == '/' ? folder + length + 1 : folder[length] ? folder : "";
}

/* Such as "(unsampled)": a name that the runtime or perf made up, which is its own category. */
static bool is_no_function(const struct profile *profile, const struct profile_site *site)
{
    return site->name == site->category && !site->file && *profile_text(profile, site->name) == '(';
}

static const char *ask_filter(struct regrouping *regrouping, const struct filter_function *function)
{
    const char *category = filter_apply(regrouping->filter, function).category;

    filter_mark_literals(regrouping->filter, function, false, regrouping->matched_names);
    regrouping->has_matched |= category != NULL;
    return category;
}

static profile_string choose_category(struct regrouping *regrouping, struct profile *profile,
                                      const struct profile_site *site)
{
    struct filter_function function = {
        .name = profile_text(profile, site->name),
        .symbol = text_or_null(profile, site->symbol),
        .file = text_or_null(profile, site->file),
        .folder = folder_from_filter(regrouping, profile_text(profile, site->folder)),
        .system = site->is_library == PROFILE_LIBRARY,
        .external = site->is_library == PROFILE_LIBRARY && !site->line,
    };

    if (is_no_function(profile, site))
        return site->category;

    const char *category = ask_filter(regrouping, &function);
    if (!category && site->is_library == PROFILE_MAYBE_LIBRARY) {
        function.external = true;
        category = ask_filter(regrouping, &function);
    }
    if (category)
        return profile_intern_text(profile, category);
    return site->kind == PROFILE_SITE_BLOCK ? site->category : 0;
}

static void regroup_sites(struct regrouping *regrouping, struct profile *profile,
                          struct old_grouping *old)
{
    for (size_t i = 0; i < profile->site_count; i++) {
        struct profile_site *site = &profile->sites[i];
        uint32_t *successor = &old->successors[site->category];

        old->site_categories[i] = site->category;
        site->category = choose_category(regrouping, profile, site);
        *successor = !*successor || *successor == site->category + 1 ? site->category + 1 : SPLIT;
    }
}

/* Enters the sampled code that was of an old category. */
static struct context enter_sampled(const struct old_grouping *old, struct context outer,
                                    profile_string category)
{
    uint32_t successor = category ? old->successors[category] : 0;

    return enter(outer, successor && successor != SPLIT ? successor - 1 : 0);
}

/* A barrier has the site of the function that waits in it, but not that function's category. */
static bool is_openmp(const struct profile *profile, profile_string category)
{
    return strcmp(profile_text(profile, category), PROFILE_OPENMP) == 0;
}

static void regroup_node(struct profile *profile, uint32_t index, struct old_grouping *old)
{
    struct profile_node *node = &profile->nodes[index];
    struct context was = {node->category, node->caller}, parent_was = {0}, now = {0};

    if (node->parent != PROFILE_NO_PARENT) {
        const struct profile_node *parent = &profile->nodes[node->parent];

        parent_was = old->node_contexts[node->parent];
        now = is_openmp(profile, parent->category)
                  ? (struct context){parent->caller, 0}
                  : (struct context){parent->category, parent->caller};
    }

    /* What the parent does not account for came from sampled code between the two. */
    bool other_caller = was.caller != enter(parent_was, was.category).caller;
    if (other_caller)
        now = enter_sampled(old, now, was.caller);
    if (!old->site_categories[node->site] && (other_caller || was.category != parent_was.category))
        now = enter_sampled(old, now, was.category);

    now = enter(now, profile->sites[node->site].category);
    if (is_openmp(profile, was.category))
        now = enter(now, was.category);
    old->node_contexts[index] = was;
    node->category = now.category;
    node->caller = now.caller;
}

void regrouping_apply(struct regrouping *regrouping, struct profile *profile)
{
    struct old_grouping old = {
        allocate(profile->site_count, sizeof *old.site_categories),
        allocate(profile->node_count, sizeof *old.node_contexts),
        allocate(profile_string_count(profile), sizeof *old.successors),
    };

    regroup_sites(regrouping, profile, &old);
    if (profile->failed)
        out_of_memory();
    for (uint32_t i = 0; i < profile->node_count; i++)
        regroup_node(profile, i, &old);
    free(old.site_categories);
    free(old.node_contexts);
    free(old.successors);
}

void regrouping_set(void *field, const char *path)
{
    struct regrouping *regrouping = field;
    struct filter_error error;

    if (regrouping->filter)
        message_exit("--categories may be given only once");
    regrouping->filter = filter_load(path, &error);
    if (!regrouping->filter)
        message_exit("%s", error.message);
    if (!filter_has_categories(regrouping->filter))
        message_exit("%s: --categories needs a filter with a 'category' rule", path);
    regrouping->folder = realpath(path, NULL);
    if (regrouping->folder)
        *strrchr(regrouping->folder, '/') = '\0';
    regrouping->matched_names = allocate(filter_pattern_count(regrouping->filter), sizeof(bool));
}

void regrouping_check(const struct regrouping *regrouping)
{
    size_t pattern_count = filter_pattern_count(regrouping->filter), count = 0;
    const char **names = allocate(pattern_count, sizeof *names);

    for (size_t i = 0; i < pattern_count; i++) {
        const char *name = filter_literal_name(regrouping->filter, i);

        if (name && !regrouping->matched_names[i] && !name_is_optional(name))
            names[count++] = name;
    }
    if (!regrouping->has_matched)
        message_warn("--categories: the filter matches no recorded function; 'ttrace report --by "
                     "function' lists their names and files");
    else if (count)
        message_warn("--categories: no recorded function matches %s",
                     name_list(names, count, " or "));
    free(names);
}

void regrouping_free(struct regrouping *regrouping)
{
    filter_free(regrouping->filter);
    free(regrouping->folder);
    free(regrouping->matched_names);
}
