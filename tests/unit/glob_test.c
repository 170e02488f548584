#include "common/base/array.h"
#include "common/base/path.h"
#include "common/filter/glob.h"

#include <fnmatch.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void join_at_random(char *text, const char *const *pieces, size_t count, unsigned *seed)
{
    *text = '\0';
    for (int left = rand_r(seed) % 7; left; left--)
        text = stpcpy(text, pieces[rand_r(seed) % count]);
}

static void agrees_with_fnmatch(void **state)
{
    static const char *const globs[] = {"a",     "b",    "/",    "*",      "?",
                                        "\\*",   "[ab]", "[!a]", "[]a]",   "[[:digit:]]",
                                        "[0-9]", "\\[",  "]",    "[^0-a]", "[a-]"};
    static const char *const texts[] = {"a", "a", "b", "/", "*", "[", "]", "7", "-"};
    unsigned seed = 1, matched = 0;
    char glob[100], text[100];

    (void)state;
    for (int round = 0; round < 300000; round++) {
        join_at_random(glob, globs, ARRAY_COUNT(globs), &seed);
        join_at_random(text, texts, ARRAY_COUNT(texts), &seed);
        bool expected = !fnmatch(glob, text, 0);
        matched += expected;
        if (glob_matches(glob, text) != expected)
            fail_msg("'%s' on the name '%s'", glob, text);
        if (!strstr(glob, "**") &&
            glob_matches_path(glob, text) != !fnmatch(glob, text, FNM_PATHNAME))
            fail_msg("'%s' on the path '%s'", glob, text);
    }
    assert_true(matched > 10000);
}

static void a_question_mark_takes_a_whole_character(void **state)
{
    (void)state;
    assert_true(glob_matches("gr??e", "größe"));
    assert_true(glob_matches("[α-ω]_?", "λ_語"));
    assert_false(glob_matches("??", "é"));
    assert_false(glob_matches("*[!é]", "é"));
}

static void two_stars_cross_folders(void **state)
{
    (void)state;
    assert_true(glob_matches_path("src/**.c", "src/a/b/c.c"));
    assert_true(glob_matches_path("src/**/*.c", "src/a/b/c.c"));
    assert_true(glob_matches_path("src/**/*.c", "src/c.c"));
    assert_true(glob_matches_path("**/a*/x.c", "a1/b/a2/x.c"));
    assert_false(glob_matches_path("src/**/c.c", "src/abc.c"));
    assert_false(glob_matches_path("**/a*/x.c", "a1/b/x.c"));
}

/* A matcher that tried every split would not return. */
static void many_stars_end(void **state)
{
    char text[400] = {0};

    (void)state;
    memset(text, 'a', sizeof text - 1);
    assert_false(glob_matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", text));
    assert_false(glob_matches_path("**a*a**a*a**a*a**a*a**a*a**a*a*b", text));
}

static void knows_wildcards(void **state)
{
    (void)state;
    assert_true(glob_has_wildcard("a*") && glob_has_wildcard("a?") && glob_has_wildcard("[ab]"));
    assert_false(glob_has_wildcard("operator[]") || glob_has_wildcard("operator\\*"));
}

static void tidies_paths(void **state)
{
    static const char *const paths[][2] = {
        {"./a.c", "a.c"},
        {"a/../inc/x.h", "inc/x.h"},
        {"../../a/./b//c", "../../a/b/c"},
        {"a/../../b", "../b"},
        {"/usr/lib/../x", "/usr/x"},
        {"src/", "src/"},
        {".hidden/..x", ".hidden/..x"},
        {"", ""},
    };
    char path[100];

    (void)state;
    for (size_t i = 0; i < ARRAY_COUNT(paths); i++) {
        stpcpy(path, paths[i][0]);
        path_tidy(path);
        assert_string_equal(path, paths[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_fnmatch),
        cmocka_unit_test(a_question_mark_takes_a_whole_character),
        cmocka_unit_test(two_stars_cross_folders),
        cmocka_unit_test(many_stars_end),
        cmocka_unit_test(knows_wildcards),
        cmocka_unit_test(tidies_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
