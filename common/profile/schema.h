/* A description of each table of a profile, column by column. Writing, reading, checking and
 * copying all follow it, so a new field of profile.h needs one line in schema.c. The order of the
 * columns is the trace's: add new ones at the end. */
#ifndef TTRACE_SCHEMA_H
#define TTRACE_SCHEMA_H

#include "common/profile/profile.h"

enum column_type {
    COLUMN_NUMBER,
    COLUMN_AMOUNT,   /* a time or a count that views add up */
    COLUMN_VARIANCE, /* of a node */
    COLUMN_WIDE,     /* a number that a double would round */
    COLUMN_START,    /* a time on the process's timeline */
    COLUMN_END,      /* likewise, in the column after its start */
    COLUMN_STRING,
    COLUMN_ROW, /* an index into `table` */
};

struct schema_column {
    uint16_t offset, size; /* of the field */
    enum column_type type;
    enum profile_table table;
    uint32_t highest; /* 0 if any value that fits is allowed */
    bool nullable;    /* all bits set stand for "none" or "unknown" */
};

struct schema_table {
    const char *name;
    const struct schema_column *columns;
    size_t column_count, row_size;
    size_t required_columns; /* the first ones; a trace may leave out the rest */
    bool required;           /* every trace has this table */
};

extern const struct schema_table profile_schema[PROFILE_TABLE_COUNT];

/* Room for a row of any table. */
union schema_row {
#define SCHEMA_ROW_MEMBER(table, noun) struct profile_##noun noun;
    PROFILE_TABLES(SCHEMA_ROW_MEMBER)
};

/* The value of a nullable column that has none, whatever its size. */
#define COLUMN_NULL UINT64_MAX

uint64_t column_get(const struct schema_column *column, const void *row);
void column_set(const struct schema_column *column, void *row, uint64_t value);

/* The highest value that the column can hold, null apart. */
uint64_t column_highest(const struct schema_column *column);

/* What the column means if a trace leaves it out. The row's earlier columns must be set. */
uint64_t column_default(const struct schema_column *column, const void *row);

#endif
