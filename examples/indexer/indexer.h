/* A small search indexer, here to be traced. Each worker makes up documents of nested sections,
 * parses them, counts their words and sorts the words. Three of those steps lean on the same string
 * helpers, so a flat profile cannot say which step pays for them. */
#ifndef INDEXER_H
#define INDEXER_H

#include <stddef.h>
#include <stdint.h>

enum { DOCUMENT_SIZE = 1 << 20, INDEX_SIZE = 1 << 16 };

struct string {
    const char *start;
    size_t length;
};

/* A word, or a section with children. */
struct node {
    struct string word;
    struct node *first_child, *next;
};

struct term {
    struct string word;
    unsigned weight;
};

/* A hash table, until index_terms() packs it. */
struct index {
    struct term terms[INDEX_SIZE];
};

/* Fills `text`, of DOCUMENT_SIZE bytes, with something like "(one (two three) four)". */
void generate_document(char *text, uint64_t seed);

/* `nodes` has room for one for each two bytes. Returns the outermost section. */
struct node *parse_document(const char *text, struct node *nodes);

void index_document(struct index *index, const struct node *document);

/* Moves the terms to the front, and returns their number. */
size_t index_terms(struct index *index);

void sort_terms(struct term *terms, size_t count);

struct string string_take_word(const char **text);
uint32_t string_hash(struct string string);
int string_compare(struct string left, struct string right);

#endif
