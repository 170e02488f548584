/* Folds the traces into the tallies of the HTML report, and the lists that their keys refer to. */
#ifndef TTRACE_PAGE_FIGURES_H
#define TTRACE_PAGE_FIGURES_H

#include "cli/analysis/call_paths.h"
#include "cli/analysis/view.h"
#include "cli/arithmetic/blur.h"
#include "cli/export/page_latency.h"
#include "cli/export/tallies.h"

/* The page divides the time into *parts*: categories, or functions where the traces have no
 * category. So the first two keys of every tally are a category and a function. */
enum page_table {
    PAGE_CATEGORIES, /* and never a function */
    /* Then a call path, the category that pays for that category, and the category and the function
     * that pay for that function. */
    PAGE_PATHS,
    PAGE_THREADS, /* then a thread and its process */
    PAGE_DETAILS, /* then a row of `details` */
    PAGE_WAITS,   /* as PAGE_THREADS, then what was waited in; these hold the waiting alone */
    PAGE_TABLES
};

struct page_figures {
    struct tallies tables[PAGE_TABLES];
    struct key_set names;    /* all that the long lists refer to by index */
    struct key_set programs; /* the processes' names */
    struct call_paths paths;
    struct view categories, functions, threads, processes, details;
    struct intervals intervals;
    struct blur blurs[TALLY_INTERVALS];
    struct latencies latencies;
    bool is_narrowed; /* and so `latencies`, which cannot be, would not go with the rest */
};

struct page_figures page_figures_empty(void);

/* The tree must have a time map. */
void page_figures_add(struct page_figures *figures, const struct tree *tree);

/* What the parts are, for the profiles so far: VIEW_CATEGORY or VIEW_FUNCTION. */
enum view_by page_figures_parts(const struct page_figures *figures);

/* The index in `names` of an interned name. NULL stands for the empty one. */
uint32_t page_figures_name(struct page_figures *figures, const char *name);

void page_figures_free(struct page_figures *figures);

#endif
