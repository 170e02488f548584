/* One list of columns serves a table, JSON and CSV. A row is an array with a value for each column.
 */
#ifndef TTRACE_COLUMNS_H
#define TTRACE_COLUMNS_H

#include "cli/output/record.h"
#include "cli/output/table.h"

enum { MOST_COLUMNS = 24 };

/* They are listed in the order of JSON and CSV. Scripts rely on that: add new keys at the end. */
struct output_column {
    const char *key; /* NULL if only the table has it */
    unsigned views;  /* a bit for each view that has it; 0 for all */
    size_t position; /* in the table, from 1; 0 if the table lacks it */
    struct column in_table;
};

/* All zeros is null, and an empty cell. So is a NULL text, PROFILE_UNKNOWN or NaN. */
struct value {
    enum {
        VALUE_NONE,
        VALUE_TEXT,
        VALUE_COUNT,
        VALUE_DURATION,
        VALUE_DIFFERENCE, /* a duration with a sign */
        VALUE_SHARE,      /* in thousandths; this and the next are only for the table */
        VALUE_BAR,
        VALUE_REAL, /* this and the next are not for the table */
        VALUE_FLAG,
    } type;
    bool is_negative;
    bool is_estimate, is_hidden; /* these and the style are for the table alone */
    const char *style;           /* NULL is plain */
    const char *text;
    uint64_t number;
    double real;
};

/* As in VALUE(COUNT, .number = 3). */
#define VALUE(kind, ...) ((struct value){.type = VALUE_##kind, __VA_ARGS__})

struct columns {
    struct output_column all[MOST_COLUMNS];
    unsigned view;                        /* the bit of the one that is shown */
    struct column in_table[MOST_COLUMNS]; /* columns_table()'s */
};

/* A row for JSON or CSV. It has the same keys whatever its values are. */
struct record columns_record(const struct columns *columns,
                             const struct value values[MOST_COLUMNS]);

/* An empty table, which points into `columns`; and one more line of it. */
struct table columns_table(struct columns *columns);
void columns_add_line(const struct columns *columns, struct table *table,
                      const struct value values[MOST_COLUMNS]);

#endif
