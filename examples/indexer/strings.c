#include "indexer.h"

struct string string_take_word(const char **text)
{
    struct string word = {*text, 0};

    while (word.start[word.length] != ' ')
        word.length++;
    *text += word.length + 1;
    return word;
}

uint32_t string_hash(struct string string)
{
    uint32_t hash = 2166136261U;

    for (size_t i = 0; i < string.length; i++)
        hash = (hash ^ (unsigned char)string.start[i]) * 16777619U;
    return hash;
}

int string_compare(struct string left, struct string right)
{
    for (size_t i = 0; i < left.length && i < right.length; i++)
        if (left.start[i] != right.start[i])
            return left.start[i] - right.start[i];
    return (left.length > right.length) - (left.length < right.length);
}
