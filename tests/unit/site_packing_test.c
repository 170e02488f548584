#include "common/abi/site_packing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { ROOM = 1 << 18 };

static char text[ROOM], packed[2 * ROOM], again[ROOM];

static size_t round_trip(size_t size)
{
    size_t packed_size = sites_pack(text, size, packed);

    assert_int_equal(sites_unpack(packed, NULL), size);
    assert_int_equal(sites_unpack(packed, again), size);
    assert_memory_equal(again, text, size);
    return packed_size;
}

/* Objects that are already compiled hold text like this. */
static void the_packed_form_is_fixed(void **state)
{
    static const char stored[] = "s7\0ns::Engine::run\0\0\xff\x01.c\0\xff\x06\x01\x15x\0";
    static const char meant[] = "s7\0ns::Engine::run\0\0\xff.c\0ns::Engine::x\0";

    (void)state;
    assert_int_equal(sites_unpack(stored, again), sizeof meant);
    assert_memory_equal(again, meant, sizeof meant);
}

static void an_empty_table_is_one_byte(void **state)
{
    (void)state;
    text[0] = '\0';
    assert_int_equal(round_trip(1), 1);
}

static void names_of_templates_shrink(void **state)
{
    const char *type = "std::map<std::basic_string<char, std::char_traits<char> >, \xff\xff\xff>";
    size_t size = 0;

    (void)state;
    for (int entry = 0; entry < 1000; entry++)
        size += (size_t)snprintf(text + size, ROOM - size, "s%d%c%s::f%d<%s>%c%c%cc%c", entry, 0,
                                 type, entry, type, 0, 0, 0, 0);
    text[size++] = '\0';
    assert_true(round_trip(size) < size / 5);
}

static void a_repeat_may_overlap_itself(void **state)
{
    (void)state;
    memset(text, 'a', 1000);
    memset(text + 1000, 0, 6);
    assert_true(round_trip(1006) < 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_packed_form_is_fixed),
        cmocka_unit_test(an_empty_table_is_one_byte),
        cmocka_unit_test(names_of_templates_shrink),
        cmocka_unit_test(a_repeat_may_overlap_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
