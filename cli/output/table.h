/* A table on stdout, fitted to the terminal. */
#ifndef TTRACE_TABLE_H
#define TTRACE_TABLE_H

#include <stddef.h>
#include <stdint.h>

enum column_kind {
    COLUMN_NAME,   /* what a row is about; gets the most room */
    COLUMN_LABEL,  /* other text */
    COLUMN_LIST,   /* loses its last items when shortened; ", " parts them */
    COLUMN_PATH,   /* loses its start when shortened */
    COLUMN_FIGURE, /* aligned right, and never shortened */
    COLUMN_BAR,
};

struct column {
    const char *title;
    enum column_kind kind;
    /* Where room is short, columns go in this order, highest first; 0 always stays. A column whose
     * cells are all empty is never shown. */
    int dispensable;
};

/* Draws escaped text at a line and a column of the screen, from 0. */
typedef void table_painter(size_t line, size_t column, const char *style, const char *text);

/* Set the first four and zero the rest. The first column names the row. */
struct table {
    const struct column *columns;
    size_t column_count;
    table_painter *painter; /* takes the place of stdout, unless it is NULL */
    size_t first_line;      /* where the painter starts */
    struct table_cell *cells;
    size_t line_count;
    uint64_t full_bar; /* the value of the longest bar */
};

/* Adds a line of empty cells, which the next calls fill. */
void table_add_line(struct table *table);

/* The text is escaped when it is printed. `style` is one of terminal.h. */
__attribute__((format(printf, 4, 5))) void table_set(struct table *table, size_t column,
                                                     const char *style, const char *format, ...);
void table_set_bar(struct table *table, size_t column, const char *style, uint64_t value);

/* Prints the table and frees its cells. */
void table_print(struct table *table);

#endif
