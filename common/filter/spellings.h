/* The texts that a pattern may match to name a function or its file. `Map<int>::get` in an
 * anonymous namespace, for one, also answers to `Map::get` and to its symbol. */
#ifndef TTRACE_SPELLINGS_H
#define TTRACE_SPELLINGS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { SPELLINGS_SHORTENED = 6, SPELLINGS_LONGEST = 4096 };

struct spelling_list {
    const char *items[SPELLINGS_SHORTENED + 3];
    size_t count;
};

struct spellings {
    struct spelling_list names, files;
    char shortened[SPELLINGS_SHORTENED][SPELLINGS_LONGEST];
    char tidied[2][PATH_MAX];
};

/* Fills in the names, and no file. The symbols may be NULL. All strings must outlive the result. */
void spellings_of(struct spellings *spellings, const char *name, const char *symbol,
                  const char *other_symbol);

/* Adds the file, once. If it is relative, that is also its path through `folder`: recursive Make
 * compiles src/parse/lex.c as "lex.c". Either may be NULL. */
void spellings_add_file(struct spellings *spellings, const char *folder, const char *file);

bool spellings_match_name(const struct spellings *spellings, const char *glob);
bool spellings_match_file(const struct spellings *spellings, const char *glob);

#endif
