#include "common/base/array.h"
#include "common/filter/filter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

/* `expected` is "timed" or "-", a space, and the category or "-". */
static void check(const char *text, struct filter_function function, const char *expected)
{
    struct filter_error error;
    struct filter *filter = filter_parse("app.filter", text, strlen(text), &error);
    char found[200];

    if (!filter)
        fail_msg("%s: %s", text, error.message);
    struct filter_verdict verdict = filter_apply(filter, &function);
    snprintf(found, sizeof found, "%s %s", verdict.timed ? "timed" : "-",
             verdict.category ? verdict.category : "-");
    filter_free(filter);
    if (strcmp(found, expected) != 0)
        fail_msg("%s\ngives %s '%s', not '%s'", text, function.name, found, expected);
}

#define CHECK(text, expected, ...) check(text, (struct filter_function){__VA_ARGS__}, expected)
#define TAKES(pattern, ...) CHECK("include " pattern, "timed -", __VA_ARGS__)
#define LEAVES(pattern, ...) CHECK("include " pattern, "- -", __VA_ARGS__)
#define TAKES_FILE(pattern, path) TAKES(pattern, .name = "f", .file = (path))
#define LEAVES_FILE(pattern, path) LEAVES(pattern, .name = "f", .file = (path))

static void the_last_rule_of_each_kind_decides(void **state)
{
    (void)state;
    CHECK("", "- -", .name = "f");
    CHECK("category a f\ncategory b *", "- b", .name = "f");
    CHECK("category a *\ncategory b f", "- b", .name = "f");
    CHECK("include f\ncategory a f", "timed a", .name = "f");
    CHECK("include f\ncategory a f\nexclude *", "- -", .name = "f");
    CHECK("category a *\nexclude f\ninclude f*", "timed -", .name = "f");
    CHECK("include *\nexclude f\ncategory a f", "- a", .name = "f");
    CHECK("include *\ncategory a *\nexclude g", "timed a", .name = "f");
}

static void says_which_pattern_decided(void **state)
{
    static const char text[] = "# one\r\ninclude a \"f*\"\r\n\r\ncategory c b file:x.c\r\n";
    struct filter_error error;
    struct filter *filter = filter_parse("app.filter", text, strlen(text), &error);

    (void)state;
    struct filter_verdict verdict =
        filter_apply(filter, &(struct filter_function){.name = "f", .file = "x.c"});
    assert_string_equal(verdict.timed_by.pattern, "\"f*\"");
    assert_int_equal(verdict.timed_by.line, 2);
    assert_string_equal(verdict.category_by.pattern, "file:x.c");
    assert_int_equal(verdict.category_by.line, 4);
    assert_true(filter_has_categories(filter));
    filter_free(filter);
}

static void matches_names(void **state)
{
    (void)state;
    TAKES("ns::Type::method", .name = "ns::Type::method");
    LEAVES("method", .name = "ns::Type::method");
    TAKES("::main", .name = "main");
    TAKES("_ZN2ns1fEi", .name = "ns::f", .symbol = "_ZN2ns1fEi");
    TAKES("_ZN2ns*", .name = "ns::f", .symbol = "_ZN2ns1fEi");
    TAKES("file::open", .name = "file::open");
    LEAVES("file::open", .name = "f", .file = ":open");
    TAKES("ns::f", .name = "ns::(anonymous namespace)::f");
    TAKES("\"(anonymous namespace)::*\"", .name = "(anonymous namespace)::f");
    TAKES("main::{lambda(int,char)#1}::*", .name = "main::{lambda(int, char)#1}::operator()");
}

static void matches_templates_with_or_without_arguments(void **state)
{
    const char *name = "Map<int, Box<char> >::get<long>";

    (void)state;
    TAKES("Map::get", .name = name);
    TAKES("Map::*", .name = name);
    TAKES("\"Map<int, Box<char> >::get<long>\"", .name = name);
    TAKES("\"Map<int, Box<char>>::get\"", .name = name);
    TAKES("Map<int,*>::get", .name = name);
    TAKES("\"*, Box<char> >::get\"", .name = name);
    LEAVES("Map<long,*>::get", .name = name);
    TAKES("apply", .name = "apply<&A::operator<>");
    TAKES("f", .name = "f<((1)>(2))>");
}

static void matches_operators(void **state)
{
    (void)state;
    TAKES("\"Engine::operator()\"", .name = "Engine::operator()");
    TAKES("Engine::operator()", .name = "Engine<int>::operator()<char>");
    TAKES("A::operator[]", .name = "A::operator[]");
    TAKES("A::operator, A::operator/", .name = "A::operator,");
    TAKES("operator<", .name = "operator< <int>");
    LEAVES("operator<", .name = "operator<< <int>");
    LEAVES("operator<<*", .name = "operator< <int>");
    TAKES("A::operator->", .name = "A<int>::operator->");
    TAKES("\"A::operator new[]\"", .name = "A::operator new[]");
    LEAVES("A::operator\\*", .name = "A::operator+");
    TAKES("A::operator\\*", .name = "A::operator*");
    TAKES("operator\"\"_kg", .name = "operator\"\"_kg");
    TAKES("\"operator\"\" _kg\"", .name = "operator\"\"_kg");
    TAKES("\"operator\\\"\\\"_kg\"", .name = "operator\"\"_kg");
}

static void matches_files(void **state)
{
    (void)state;
    TAKES_FILE("file:lex.c", "/home/src/lex.c");
    TAKES_FILE("file:src/lex.c", "/home/src/lex.c");
    TAKES_FILE("file:/home/src/lex.c", "/home/src/lex.c");
    LEAVES_FILE("file:/src/lex.c", "/home/src/lex.c");
    LEAVES_FILE("file:ex.c", "src/lex.c");
    LEAVES_FILE("file:src", "src/lex.c");
    LEAVES_FILE("file:src/*.c", "src/parse/lex.c");
    TAKES_FILE("file:src/**.c", "src/parse/lex.c");
    TAKES_FILE("file:src/", "../src/parse/lex.c");
    TAKES_FILE("file:src/*", "src/parse/lex.c");
    TAKES_FILE("file:*", "src/lex.c");
    LEAVES_FILE("file:src/", "mysrc/lex.c");
    TAKES_FILE("file:./src/", "src/lex.c");
    TAKES_FILE("file:inc/x.h", "src/../inc/./x.h");
    LEAVES_FILE("file:src/", "src/../inc/x.h");
    TAKES_FILE("file:\"my src/\"", "my src/lex.c");
    TAKES_FILE("\"file:a, b/\"", "a, b/lex.c");
    LEAVES_FILE("file:*", NULL);
    TAKES("file:src/parse/", .name = "f", .file = "lex.c", .folder = "src/parse");
}

static void wildcards_pass_over_what_the_user_did_not_write(void **state)
{
    (void)state;
    LEAVES("std::*", .name = "std::sort<int*>", .system = true);
    LEAVES("file:include/", .name = "f", .file = "/usr/include/x.h", .system = true);
    TAKES("file:x.h", .name = "f", .file = "/usr/include/x.h", .system = true);
    TAKES("std::sort", .name = "std::sort<int*>", .system = true);
    TAKES("std::ptr::operator*", .name = "std::ptr<int>::operator*", .system = true);
    CHECK("category a *", "- -", .name = "f", .system = true);
    LEAVES("A::* file:a.cc", .name = "A::A", .file = "a.cc", .generated = true);
    TAKES("A::A", .name = "A::A", .generated = true);
}

static void only_sweeping_includes_pass_over_trivial_functions(void **state)
{
    (void)state;
    LEAVES("* file:a.c", .name = "get", .file = "a.c", .trivial = true);
    TAKES("g*", .name = "get", .trivial = true);
    CHECK("category a *", "- a", .name = "get", .trivial = true);
    CHECK("include get\nexclude file:a.c", "- -", .name = "get", .file = "a.c", .trivial = true);
}

static void reads_files_as_people_save_them(void **state)
{
    static const char *const texts[] = {
        "category größe größe_*\ninclude größe_a\n",
        "\ufeffcategory größe größe_*\r\ninclude größe_a\r\n",
        "category größe größe_*\rinclude größe_a",
        "\t category\tgröße \t größe_* \n\n \n  include größe_a\t",
        "CATEGORY größe FILE:x.c\nInclude größe_a",
        "category \"größe\" \"größe_*\" # it's \"a, b\n#\xe9\xc2\xa0\ninclude größe_a #x",
        "category größe größe_*\n\xef\xbb\xbfinclude größe_a",
    };

    (void)state;
    for (size_t i = 0; i < ARRAY_COUNT(texts); i++)
        CHECK(texts[i], "timed größe", .name = "größe_a", .file = "x.c");
}

static void check_refusal(const char *text, size_t length, const char *expected)
{
    struct filter_error error;

    if (filter_parse("app.filter", text, length, &error))
        fail_msg("%s is accepted", text);
    if (!strstr(error.message, expected))
        fail_msg("%s gives: %s", text, error.message);
}

#define REFUSES(text, expected) check_refusal(text, sizeof(text) - 1, expected)

static void names_each_mistake(void **state)
{
    (void)state;
    REFUSES("# one\r\n\r\ninclde f", "app.filter:3: unknown rule 'inclde'");
    REFUSES("category a", "app.filter:1: 'category' needs a name and at least one pattern");
    REFUSES("exclude # f", "'exclude' needs at least one pattern");
    REFUSES("include a, b", "'a,' has a comma");
    REFUSES("include a,b", "comma");
    REFUSES("include a , b", "comma");
    REFUSES("include \"a\",\"b\"", "comma");
    REFUSES("include \"a, b\"", "comma");
    REFUSES("include,a", "comma");
    REFUSES("include f<int>,g<int>", "comma");
    REFUSES("include A::operator(),b", "comma");
    REFUSES("include file:a.c,b.c", "comma");
    REFUSES("category a, b", "comma");
    REFUSES("include Map<int, int>::get", "double quotes");
    REFUSES("include (anonymous namespace)::f", "double quotes");
    REFUSES("include A::operator bool", "double quotes");
    REFUSES("include 'a b'", "single quote");
    REFUSES("include \"a b", "no closing double quote");
    REFUSES("include \"a\"b", "after its closing quote");
    REFUSES("include \"\"", "empty");
    REFUSES("include file: src/", "empty");
    REFUSES("include a;", "semicolon");
    REFUSES("include a \\", "backslash");
    REFUSES("include file:src\\parse", "backslash");
    REFUSES("include src/parse/", "put 'file:' before it");
    REFUSES("include *.c", "put 'file:' before it");
    REFUSES("include f(int)", "parameters");
    REFUSES("include f // why", "no comment");
    REFUSES("include f# why", "space before a comment");
    REFUSES("include * !f", "'exclude'");
    REFUSES("category a: f", "colon");
    REFUSES("category a = f", "no pattern");
    REFUSES("category parse_* lex_*", "name comes first");
    REFUSES("category file:a.c f", "name comes first");
    REFUSES("category (none) f", "another name");
}

static void names_each_wrong_character(void **state)
{
    (void)state;
    REFUSES("\xff\xfei\0n\0", "app.filter:1: the file is UTF-16");
    REFUSES("\xfe\xff\0i\0n", "UTF-16");
    REFUSES("#\0 \0", "UTF-16");
    REFUSES("\0#\0 ", "UTF-16");
    REFUSES("\xff\xfe\0\0i\0\0\0", "UTF-32");
    REFUSES("\ninclude\u00a0f", "app.filter:2: the line has a no-break space");
    REFUSES("include a\u202fb", "no-break space");
    REFUSES("include a\u3000b", "Unicode space");
    REFUSES("include a\u200b", "zero-width");
    REFUSES("include \u201ca b\u201d", "curly quote");
    REFUSES("include gr\xf6\xdf", "not UTF-8");
    REFUSES("include a\xc3", "not UTF-8");
    REFUSES("include \x1b[2J", "control character");
    REFUSES("include a\0b", "NUL");
}

static void refuses_what_is_no_filter(void **state)
{
    static char long_word[5000];
    struct filter_error error;

    (void)state;
    memset(long_word, 'a', sizeof long_word - 1);
    REFUSES(long_word, "longer than 4096 bytes");
    assert_null(filter_load("/no/such.filter", &error));
    assert_string_equal(error.message,
                        "/no/such.filter: cannot read the filter: No such file or directory");
    assert_null(filter_load("/", &error));
    assert_non_null(strstr(error.message, "Is a directory"));
    assert_null(filter_load("/dev/zero", &error));
    assert_non_null(strstr(error.message, "at most 16 MB"));
}

static void lib_takes_what_is_not_the_users(void **state)
{
    (void)state;
    TAKES("lib:malloc", .name = "malloc", .external = true, .system = true);
    TAKES("lib:sqlite3_*", .name = "sqlite3_step", .external = true);
    TAKES("LIB:std::*", .name = "std::sort<int*>", .system = true);
    TAKES("\"lib:operator new*\"", .name = "operator new[]", .external = true, .system = true);
    LEAVES("lib:malloc", .name = "malloc", .file = "own.c");
    TAKES("lib::name", .name = "lib::name");
    CHECK("category a lib:*\nexclude free", "- -", .name = "free", .external = true);
    CHECK("category a lib:*\nexclude lib:f*", "- -", .name = "free", .external = true);
}

static void a_plain_name_takes_only_the_systems_declarations(void **state)
{
    (void)state;
    TAKES("poll", .name = "poll", .external = true, .system = true);
    LEAVES("po*", .name = "poll", .external = true, .system = true);
    LEAVES("parse", .name = "parse", .external = true);
    LEAVES("file:poll.h", .name = "poll", .file = "poll.h", .external = true, .system = true);
}

static void marks_the_literal_names_that_match(void **state)
{
    static const char text[] = "include f g h* file:x.c\nexclude f\nyields \"f\"";
    struct filter_error error;
    struct filter *filter = filter_parse("app.filter", text, strlen(text), &error);
    const struct filter_function function = {.name = "f", .file = "x.c"};
    bool defined[6] = {false}, called[6] = {false};

    (void)state;
    assert_int_equal(filter_pattern_count(filter), 6);
    assert_null(filter_literal_name(filter, 2));
    assert_null(filter_literal_name(filter, 3));
    assert_string_equal(filter_literal_name(filter, 5), "f");
    filter_mark_literals(filter, &function, false, defined);
    assert_memory_equal(defined, ((bool[]){1, 0, 0, 0, 1, 0}), sizeof defined);
    filter_mark_literals(filter, &function, true, called);
    assert_memory_equal(called, ((bool[]){0, 0, 0, 0, 0, 1}), sizeof called);
    assert_true(filter_yields(filter, &function));
    assert_false(filter_yields(filter, &(struct filter_function){.name = "g"}));
    filter_free(filter);
}

static void compares_a_typed_name(void **state)
{
    (void)state;
    assert_int_equal(filter_compare_name("operator*", "operator*", NULL), FILTER_SAME);
    assert_int_equal(filter_compare_name("_Z1fv", "f", "_Z1fv"), FILTER_SAME);
    assert_int_equal(filter_compare_name("Map::get", "Map<int>::get", NULL), FILTER_ALIKE);
    assert_int_equal(filter_compare_name("*::read", "File::read", NULL), FILTER_ALIKE);
    assert_int_equal(filter_compare_name("f", "(anonymous namespace)::f", ""), FILTER_ALIKE);
    assert_int_equal(filter_compare_name("read", "File::read", NULL), FILTER_UNLIKE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_rule_of_each_kind_decides),
        cmocka_unit_test(says_which_pattern_decided),
        cmocka_unit_test(matches_names),
        cmocka_unit_test(matches_templates_with_or_without_arguments),
        cmocka_unit_test(matches_operators),
        cmocka_unit_test(matches_files),
        cmocka_unit_test(wildcards_pass_over_what_the_user_did_not_write),
        cmocka_unit_test(only_sweeping_includes_pass_over_trivial_functions),
        cmocka_unit_test(lib_takes_what_is_not_the_users),
        cmocka_unit_test(a_plain_name_takes_only_the_systems_declarations),
        cmocka_unit_test(marks_the_literal_names_that_match),
        cmocka_unit_test(compares_a_typed_name),
        cmocka_unit_test(reads_files_as_people_save_them),
        cmocka_unit_test(names_each_mistake),
        cmocka_unit_test(names_each_wrong_character),
        cmocka_unit_test(refuses_what_is_no_filter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
