#include "cli/input/json/json_number.h"
#include "common/base/array.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static struct json_token token(const char *text)
{
    return (struct json_token){JSON_NUMBER, (uint32_t)strlen(text), text};
}

static void microseconds_are_exact(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {
        {"0", 0},
        {"1.001", 1001},
        {"-2.5", -2500},
        {"1798214400123456.789", 1798214400123456789},
        {"0.0004", 0},
        {"0.0005", 1},
        {"0.30000000000000004000000001", 300},
        {"1.5e3", 1500000},
        {"15E-1", 1500},
        {"1e+2", 100000},
        {"0e999", 0},
        {"1e-999", 0},
        {"100000000000000000000000e-20", 1000000},
    };
    for (size_t at = 0; at < ARRAY_COUNT(cases); at++) {
        int64_t ns;
        assert_true(json_microseconds(token(cases[at].text), &ns));
        assert_int_equal(ns, cases[at].ns);
    }
}

static void what_is_no_time_is_refused(void **state)
{
    (void)state;
    static const char *const cases[] = {"", "-", "soon", "1x", "1e", "1,5", "1e16", "-1e300"};

    for (size_t at = 0; at < ARRAY_COUNT(cases); at++)
        assert_false(json_microseconds(token(cases[at]), &(int64_t){0}));
}

static void unsigned_numbers_fit_or_are_refused(void **state)
{
    (void)state;
    uint64_t value;

    assert_true(json_unsigned(token("18446744073709551615"), &value));
    assert_int_equal(value, UINT64_MAX);
    assert_false(json_unsigned(token("18446744073709551616"), &value));
    assert_false(json_unsigned(token("-1"), &value));
    assert_false(json_unsigned(token("1.0"), &value));
    assert_false(json_unsigned(token(""), &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(microseconds_are_exact),
        cmocka_unit_test(what_is_no_time_is_refused),
        cmocka_unit_test(unsigned_numbers_fit_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
