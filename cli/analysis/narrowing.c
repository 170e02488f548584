#include "cli/analysis/narrowing.h"

#include "cli/analysis/regroup.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"

#include <stdlib.h>

static void add_ignored(void *field, const char *value)
{
    struct narrowing *narrowing = field;

    narrowing->ignored =
        allocate_next(narrowing->ignored, narrowing->ignored_count, sizeof *narrowing->ignored);
    narrowing->ignored[narrowing->ignored_count++] = name_intern(value);
}

static void set_under(void *field, const char *value)
{
    const char **under = field;

    if (*under)
        message_exit("--under may be given only once");
    *under = name_intern(value);
}

static void set_since(void *field, const char *value)
{
    const char **since = field;

    if (*since)
        message_exit("--since may be given only once");
    *since = value;
}

static void set_categories(void *field, const char *value)
{
    struct filter **filter = field;
    struct filter_error error;

    if (*filter)
        message_exit("--categories may be given only once");
    *filter = filter_load(value, &error);
    if (!*filter)
        message_exit("%s", error.message);
    if (!filter_has_categories(*filter))
        message_exit("%s: --categories needs a filter with a 'category' rule", value);
}

static const struct command_option options[] = {
    {"ignore", 0, "NAME", "leave out that category's or function's self time;\nmay be repeated",
     add_ignored, 0},
    {"under", 0, "NAME", "keep only the time inside that timed scope", set_under,
     offsetof(struct narrowing, under)},
    {"categories", 0, "FILTER", "regroup the functions by that filter's categories", set_categories,
     offsetof(struct narrowing, categories)},
    {"since", 0, "TRACE", "keep what came after that earlier trace of the\nsame process", set_since,
     offsetof(struct narrowing, since)},
    {0},
};

struct option_group narrowing_options(struct narrowing *narrowing)
{
    return (struct option_group){options, narrowing, "Narrowing"};
}

static void keep_under(struct tree *tree, const char *name)
{
    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        const struct profile_node *node = &tree->profile->nodes[i];
        bool inside =
            node->parent != PROFILE_NO_PARENT && tree->subtrees[node->parent].state != TREE_OUTSIDE;

        if (!inside &&
            (node->kind != PROFILE_SCOPE || tree_name(tree, tree_site(tree, i)->name) != name))
            tree_leave_out(tree, i, TREE_OUTSIDE);
    }
}

static void ignore(struct tree *tree, const char *name)
{
    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        if (tree->subtrees[i].state == TREE_KEPT &&
            (tree_name(tree, tree->profile->nodes[i].category) == name ||
             tree_name(tree, tree_site(tree, i)->name) == name))
            tree_leave_out(tree, i, TREE_IGNORED);
    }
}

struct tree narrowing_apply(struct narrowing *narrowing, struct profile *profile)
{
    if (narrowing->categories)
        narrowing->categories_matched |= regroup(profile, narrowing->categories);

    struct tree tree = tree_of(profile);
    tree.is_window = narrowing->since;
    known_names_add(&narrowing->known_names, &tree);
    if (narrowing->under)
        keep_under(&tree, narrowing->under);
    for (size_t i = 0; i < narrowing->ignored_count; i++)
        ignore(&tree, narrowing->ignored[i]);
    tree_sum(&tree);
    return tree;
}

struct visit {
    struct narrowing *narrowing;
    tree_visitor *visitor;
    void *context;
};

static void visit_profile(void *context, struct profile *profile, const struct input_origin *origin)
{
    const struct visit *visit = context;
    struct tree tree = narrowing_apply(visit->narrowing, profile);

    tree.run = origin->run;
    visit->visitor(visit->context, &tree);
    tree_free(&tree);
}

size_t narrowing_visit(struct narrowing *narrowing, struct operands traces, tree_visitor *visitor,
                       void *context)
{
    struct input_request request = {.paths = traces.values,
                                    .path_count = traces.count,
                                    .since = narrowing->since,
                                    .purpose = narrowing->purpose};

    return input_visit(&request, visit_profile, &(struct visit){narrowing, visitor, context});
}

void narrowing_check(const struct narrowing *narrowing)
{
    if (narrowing->under)
        known_names_require(&narrowing->known_names, "--under", narrowing->under, ROLE_TIMED);
    for (size_t i = 0; i < narrowing->ignored_count; i++)
        known_names_require(&narrowing->known_names, "--ignore", narrowing->ignored[i], ROLE_ANY);
    if (narrowing->categories && !narrowing->categories_matched)
        message_warn("--categories: the filter matches no recorded function; 'ttrace report --by "
                     "function' lists their names and files");
}

void narrowing_free(struct narrowing *narrowing)
{
    free(narrowing->ignored);
    filter_free(narrowing->categories);
    known_names_free(&narrowing->known_names);
    *narrowing = (struct narrowing){0};
}
