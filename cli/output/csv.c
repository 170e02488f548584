#include "cli/output/csv.h"

#include "cli/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void csv_print_keys(const struct record *record)
{
    for (size_t i = 0; i < record->count; i++)
        printf("%s%s", i ? "," : "", record->fields[i].key);
    putchar('\n');
}

static void csv_print_text(const char *raw)
{
    char *text = text_escape(raw), first = text[strspn(text, " ")];
    /* Some spreadsheets split at a semicolon too, and would run what follows it. */
    const char *quote = strpbrk(text, ",\";") ? "\"" : "";

    printf("%s%s", quote, first && strchr("=+-@", first) ? "'" : "");
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            putchar('"');
        putchar(*at);
    }
    fputs(quote, stdout);
    free(text);
}

void csv_print_values(const struct record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        if (i)
            putchar(',');
        if (record->fields[i].type == FIELD_TEXT)
            csv_print_text(record->fields[i].text);
        else if (record->fields[i].type == FIELD_FLAG)
            fputs(record->fields[i].flag ? "true" : "false", stdout);
        else
            fputs(record->fields[i].number, stdout);
    }
    putchar('\n');
}
