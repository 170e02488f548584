/* The figures behind the HTML report's bars and lists. The time is divided into *parts*:
 * categories, or functions where the traces have no category. */
#ifndef TTRACE_PARTS_H
#define TTRACE_PARTS_H

#include "cli/analysis/view.h"

/* The self time that a part has in common with something else. The strings are interned. */
struct slice {
    const char *part;
    const char *name, *place; /* of the other thing; its file or host may be NULL */
    uint64_t self_ns;
    uint32_t id; /* tells apart threads or processes of one name */
    bool estimated;
};

struct slices {
    struct slice *slices; /* none is without time */
    struct key_set keys;  /* and their count */
};

/* What a slice is of: the whole part, or its time in a function, under a caller, and so on. */
enum slicing { SLICE_WHOLE, SLICE_FUNCTION, SLICE_PAYER, SLICE_THREAD, SLICE_PROCESS, SLICINGS };

/* All zeros is empty. */
struct parts {
    struct view threads, processes;
    struct slices of_categories[SLICINGS], of_functions[SLICINGS];
    struct key_set programs; /* the processes' names */
    struct record_set first_files;
    bool has_categories;
};

void parts_add(struct parts *parts, const struct tree *tree);

/* What the parts are, for the profiles so far: VIEW_CATEGORY or VIEW_FUNCTION. */
enum view_by parts_kind(const struct parts *parts);

/* Each slicing adds up to the traced time, but parts that are functions have no SLICE_FUNCTION. */
const struct slices *parts_slices(const struct parts *parts, enum slicing slicing);

void parts_free(struct parts *parts);

#endif
