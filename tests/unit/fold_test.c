/* The folds, on random trees against a model that walks up from each node, and on a deep one. */
#include "cli/analysis/call_paths.h"
#include "cli/analysis/callers.h"
#include "cli/analysis/view.h"
#include "cli/base/names.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { FUNCTIONS = 5, DEEP = 200000 };

/* The functions are named "a", "b" and so on. With no seed, each node is the next one's parent. */
static struct profile make_profile(uint32_t node_count, unsigned short *seed)
{
    struct profile profile = {0};

    profile_add_process(&profile, &(struct profile_process){0});
    profile_add_thread(&profile, &(struct profile_thread){.count = 1});
    for (int i = 0; i < FUNCTIONS; i++) {
        char name = (char)('a' + i);

        profile_add_site(&profile,
                         &(struct profile_site){.name = profile_intern(&profile, &name, 1)});
    }
    for (uint32_t i = 0; i < node_count; i++) {
        struct profile_node node = {
            .parent = (seed ? (uint32_t)nrand48(seed) % (i + 1) : i) - 1,
            .site = (seed ? (uint32_t)nrand48(seed) : i) % FUNCTIONS,
            .figures.self_ns = seed ? 1 + nrand48(seed) % 1000 : 1,
            .figures.calls = 1,
        };

        profile_add_node(&profile, &node);
    }
    assert_false(profile.failed);
    return profile;
}

static uint32_t site_of(const struct row *row)
{
    return row->name == NAME_NONE ? FUNCTIONS : (uint32_t)(row->name[0] - 'a');
}

static uint64_t model_total(const struct profile *profile, uint32_t site)
{
    uint64_t total = 0;

    for (uint32_t i = 0; i < profile->node_count; i++) {
        uint32_t at = i;

        while (at != PROFILE_NO_PARENT && profile->nodes[at].site != site)
            at = profile->nodes[at].parent;
        total += at == PROFILE_NO_PARENT ? 0 : profile->nodes[i].figures.self_ns;
    }
    return total;
}

/* What `caller` pays for the first function. */
static uint64_t model_time_under(const struct profile *profile, uint32_t caller)
{
    uint64_t paid = 0;

    for (uint32_t i = 0; i < profile->node_count; i++) {
        uint32_t at = i;

        while (at != PROFILE_NO_PARENT && profile->nodes[at].site == 0)
            at = profile->nodes[at].parent;
        if (at != i && (at == PROFILE_NO_PARENT ? FUNCTIONS : profile->nodes[at].site) == caller)
            paid += profile->nodes[i].figures.self_ns;
    }
    return paid;
}

static struct row_list function_rows(const struct tree *tree, int times)
{
    struct view view = {.by = VIEW_FUNCTION};

    while (times--)
        view_add(&view, tree);

    struct row_list list = rows_sorted(view_rows(&view), TIME_WALL);
    view_free(&view);
    return list;
}

static struct row_list callers_of_first(const struct tree *tree)
{
    struct name_query query = {.text = name_intern("a"), .roles = ROLE_ANY};
    struct name_match match = name_query_match(&query, tree);
    struct callers callers = {.subject = VIEW_FUNCTION, .view.by = VIEW_FUNCTION};

    callers_add(&callers, tree, &match);

    struct row_list list = rows_sorted(&callers.view.rows, TIME_WALL);
    view_free(&callers.view);
    name_match_free(&match);
    name_query_free(&query);
    return list;
}

static void random_trees_agree_with_the_model(void **state)
{
    unsigned short seed[3] = {1, 2, 3};

    (void)state;
    for (int round = 0; round < 50; round++) {
        struct profile profile = make_profile(200, seed);
        struct tree tree = tree_of(&profile);
        struct row_list functions = function_rows(&tree, 2), callers = callers_of_first(&tree);

        assert_int_equal(functions.count, FUNCTIONS);
        for (const struct row *row = functions.rows; row < functions.rows + functions.count;
             row++) {
            assert_int_equal(row->total_ns[TIME_WALL], 2 * model_total(&profile, site_of(row)));
            if (site_of(row) == 0)
                assert_int_equal(row->figures.self_ns, 2 * callers.sum.self_ns);
        }
        for (const struct row *row = callers.rows; row < callers.rows + callers.count; row++)
            assert_int_equal(row->figures.self_ns, model_time_under(&profile, site_of(row)));
        row_list_free(&functions);
        row_list_free(&callers);
        tree_free(&tree);
        profile_free(&profile);
    }
}

static void a_deep_tree_needs_no_stack(void **state)
{
    struct profile profile = make_profile(DEEP, NULL);
    struct tree tree = tree_of(&profile);
    struct row_list functions = function_rows(&tree, 1), callers = callers_of_first(&tree);
    struct call_paths paths = {0};

    (void)state;
    assert_int_equal(functions.rows[1].total_ns[TIME_WALL], DEEP - 1);
    assert_string_equal(callers.rows[0].name, "e");
    call_paths_add(&paths, &tree);
    call_paths_add(&paths, &tree);
    assert_int_equal(paths.count, DEEP);
    assert_int_equal(paths.paths[0].total_ns, 2 * DEEP);
    call_paths_free(&paths);
    row_list_free(&functions);
    row_list_free(&callers);
    tree_free(&tree);
    profile_free(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_agree_with_the_model),
        cmocka_unit_test(a_deep_tree_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
