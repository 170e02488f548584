#include "cli/output/columns.h"

#include "cli/output/human.h"
#include "cli/output/terminal.h"
#include "common/profile/figures.h"

static bool is_in_view(const struct columns *columns, const struct output_column *column)
{
    return !column->views || column->views & columns->view;
}

static void add_field(struct record *record, const char *key, const struct value *value)
{
    if (value->type == VALUE_COUNT || value->type == VALUE_DURATION)
        record_count(record, key, value->number);
    else if (value->type == VALUE_DIFFERENCE)
        record_difference(record, key, value->is_negative ? value->number : 0,
                          value->is_negative ? 0 : value->number);
    else if (value->type == VALUE_REAL)
        record_real(record, key, value->real);
    else if (value->type == VALUE_FLAG)
        record_flag(record, key, value->number);
    else
        record_text(record, key, value->text);
}

struct record columns_record(const struct columns *columns, const struct value values[MOST_COLUMNS])
{
    struct record record = {0};

    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        if (columns->all[i].key && is_in_view(columns, &columns->all[i]))
            add_field(&record, columns->all[i].key, &values[i]);
    }
    return record;
}

struct table columns_table(struct columns *columns)
{
    struct table table = {.columns = columns->in_table};

    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        if (columns->all[i].position) {
            columns->in_table[columns->all[i].position - 1] = columns->all[i].in_table;
            table.column_count++;
        }
    }
    return table;
}

static void set_cell(struct table *table, size_t column, const struct value *value)
{
    const char *style = value->style ? value->style : STYLE_PLAIN;
    const char *sign = !value->number ? "" : value->is_negative ? "-" : "+";

    if (value->is_hidden || value->number == PROFILE_UNKNOWN)
        return;
    if (value->text)
        table_set(table, column, style, "%s", value->text);
    else if (value->type == VALUE_COUNT)
        table_set(table, column, style, "%s", human_count(value->number).text);
    else if (value->type == VALUE_DURATION)
        table_set(table, column, style, "%s%s", value->is_estimate ? "~" : "",
                  human_duration(value->number).text);
    else if (value->type == VALUE_DIFFERENCE)
        table_set(table, column, style, "%s%s", sign, human_duration(value->number).text);
    else if (value->type == VALUE_SHARE)
        table_set(table, column, style, "%s", human_share((unsigned)value->number).text);
    else if (value->type == VALUE_BAR)
        table_set_bar(table, column, style, value->number);
}

void columns_add_line(const struct columns *columns, struct table *table,
                      const struct value values[MOST_COLUMNS])
{
    table_add_line(table);
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        if (columns->all[i].position && is_in_view(columns, &columns->all[i]))
            set_cell(table, columns->all[i].position - 1, &values[i]);
    }
}
