#include "indexer.h"

#include <string.h>

static struct term *find_term(struct index *index, struct string word)
{
    for (uint32_t slot = string_hash(word);; slot++) {
        struct term *term = &index->terms[slot % INDEX_SIZE];
        if (!term->weight)
            term->word = word;
        if (!string_compare(term->word, word))
            return term;
    }
}

/* Words weigh less the deeper their section is. */
static void index_section(struct index *index, const struct node *section, unsigned weight)
{
    for (const struct node *node = section->first_child; node; node = node->next) {
        if (node->word.length)
            find_term(index, node->word)->weight += weight;
        else
            index_section(index, node, weight / 2 + 1);
    }
}

void index_document(struct index *index, const struct node *document)
{
    memset(index, 0, sizeof *index);
    index_section(index, document, 64);
}

size_t index_terms(struct index *index)
{
    size_t count = 0;

    for (size_t slot = 0; slot < INDEX_SIZE; slot++)
        if (index->terms[slot].weight)
            index->terms[count++] = index->terms[slot];
    return count;
}
