#include "cli/output/human.h"

#include "cli/base/allocate.h"
#include "cli/base/text.h"
#include "common/base/array.h"
#include "common/profile/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 wide;

struct human human_duration(uint64_t ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    struct human human;
    double value = (double)ns;
    size_t unit = 0;

    for (; value >= 999.5 && unit + 1 < ARRAY_COUNT(units); unit++)
        value /= 1000;

    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(human.text, sizeof human.text, "%.*f %s", decimals, value,
             unit == 1 && text_unicode() ? "µs" : units[unit]);
    return human;
}

struct human human_count(uint64_t count)
{
    struct human human = {""};
    char digits[24], *end = human.text;

    if (count == PROFILE_UNKNOWN)
        return human;

    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return human;
}

struct human human_share(unsigned permille)
{
    struct human human;

    snprintf(human.text, sizeof human.text, "%u.%u%%", permille / 10, permille % 10);
    return human;
}

unsigned share_of(uint64_t part, uint64_t whole)
{
    return whole ? (unsigned)(((wide)part * SHARE_WHOLE + whole / 2) / whole) : 0;
}

struct remainder {
    wide value;
    size_t index;
};

static int largest_remainder_first(const void *left, const void *right)
{
    const struct remainder *a = left, *b = right;

    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

unsigned *shares_of(const uint64_t *parts, size_t count)
{
    unsigned *shares = allocate(count, sizeof *shares), left = SHARE_WHOLE;
    wide whole = 0;

    for (size_t i = 0; i < count; i++)
        whole += parts[i];
    if (!whole)
        return shares;

    struct remainder *remainders = allocate(count, sizeof *remainders);
    for (size_t i = 0; i < count; i++) {
        shares[i] = (unsigned)((wide)parts[i] * SHARE_WHOLE / whole);
        remainders[i] = (struct remainder){(wide)parts[i] * SHARE_WHOLE % whole, i};
        left -= shares[i];
    }
    qsort(remainders, count, sizeof *remainders, largest_remainder_first);
    for (size_t i = 0; i < left; i++)
        shares[remainders[i].index]++;
    free(remainders);
    return shares;
}

struct human human_bar(uint64_t part, uint64_t whole, size_t width)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    struct human human = {""};
    char *end = human.text;

    if (width > HUMAN_LONGEST_BAR)
        width = HUMAN_LONGEST_BAR;

    size_t length =
        (share_of(part < whole ? part : whole, whole) * width * 8 + SHARE_WHOLE / 2) / SHARE_WHOLE;
    if (!text_unicode()) {
        memset(end, '#', (length + 4) / 8);
        return human;
    }
    for (; length >= 8; length -= 8)
        end = stpcpy(end, "█");
    stpcpy(end, eighths[length]);
    return human;
}
