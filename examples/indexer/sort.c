#include "indexer.h"

static void swap(struct term *left, struct term *right)
{
    struct term kept = *left;

    *left = *right;
    *right = kept;
}

/* The terms come in the order of their hashes, so the last is as good a pivot as any. */
static void quicksort(struct term *terms, size_t count)
{
    if (count < 2)
        return;

    struct term *pivot = &terms[count - 1];
    size_t smaller = 0;
    for (struct term *term = terms; term < pivot; term++)
        if (string_compare(term->word, pivot->word) < 0)
            swap(term, &terms[smaller++]);
    swap(pivot, &terms[smaller]);
    quicksort(terms, smaller);
    quicksort(terms + smaller + 1, count - smaller - 1);
}

void sort_terms(struct term *terms, size_t count)
{
    quicksort(terms, count);
}
