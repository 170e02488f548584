#include "cli/analysis/narrowing.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "common/base/array.h"

#include <stdlib.h>
#include <string.h>

static void add_ignored(void *field, const char *value)
{
    struct narrowing *narrowing = field;

    narrowing->ignored =
        allocate_next(narrowing->ignored, narrowing->ignored_count, sizeof *narrowing->ignored);
    narrowing->ignored[narrowing->ignored_count++] =
        (struct name_query){.text = name_intern(value), .roles = ROLE_ANY};
}

static void add_thread(void *field, const char *value)
{
    struct narrowing *narrowing = field;

    narrowing->threads =
        allocate_next(narrowing->threads, narrowing->thread_count, sizeof *narrowing->threads);
    narrowing->threads[narrowing->thread_count++].text = value;
}

static void set_under(void *field, const char *value)
{
    struct name_query *under = field;

    if (under->text)
        message_exit("--under may be given only once");
    *under = (struct name_query){.text = name_intern(value), .roles = ROLE_TIMED};
}

static void set_since(void *field, const char *value)
{
    const char **since = field;

    if (*since)
        message_exit("--since may be given only once");
    *since = value;
}

static void set_from(void *field, const char *value)
{
    struct window *window = field;

    if (window->has_from)
        message_exit("--from may be given only once");
    window->from_ns = option_parse_time("--from", value);
    window->has_from = true;
    if (!window->from_ns && strchr(value, '-'))
        message_exit("--from %s is the end of the run", value);
}

static void set_until(void *field, const char *value)
{
    struct window *window = field;

    if (window->has_until)
        message_exit("--until may be given only once");
    window->until_ns = option_parse_time("--until", value);
    window->has_until = window->until_ns || !strchr(value, '-'); /* -0s is the end */
}

static const struct command_option options[] = {
    {"time", 0, "KIND",
     "wall, cpu or wait (default: wall, but a table leads\nwith cpu if over a quarter is waiting)",
     time_choice_set, offsetof(struct narrowing, time)},
    {"thread", 0, "NAME", "keep only the threads of that name or id;\nmay be repeated", add_thread,
     0},
    {"ignore", 0, "NAME", "leave out that category's or function's self time;\nmay be repeated",
     add_ignored, 0},
    {"under", 0, "NAME", "keep only the time inside that timed scope", set_under,
     offsetof(struct narrowing, under)},
    {"categories", 0, "FILTER", "regroup the functions by that filter's categories", regrouping_set,
     offsetof(struct narrowing, categories)},
    {"from", 0, "TIME",
     "keep what came after that time of the run, such as\n1.5s; -10s counts back from the end",
     set_from, offsetof(struct narrowing, window)},
    {"until", 0, "TIME", "keep what came before that time", set_until,
     offsetof(struct narrowing, window)},
    {"since", 0, "TRACE", "keep what came after that earlier trace of the\nsame process", set_since,
     offsetof(struct narrowing, since)},
    {0},
};

struct option_group narrowing_options(struct narrowing *narrowing)
{
    return (struct option_group){options, narrowing, "Narrowing"};
}

void narrowing_set_view(struct narrowing *narrowing, enum view_by by)
{
    narrowing->time = time_choice_for_view(narrowing->time, by);
    narrowing->is_by_interval = by == VIEW_INTERVAL;
}

bool narrowing_needs_times(const struct narrowing *narrowing)
{
    return narrowing->with_time_map || narrowing->is_by_interval ||
           window_is_set(&narrowing->window);
}

static void keep_threads(struct tree *tree, const struct narrowing *narrowing)
{
    bool *chosen = allocate(tree->profile->thread_count, sizeof *chosen);

    for (size_t i = 0; i < narrowing->thread_count; i++)
        thread_query_match(&narrowing->threads[i], tree, chosen);
    for (size_t i = 0; i < tree->profile->thread_count; i++)
        tree->threads[i].is_left_out = !chosen[i];
    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        if (!chosen[tree->profile->nodes[i].thread])
            tree_leave_out(tree, i, TREE_OUTSIDE);
    }
    free(chosen);
}

static void keep_under(struct tree *tree, struct name_query *query)
{
    struct name_match match = name_query_match(query, tree);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        const struct profile_node *node = &tree->profile->nodes[i];
        bool inside =
            node->parent != PROFILE_NO_PARENT && tree->subtrees[node->parent].state != TREE_OUTSIDE;

        if (!inside && (node->kind != PROFILE_SCOPE || !match.sites[node->site]))
            tree_leave_out(tree, i, TREE_OUTSIDE);
    }
    name_match_free(&match);
}

static void ignore(struct tree *tree, struct name_query *query)
{
    struct name_match match = name_query_match(query, tree);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        const struct profile_node *node = &tree->profile->nodes[i];

        if (tree->subtrees[i].state == TREE_KEPT &&
            (match.categories[node->category] || match.sites[node->site]))
            tree_leave_out(tree, i, TREE_IGNORED);
    }
    name_match_free(&match);
}

struct tree narrowing_apply(struct narrowing *narrowing, struct profile *profile,
                            const struct input_origin *origin)
{
    if (narrowing->categories.filter)
        regrouping_apply(&narrowing->categories, profile);

    struct tree tree = tree_of(profile);
    tree.run = origin->run;
    tree.time_map = origin->time_map;
    tree.shown = origin->shown;
    tree.is_by_interval = narrowing->is_by_interval;
    tree.is_cut = origin->time_map && window_is_set(&narrowing->window);
    tree.is_window = narrowing->since || tree.is_cut;
    known_names_add(&narrowing->known_names, &tree);
    if (narrowing->thread_count)
        keep_threads(&tree, narrowing);
    if (narrowing->under.text)
        keep_under(&tree, &narrowing->under);
    for (size_t i = 0; i < narrowing->ignored_count; i++)
        ignore(&tree, &narrowing->ignored[i]);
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
    struct tree tree = narrowing_apply(visit->narrowing, profile, origin);

    visit->visitor(visit->context, &tree);
    tree_free(&tree);
}

size_t narrowing_visit(struct narrowing *narrowing, struct operands traces, tree_visitor *visitor,
                       void *context)
{
    struct input_request request = {.paths = traces.values,
                                    .path_count = traces.count,
                                    .since = narrowing->since,
                                    .window = narrowing->window,
                                    .with_time_map = narrowing_needs_times(narrowing),
                                    .purpose = narrowing->purpose};

    return input_visit(&request, visit_profile, &(struct visit){narrowing, visitor, context});
}

void narrowing_check(const struct narrowing *narrowing)
{
    for (size_t i = 0; i < narrowing->thread_count; i++)
        thread_query_check(&narrowing->threads[i]);
    if (narrowing->under.text)
        name_query_check(&narrowing->under, &narrowing->known_names, "--under");
    for (size_t i = 0; i < narrowing->ignored_count; i++)
        name_query_check(&narrowing->ignored[i], &narrowing->known_names, "--ignore");
    if (narrowing->categories.filter)
        regrouping_check(&narrowing->categories);
}

const char **narrowing_phrases(const struct narrowing *narrowing)
{
    const char **phrases = allocate(
        narrowing->thread_count + narrowing->ignored_count + ARRAY_COUNT(options), sizeof *phrases);
    const char **next = phrases;

    for (size_t i = 0; i < narrowing->thread_count; i++)
        *next++ = name_printf("on the thread %s", narrowing->threads[i].text);
    if (narrowing->under.text)
        *next++ = name_printf("under %s", narrowing->under.text);
    for (size_t i = 0; i < narrowing->ignored_count; i++)
        *next++ = name_printf("ignoring %s", narrowing->ignored[i].text);
    if (narrowing->categories.filter)
        *next++ = name_intern("regrouped by a filter");
    if (narrowing->window.has_from)
        *next++ = name_printf("from %.15gs", (double)narrowing->window.from_ns / 1e9);
    if (narrowing->window.has_until)
        *next++ = name_printf("until %.15gs", (double)narrowing->window.until_ns / 1e9);
    if (narrowing->since)
        *next = name_printf("since %s", narrowing->since);
    return phrases;
}

void narrowing_free(struct narrowing *narrowing)
{
    for (size_t i = 0; i < narrowing->ignored_count; i++)
        name_query_free(&narrowing->ignored[i]);
    free(narrowing->ignored);
    name_query_free(&narrowing->under);
    free(narrowing->threads);
    regrouping_free(&narrowing->categories);
    known_names_free(&narrowing->known_names);
    *narrowing = (struct narrowing){0};
}
