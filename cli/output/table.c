/* Libraries for tables fit a name by cutting off its end, which in C++ is the part that tells one
 * from another. So this chooses the columns and their widths itself. */
#include "cli/output/table.h"

#include "cli/base/allocate.h"
#include "cli/base/text.h"
#include "cli/output/human.h"
#include "cli/output/shorten.h"
#include "cli/output/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define GAP "  "

enum { LONGEST_BAR = 24, SHORTEST_NAME = 12, LONGEST_LEADING_NAME = 72 };

struct table_cell {
    char *text;
    uint64_t bar;
    const char *style;
};

/* How narrow a column gets before another is dropped, and how fast it takes up spare room. */
static const struct {
    size_t least, growth;
} kinds[] = {
    [COLUMN_NAME] = {30, 4},         [COLUMN_LABEL] = {14, 1}, [COLUMN_PATH] = {18, 1},
    [COLUMN_FIGURE] = {SIZE_MAX, 0}, [COLUMN_BAR] = {10, 1},   [COLUMN_LIST] = {20, 4},
};

static struct table_cell *cell_at(const struct table *table, size_t line, size_t column)
{
    return &table->cells[line * table->column_count + column];
}

void table_add_line(struct table *table)
{
    table->cells = allocate_next(table->cells, table->line_count++,
                                 table->column_count * sizeof *table->cells);
}

void table_set(struct table *table, size_t column, const char *style, const char *format, ...)
{
    struct table_cell *cell = cell_at(table, table->line_count - 1, column);
    va_list arguments;

    va_start(arguments, format);
    *cell = (struct table_cell){allocate_vprintf(format, arguments), 0, style};
    va_end(arguments);
}

void table_set_bar(struct table *table, size_t column, const char *style, uint64_t value)
{
    *cell_at(table, table->line_count - 1, column) = (struct table_cell){NULL, value, style};
    table->full_bar = MAX(table->full_bar, value);
}

static char *shorten_list(const char *list, size_t width)
{
    char *text = text_escape(list);

    for (char *comma; text_width(text) > width && (comma = strrchr(text, ','));)
        *comma = '\0';

    char *shortened = shorten_name(text, width);
    free(text);
    return shortened;
}

static char *cell_text(const struct table *table, size_t line, size_t column, size_t width)
{
    const struct table_cell *cell = cell_at(table, line, column);

    if (!cell->text)
        return allocated(strdup(human_bar(cell->bar, table->full_bar, width).text));
    if (table->columns[column].kind == COLUMN_LIST)
        return shorten_list(cell->text, width);
    return (table->columns[column].kind == COLUMN_PATH ? shorten_path : shorten_name)(cell->text,
                                                                                      width);
}

/* What a column takes if it may have `limit` columns; 0 if it is empty. */
static size_t used_width(const struct table *table, size_t column, size_t limit)
{
    size_t width = 0;

    for (size_t line = 0; line < table->line_count; line++) {
        const struct table_cell *cell = cell_at(table, line, column);
        char *text = cell->text ? cell_text(table, line, column, limit) : NULL;
        size_t needed = text ? text_width(text) : cell->bar ? LONGEST_BAR : 0;

        width = MAX(width, needed);
        free(text);
    }
    return width ? MAX(width, strlen(table->columns[column].title)) : 0;
}

static size_t line_width(const struct table *table, const size_t *widths)
{
    size_t sum = widths[0];

    for (size_t i = 1; i < table->column_count; i++)
        sum += widths[i] ? strlen(GAP) + widths[i] : 0;
    return sum;
}

static bool drop_column(const struct table *table, size_t *widths)
{
    size_t victim = 0;

    for (size_t i = 1; i < table->column_count; i++) {
        if (widths[i] && table->columns[i].dispensable > table->columns[victim].dispensable)
            victim = i;
    }
    if (victim)
        widths[victim] = 0;
    return victim;
}

static void share_out(const struct table *table, size_t *widths, const size_t *whole, size_t room)
{
    size_t spare = room - MIN(room, line_width(table, widths));

    for (size_t before = 0; spare != before;) {
        before = spare;
        for (size_t i = 0; i < table->column_count; i++) {
            size_t wanted = MIN(kinds[table->columns[i].kind].growth, whole[i] - widths[i]);
            size_t given = widths[i] ? MIN(wanted, spare) : 0;

            widths[i] += given;
            spare -= given;
        }
    }
}

/* Each column's width, or 0 for one that is not shown. */
static size_t *choose_widths(const struct table *table, size_t room)
{
    size_t *whole = allocate(table->column_count, sizeof *whole);
    size_t *widths = allocate(table->column_count, sizeof *widths);

    for (size_t i = 0; i < table->column_count; i++) {
        whole[i] = used_width(table, i, SIZE_MAX);
        widths[i] = MIN(whole[i], kinds[table->columns[i].kind].least);
    }
    widths[0] = MIN(widths[0], MAX(room / 3, SHORTEST_NAME));
    while (line_width(table, widths) > room && drop_column(table, widths))
        continue;
    share_out(table, widths, whole, room);

    /* Names without their template arguments may leave room over. */
    if (widths[0] < whole[0]) {
        whole[0] = widths[0] = used_width(table, 0, widths[0]);
        share_out(table, widths, whole, room);
    }
    free(whole);
    return widths;
}

static void print_cell(size_t indent, const char *style, const char *text)
{
    bool styled = *style && terminal_has_colour();

    printf("%*s%s%s%s", (int)indent, "", styled ? style : "", text, styled ? STYLE_RESET : "");
}

/* Line 0 has the titles. Only what follows a gap is padded, so that no line ends in spaces. */
static void put_line(const struct table *table, size_t line, const size_t *shown, size_t count,
                     const size_t *widths)
{
    for (size_t i = 0, left = 0, end = 0; i < count; left += widths[shown[i++]] + strlen(GAP)) {
        const struct column *column = &table->columns[shown[i]];
        char *text = line ? cell_text(table, line - 1, shown[i], widths[shown[i]])
                          : allocated(strdup(column->title));
        const char *style = line ? cell_at(table, line - 1, shown[i])->style : STYLE_BOLD;
        size_t width = text_width(text);
        size_t start = left + (column->kind == COLUMN_FIGURE ? widths[shown[i]] - width : 0);

        start = MAX(start, end);
        if (*text && table->painter)
            table->painter(table->first_line + line, start, style, text);
        else if (*text)
            print_cell(start - end, style, text);
        end = *text ? start + width : end;
        free(text);
    }
    if (!table->painter)
        putchar('\n');
}

void table_print(struct table *table)
{
    size_t room = terminal_width(), *widths = choose_widths(table, room);
    size_t *shown = allocate(table->column_count, sizeof *shown), count = 0;
    /* Into a pipe names go whole, and one huge name would push every figure out of sight. */
    size_t first = room == SIZE_MAX && widths[0] > LONGEST_LEADING_NAME;

    for (size_t i = first; i < first + table->column_count; i++) {
        if (widths[i % table->column_count])
            shown[count++] = i % table->column_count;
    }
    for (size_t line = 0; count && line <= table->line_count; line++)
        put_line(table, line, shown, count, widths);
    for (size_t i = 0; i < table->line_count * table->column_count; i++)
        free(table->cells[i].text);
    free(table->cells);
    free(shown);
    free(widths);
}
