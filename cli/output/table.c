/* Chooses the columns and their widths, and leaves the layout to libsmartcols. Its own fitting cuts
 * off the end of a name, which in C++ is the part that tells one from another. */
#include "cli/output/table.h"

#include "cli/base/allocate.h"
#include "cli/base/text.h"
#include "cli/output/human.h"
#include "cli/output/shorten.h"
#include "cli/output/terminal.h"

#include <libsmartcols/libsmartcols.h>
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
    [COLUMN_FIGURE] = {SIZE_MAX, 0}, [COLUMN_BAR] = {10, 1},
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
}

static char *cell_text(const struct table *table, size_t line, size_t column, size_t width)
{
    const struct table_cell *cell = cell_at(table, line, column);

    if (!cell->text)
        return allocated(strdup(human_bar(cell->bar, table->full_bar, width).text));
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

static void check(int status)
{
    if (status)
        out_of_memory();
}

static void add_columns(struct libscols_table *out, const struct table *table, const size_t *shown,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct column *column = &table->columns[shown[i]];
        struct libscols_column *added = allocated(scols_table_new_column(
            out, column->title, 0, column->kind == COLUMN_FIGURE ? SCOLS_FL_RIGHT : 0));

        check(scols_cell_set_color(scols_column_get_header(added), STYLE_BOLD));
    }
}

static void add_lines(struct libscols_table *out, const struct table *table, const size_t *shown,
                      size_t count, const size_t *widths)
{
    for (size_t line = 0; line < table->line_count; line++) {
        struct libscols_line *added = allocated(scols_table_new_line(out, NULL));

        for (size_t i = 0; i < count; i++) {
            const char *style = cell_at(table, line, shown[i])->style;
            char *text = cell_text(table, line, shown[i], widths[shown[i]]);

            if (style && *style && *text)
                check(scols_cell_set_color(scols_line_get_cell(added, i), style));
            check(scols_line_refer_data(added, i, text));
        }
    }
}

/* Empty cells at the end of a line would leave spaces there. */
static void print_trimmed(char *text)
{
    for (char *line; (line = strsep(&text, "\n")) && (text || *line);) {
        size_t length = strlen(line);

        while (length && line[length - 1] == ' ')
            length--;
        line[length] = '\0';
        puts(line);
    }
}

static void print_columns(const struct table *table, const size_t *shown, size_t count,
                          const size_t *widths)
{
    struct libscols_table *out = allocated(scols_new_table());
    char *text = NULL;

    check(scols_table_set_termforce(out, SCOLS_TERMFORCE_NEVER));
    check(scols_table_enable_noencoding(out, 1));
    check(scols_table_enable_colors(out, terminal_has_colour()));
    check(scols_table_set_column_separator(out, GAP));
    add_columns(out, table, shown, count);
    add_lines(out, table, shown, count, widths);
    check(scols_print_table_to_string(out, &text));
    print_trimmed(text);
    free(text);
    scols_unref_table(out);
}

static void paint_text(const struct table *table, size_t line, size_t left, size_t column,
                       size_t width, const char *style, const char *text)
{
    size_t indent = table->columns[column].kind == COLUMN_FIGURE ? width - text_width(text) : 0;

    table->painter(line, left + indent, style ? style : STYLE_PLAIN, text);
}

static void paint_columns(const struct table *table, const size_t *shown, size_t count,
                          const size_t *widths)
{
    for (size_t i = 0, left = 0; i < count; left += widths[shown[i++]] + strlen(GAP)) {
        size_t column = shown[i], width = widths[column];

        paint_text(table, 0, left, column, width, STYLE_BOLD, table->columns[column].title);
        for (size_t line = 0; line < table->line_count; line++) {
            char *text = cell_text(table, line, column, width);

            paint_text(table, line + 1, left, column, width, cell_at(table, line, column)->style,
                       text);
            free(text);
        }
    }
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
    if (count)
        (table->painter ? paint_columns : print_columns)(table, shown, count, widths);
    for (size_t i = 0; i < table->line_count * table->column_count; i++)
        free(table->cells[i].text);
    free(table->cells);
    free(shown);
    free(widths);
}
