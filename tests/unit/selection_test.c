#include "plugin/calls.h"
#include "plugin/selection.h"
#include "plugin/site_table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static struct selection *with_filter(const char *text)
{
    struct selection *selection = selection_create(NULL);
    int file = memfd_create("filter", 0);
    char argument[100];

    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    snprintf(argument, sizeof argument, "filter=/proc/self/fd/%d", file);
    assert_null(selection_set_argument(selection, argument));
    assert_null(selection_set_argument(selection, argument));
    close(file);
    return selection;
}

#define CHOOSE(...) selection_choose(selection, &(struct selection_function){__VA_ARGS__})

static void attributes_beat_the_filter(void **state)
{
    struct selection *selection = with_filter("category c *\ninclude t\nexclude x");

    (void)state;
    assert_int_equal(CHOOSE(.symbol = "t", .annotated = true, .never = true).kind, SELECTION_NONE);
    assert_int_equal(CHOOSE(.symbol = "x").kind, SELECTION_NONE);
    assert_int_equal(CHOOSE(.symbol = "x", .annotated = true).kind, SELECTION_TIMED);
    assert_string_equal(CHOOSE(.symbol = "x", .annotated = true).rule, "attribute");
    assert_string_equal(CHOOSE(.symbol = "f", .annotated = true).category, "c");
    assert_string_equal(CHOOSE(.symbol = "f", .annotated = true, .category = "own").category,
                        "own");
    assert_int_equal(CHOOSE(.symbol = "*t").kind, SELECTION_TIMED);

    struct selection_choice sampled = CHOOSE(.symbol = "_ZN2ns1fEi");
    assert_int_equal(sampled.kind, SELECTION_SAMPLED);
    assert_string_equal(sampled.name, "ns::f");
    assert_non_null(strstr(sampled.rule, ":1: category c *"));
    assert_ptr_equal(sampled.category, CHOOSE(.symbol = "g").category);
    selection_free(selection);
}

static void with_no_filter_only_attributes_choose(void **state)
{
    struct selection *selection = selection_create(NULL);

    (void)state;
    assert_int_equal(CHOOSE(.symbol = "f").kind, SELECTION_NONE);
    assert_int_equal(CHOOSE(.symbol = "f", .annotated = true).kind, SELECTION_TIMED);
    assert_false(selection_has_categories(selection));
    selection_free(selection);
}

static void a_missing_filter_gets_advice_if_its_path_is_relative(void **state)
{
    struct selection *selection = selection_create(NULL);

    (void)state;
    assert_non_null(strstr(selection_set_argument(selection, "filter=no/such"), "its full path"));
    assert_null(strstr(selection_set_argument(selection, "filter=/no/such"), "its full path"));
    selection_free(selection);
}

static void refuses_bad_options_and_categories(void **state)
{
    struct selection *selection = with_filter("include f");

    (void)state;
    assert_non_null(strstr(selection_set_argument(selection, "filtr=a"), "unknown option"));
    assert_non_null(strstr(selection_set_argument(selection, "filter"), "needs a file"));
    assert_non_null(strstr(selection_set_argument(selection, "filter=b"), "two filters"));
    assert_non_null(strstr(selection_set_argument(selection, "list=no"), "takes no value"));
    assert_null(selection_check_category("io", 2));
    assert_non_null(selection_check_category("", 0));
    assert_non_null(selection_check_category("a\0b", 3));
    selection_free(selection);
}

static void the_site_table_has_the_abi_form(void **state)
{
    static const char expected[] = "t3\0f\0\0inc/a.h\0\0"
                                   "s4\0ns::g\0_ZN2ns1gEv\0\0io\0"
                                   "s0l\0h\0\0<unknown>\0io\0";
    struct site timed = {TTRACE_SITE_TIMED, "f", "*f", "src/../inc/a.h", 3, NULL, false};
    struct site sampled = {TTRACE_SITE_SAMPLED, "ns::g", "_ZN2ns1gEv", "./inc/a.h", 4, "io", false};
    struct site homeless = {TTRACE_SITE_SAMPLED, "h", "h", NULL, 0, "io", true};
    struct site_table *table = site_table_create();
    size_t size;

    (void)state;
    assert_string_equal(site_table_bytes(table, &size), "");
    assert_int_equal(size, 1);
    assert_int_equal(site_table_add(table, &timed), 0);
    assert_int_equal(site_table_add(table, &sampled), 1);
    assert_int_equal(site_table_add(table, &timed), 0);
    assert_int_equal(site_table_add(table, &homeless), 2);
    assert_int_equal(site_table_count(table), 3);
    assert_memory_equal(site_table_bytes(table, &size), expected, sizeof expected);
    assert_int_equal(size, sizeof expected);
    assert_int_equal(site_table_abi(table), 2);
    sampled.library = true;
    assert_int_equal(site_table_key(&sampled, "sub"), 0xa56a173f); /* objects hold such keys */
    site_table_free(table);
}

static void knows_the_special_calls(void **state)
{
    (void)state;
    assert_null(calls_find("printf"));
    assert_int_equal(calls_find("*__longjmp_chk")->call, TTRACE_CALL_JUMP);
    assert_false(calls_find("longjmp")->after);
    assert_false(calls_find("__cxa_begin_catch")->before);
    assert_true(calls_find("_setjmp")->before && calls_find("_setjmp")->after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_beat_the_filter),
        cmocka_unit_test(with_no_filter_only_attributes_choose),
        cmocka_unit_test(a_missing_filter_gets_advice_if_its_path_is_relative),
        cmocka_unit_test(refuses_bad_options_and_categories),
        cmocka_unit_test(the_site_table_has_the_abi_form),
        cmocka_unit_test(knows_the_special_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
