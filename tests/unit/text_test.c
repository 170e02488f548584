#include "cli/base/text.h"
#include "cli/output/human.h"
#include "cli/output/shorten.h"
#include "common/base/array.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void assert_text(char *actual, const char *expected)
{
    assert_string_equal(actual, expected);
    free(actual);
}

static void escapes_what_a_terminal_would_act_on(void **state)
{
    (void)state;
    assert_text(text_escape("a\n\x1b[2J\x7f"), "a\\n\\x1b[2J\\x7f");
    assert_text(text_escape("\xc2\x9b \xe2\x80\xae \xff"), "\\u009b \\u202e \\xff");
    assert_text(text_escape("größe 解析 \\"), "größe 解析 \\");
}

static void template_arguments_go_first(void **state)
{
    const char *name = "map<string, vector<pair<int, int>>>::find";

    (void)state;
    assert_text(shorten_name(name, 41), name);
    assert_text(shorten_name(name, 40), "map<string, vector<pair<…>>>::find");
    assert_text(shorten_name(name, 30), "map<string, vector<…>>::find");
    assert_text(shorten_name(name, 12), "map<…>::find");
    assert_text(shorten_name("Matrix<double>::operator<<", 18), "Matrix…:operator<<");
    assert_text(shorten_name("std::detail::Map<int>::find", 20), "…::Map<…>::find");
    assert_text(shorten_path("src/parse/lexer.c", 12), "…/lexer.c");
}

static void never_exceeds_the_width(void **state)
{
    (void)state;
    for (size_t width = 0; width < 20; width++) {
        char *text = shorten_name("解析e\u0301器<読み>::\x01込み", width);

        assert_true(text_width(text) <= width);
        free(text);
    }
}

static void durations_have_three_digits(void **state)
{
    (void)state;
    assert_string_equal(human_duration(0).text, "0 ns");
    assert_string_equal(human_duration(999).text, "999 ns");
    assert_string_equal(human_duration(9999).text, "10.0 µs");
    assert_string_equal(human_duration(999600000).text, "1.00 s");
    assert_string_equal(human_duration(86400000000000).text, "86400 s");
    assert_string_equal(human_count(1234567).text, "1,234,567");
}

static void the_largest_remainders_round_up(void **state)
{
    unsigned *shares = shares_of((uint64_t[]){UINT64_MAX, UINT64_MAX, UINT64_MAX, 0}, 4);

    (void)state;
    assert_memory_equal(shares, ((unsigned[]){334, 333, 333, 0}), 4 * sizeof *shares);
    free(shares);
}

static void lines_end_between_words_and_keep_a_unit_with_its_number(void **state)
{
    char words[] = "größe was 1.58 s of a_very_long_name 7", *text = words;
    const char *lines[] = {"größe was", "1.58 s of", "a_very_long_name", "7"};

    (void)state;
    for (size_t i = 0; i < ARRAY_COUNT(lines); i++)
        assert_string_equal(text_next_line(&text, 14), lines[i]);
    assert_null(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_what_a_terminal_would_act_on),
        cmocka_unit_test(template_arguments_go_first),
        cmocka_unit_test(never_exceeds_the_width),
        cmocka_unit_test(durations_have_three_digits),
        cmocka_unit_test(lines_end_between_words_and_keep_a_unit_with_its_number),
        cmocka_unit_test(the_largest_remainders_round_up),
    };

    setenv("LC_ALL", "C.UTF-8", 1);
    text_set_locale();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
