#include "cli/input/json/json_number.h"

#define LARGEST_NS (INT64_MAX / 2)
enum { LARGEST_EXPONENT = 9999 };

bool json_unsigned(struct json_token token, uint64_t *value)
{
    uint64_t sum = 0;

    for (uint32_t at = 0; at < token.length; at++) {
        unsigned digit = (unsigned)(token.text[at] - '0');
        if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *value = sum;
    return token.length;
}

static bool take(struct json_token *rest, char letter)
{
    if (!rest->length || *rest->text != letter)
        return false;
    rest->text++;
    rest->length--;
    return true;
}

/* Appends digits to `mantissa` while they fit. Returns how many there were, and counts those that
 * did not fit in `dropped`. */
static int take_digits(struct json_token *rest, uint64_t *mantissa, int *dropped)
{
    int count = 0;

    for (*dropped = 0; rest->length && (unsigned)(*rest->text - '0') <= 9; count++) {
        if (*mantissa < UINT64_MAX / 10)
            *mantissa = *mantissa * 10 + (unsigned)(*rest->text - '0');
        else
            ++*dropped;
        take(rest, *rest->text);
    }
    return count;
}

/* Adds what is left of the number to `exponent`. */
static bool take_exponent(struct json_token rest, int *exponent)
{
    if (!take(&rest, 'e') && !take(&rest, 'E'))
        return !rest.length;

    uint64_t size;
    bool negative = !take(&rest, '+') && take(&rest, '-');
    if (!json_unsigned(rest, &size) || size > LARGEST_EXPONENT)
        return false;
    *exponent += negative ? -(int)size : (int)size;
    return true;
}

bool json_microseconds(struct json_token token, int64_t *ns)
{
    bool negative = take(&token, '-');
    uint64_t value = 0;
    int dropped, exponent = 3;

    if (!take_digits(&token, &value, &dropped))
        return false;
    exponent += dropped;
    if (take(&token, '.')) {
        exponent -= take_digits(&token, &value, &dropped);
        exponent += dropped;
    }
    if (!take_exponent(token, &exponent))
        return false;

    for (; exponent < 0 && value; exponent++)
        value = value / 10 + (exponent == -1 && value % 10 >= 5);
    for (; exponent > 0 && value; exponent--)
        if (__builtin_mul_overflow(value, 10, &value))
            return false;
    if (value > LARGEST_NS)
        return false;
    *ns = negative ? -(int64_t)value : (int64_t)value;
    return true;
}
