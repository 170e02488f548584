#include "indexer.h"

enum { DEEPEST = 12, LONGEST_WORD = 16, VOCABULARY = 30000 };

struct writer {
    char *at, *end;
    uint64_t state;
};

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

static void write_word(struct writer *writer)
{
    uint32_t rarest = 1 + next_random(&writer->state) % VOCABULARY;
    uint64_t word = next_random(&writer->state) % rarest;

    for (unsigned left = 3 + word % 9; left; left--)
        *writer->at++ = (char)('a' + next_random(&word) % 26);
    *writer->at++ = ' ';
}

static void write_section(struct writer *writer, int depth)
{
    *writer->at++ = '(';
    while (writer->end - writer->at > LONGEST_WORD + DEEPEST) {
        uint32_t choice = next_random(&writer->state) % 16;
        if (choice == 0 && depth > 1)
            break;
        if (choice == 1 && depth < DEEPEST)
            write_section(writer, depth + 1);
        else
            write_word(writer);
    }
    *writer->at++ = ')';
}

void generate_document(char *text, uint64_t seed)
{
    struct writer writer = {text, text + DOCUMENT_SIZE, seed};

    write_section(&writer, 1);
    *writer.at = '\0';
}
