#include "common/abi/site_packing.h"

#include "common/abi/abi.h"
#include "common/base/hash_index.h"

#include <string.h>

enum {
    SHORTEST = TTRACE_REPEAT_BIAS + 2,
    LONGEST = TTRACE_REPEAT_BIAS + 255,
    FARTHEST = 255 * 255,
    BUCKETS = 4096,
    STRINGS_PER_ENTRY = 5,
};

static size_t shared_length(const char *text, size_t from, size_t at)
{
    size_t length = 0;

    while (length < LONGEST && text[at + length] && text[at + length] == text[from + length])
        length++;
    return length;
}

/* Notes that the bytes at `at` are the latest with their hash. Returns the previous such place. */
static size_t swap_latest(uint32_t *latest, const char *text, size_t size, size_t at)
{
    if (at + SHORTEST > size)
        return 0;

    uint32_t *bucket = &latest[hash_bytes(text + at, SHORTEST) % BUCKETS], previous = *bucket;
    *bucket = (uint32_t)at;
    return previous;
}

size_t sites_pack(const char *text, size_t size, char *packed)
{
    uint32_t latest[BUCKETS] = {0};
    unsigned char *out = (unsigned char *)packed;

    for (size_t at = 0; at < size;) {
        size_t from = swap_latest(latest, text, size, at), distance = at - from;
        size_t length = distance && distance <= FARTHEST ? shared_length(text, from, at) : 0;

        if (length < SHORTEST) {
            if ((*out++ = (unsigned char)text[at++]) == TTRACE_REPEAT_MARK)
                *out++ = 1;
            continue;
        }
        *out++ = TTRACE_REPEAT_MARK;
        *out++ = (unsigned char)(length - TTRACE_REPEAT_BIAS);
        *out++ = (unsigned char)((distance - 1) / 255 + 1);
        *out++ = (unsigned char)((distance - 1) % 255 + 1);
        for (size_t end = at++ + length; at < end; at++)
            swap_latest(latest, text, size, at);
    }
    return (size_t)(out - (unsigned char *)packed);
}

size_t sites_unpack(const char *packed, char *text)
{
    const unsigned char *in = (const unsigned char *)packed;
    size_t size = 0, strings = 0;

    for (bool entry_starts = true, ended = false; !ended;) {
        unsigned char byte = *in++;

        if (byte != TTRACE_REPEAT_MARK || *in++ == 1) {
            if (text)
                text[size] = (char)byte;
            size++;
        } else {
            size_t end = size + in[-1] + TTRACE_REPEAT_BIAS, distance = (in[0] - 1U) * 255 + in[1];

            for (in += 2; size < end; size++)
                if (text)
                    text[size] = text[size - distance];
        }
        ended = entry_starts && !byte;
        entry_starts = !byte && ++strings % STRINGS_PER_ENTRY == 0;
    }
    return size;
}

static const char *next_string(const char **text)
{
    const char *string = *text;

    *text += strlen(string) + 1;
    return string;
}

char sites_read(const char **text, struct site_identity *site)
{
    const char *head = next_string(text), *digit = head + 1;

    for (site->line = 0; *digit >= '0' && *digit <= '9'; digit++)
        site->line = site->line * 10 + (uint32_t)(*digit - '0');
    site->is_library = *digit == TTRACE_SITE_LIBRARY;
    site->name = next_string(text);
    site->symbol = next_string(text);

    const char *file = next_string(text);
    site->file = *file ? file : site->file;
    site->category = next_string(text);
    return *head;
}
