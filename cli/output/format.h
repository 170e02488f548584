/* --format. */
#ifndef TTRACE_FORMAT_H
#define TTRACE_FORMAT_H

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV };

/* An option's setter for an `enum format`, and its help. */
void format_set(void *field, const char *value);
#define FORMAT_HELP "table (the default), json or csv"

/* Says a sentence below the table, in a style of terminal.h; with JSON and CSV, on stderr. */
void format_say(enum format format, const char *style, const char *sentence);

#endif
