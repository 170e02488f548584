#include "common/base/array.h"
#include "common/base/record_set.h"
#include "common/profile/profile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define BAD "\xef\xbf\xbd"

struct item {
    int key, position;
};

static int item_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct item *)left)->key, ((const struct item *)right)->key);
}

static void sorting_is_stable_at_every_length(void **state)
{
    (void)state;
    unsigned seed = 1;
    struct item items[300];

    for (int count = 0; count <= 300; count++) {
        int keys[300], seen[300] = {0};
        for (int at = 0; at < count; at++)
            items[at] = (struct item){keys[at] = rand_r(&seed) % 20, at};
        assert_true(array_sort(items, (size_t)count, sizeof *items, item_order));

        for (int at = 0; at < count; at++) {
            assert_int_equal(items[at].key, keys[items[at].position]);
            assert_int_equal(seen[items[at].position]++, 0);
            assert_true(!at || items[at - 1].key * 300 + items[at - 1].position <
                                   items[at].key * 300 + items[at].position);
        }
    }
}

static void an_array_keeps_its_items_and_refuses_an_impossible_size(void **state)
{
    (void)state;
    size_t *items = NULL, room = 0;

    for (size_t count = 0; count < 10000; count++) {
        assert_true(array_reserve(&items, &room, count + 1, sizeof *items));
        assert_int_equal(items[count], 0);
        items[count] = count;
    }
    assert_false(array_reserve(&items, &room, SIZE_MAX / 4, sizeof *items));
    assert_int_equal(items[5000], 5000);
    array_free(items, room, sizeof *items);
}

static void records_are_found_by_their_keys(void **state)
{
    (void)state;
    struct record_set set = RECORD_SET(struct item);

    assert_null(record_set_find(&set, &(int){0}));
    for (int round = 0; round < 2; round++)
        for (int key = 0; key < 5000; key++)
            ((struct item *)record_set_get(&set, &key))->position += key;

    assert_int_equal(set.count, 5000);
    for (int key = 0; key < 5000; key++)
        assert_int_equal(((struct item *)record_set_find(&set, &key))->position, 2 * key);
    assert_null(record_set_find(&set, &(int){5000}));
    record_set_free(&set);
}

static void equal_texts_have_equal_indices(void **state)
{
    (void)state;
    struct profile profile = {0};

    assert_int_equal(profile_intern(&profile, "", 0), 0);
    assert_string_equal(profile_text(&profile, 0), "");
    assert_int_equal(profile_intern(&profile, "ab", 2), 1);
    assert_int_equal(profile_intern(&profile, "ab", 1), 2);
    assert_int_equal(profile_intern(&profile, "abc", 2), 1);
    assert_int_equal(profile_intern(&profile, "ab\0a", 4), 3);
    assert_int_equal(profile_intern(&profile, "ab" BAD "a", 6), 3);
    assert_int_equal(profile_string_count(&profile), 4);
    profile_free(&profile);
}

static void what_is_not_utf8_is_replaced(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\x01\xff", "\x01" BAD},
        {"\xc3\xa9\xe2\x82\xac\xf0\x9f\x99\x82", "\xc3\xa9\xe2\x82\xac\xf0\x9f\x99\x82"},
        {"cut \xe2\x82", "cut " BAD BAD},
        {"\xc0\xaf", BAD BAD},
        {"\xed\xa0\x80", BAD BAD BAD},
        {"\xf4\x90\x80\x80x", BAD BAD BAD BAD "x"},
    };
    struct profile profile = {0};

    for (size_t at = 0; at < ARRAY_COUNT(cases); at++) {
        profile_string string = profile_intern(&profile, cases[at][0], strlen(cases[at][0]));
        assert_string_equal(profile_text(&profile, string), cases[at][1]);
    }
    profile_free(&profile);
}

static void a_profile_may_be_given_its_own_parts(void **state)
{
    (void)state;
    struct profile profile = {0};
    char text[2000];

    memset(text, 'x', sizeof text);
    profile_intern(&profile, text, sizeof text);
    profile_add_node(&profile, &(struct profile_node){.figures.self_ns = 7});
    for (uint32_t length = 1; length < sizeof text; length++) {
        profile_string part = profile_intern(&profile, profile_text(&profile, 1), length);
        assert_int_equal(strspn(profile_text(&profile, part), "x"), length);
        assert_int_equal(profile_add_node(&profile, &profile.nodes[length - 1]), length);
    }
    assert_int_equal(profile.nodes[profile.node_count - 1].figures.self_ns, 7);
    profile_free(&profile);
}

static void equal_sites_are_one(void **state)
{
    (void)state;
    struct profile profile = {0};

    assert_int_equal(profile_add_site(&profile, &(struct profile_site){.line = 1}), 0);
    assert_int_equal(profile_add_site(&profile, &(struct profile_site){.line = 2}), 1);
    assert_int_equal(profile_add_site(&profile, &(struct profile_site){.line = 2}), 1);
    assert_int_equal(profile.site_count, 2);
    profile_free(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_is_stable_at_every_length),
        cmocka_unit_test(an_array_keeps_its_items_and_refuses_an_impossible_size),
        cmocka_unit_test(records_are_found_by_their_keys),
        cmocka_unit_test(equal_texts_have_equal_indices),
        cmocka_unit_test(what_is_not_utf8_is_replaced),
        cmocka_unit_test(a_profile_may_be_given_its_own_parts),
        cmocka_unit_test(equal_sites_are_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
