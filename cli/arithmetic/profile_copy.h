/* Copies and drops a profile's rows, and keeps the indices between its tables right. */
#ifndef TTRACE_PROFILE_COPY_H
#define TTRACE_PROFILE_COPY_H

#include "common/profile/profile.h"

/* Appends the processes of `from` to `to`, with all that is theirs. `wanted` has a flag for each
 * process, or is NULL for all. Exits if memory runs out. */
void profile_copy(struct profile *to, const struct profile *from, const bool *wanted);

/* Takes the flagged rows out of a table, and with them all that refers to them. Not for the sites.
 */
void profile_drop_rows(struct profile *profile, enum profile_table table, const bool *dropped);

/* The index of a row that is not in the other profile. */
#define NO_COUNTERPART UINT32_MAX

/* Each array has the index in one profile of what another has at that index. It is NULL if all of
 * those indices stay as they are. */
struct profile_map {
    uint32_t *strings;
    union {
#define PROFILE_MAP_MEMBER(table, noun) uint32_t *table;
        struct {
            PROFILE_TABLES(PROFILE_MAP_MEMBER)
        };
        uint32_t *tables[PROFILE_TABLE_COUNT];
    };
};

/* Adds only the strings and the sites to `to`, and maps those. The rest is the caller's to fill. */
struct profile_map profile_map_names(struct profile *to, const struct profile *from);
void profile_map_free(struct profile_map *map);

/* Changes the indices in a row of that table as the map says. False if the row refers to one that
 * has NO_COUNTERPART. */
bool profile_map_row(const struct profile_map *map, enum profile_table table, void *row);

#endif
