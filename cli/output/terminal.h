/* What stdout is, and prose that suits it. */
#ifndef TTRACE_TERMINAL_H
#define TTRACE_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>

#define STYLE_PLAIN ""
#define STYLE_RESET "\033[0m"
#define STYLE_BOLD "\033[1m"
#define STYLE_DIM "\033[2m"
#define STYLE_RED "\033[31m"
#define STYLE_GREEN "\033[32m"
#define STYLE_YELLOW "\033[33m"
#define STYLE_CYAN "\033[36m"

/* The terminal's columns, or else those of $COLUMNS; SIZE_MAX if lines may be of any length. */
size_t terminal_width(void);

/* How many of a table's rows to show: on a terminal, few enough that the first stay in sight. */
size_t terminal_rows_shown(size_t count);

/* True on a terminal that has colours, unless $NO_COLOR is set. */
bool terminal_has_colour(void);

/* Prints a paragraph, escaped and wrapped. */
__attribute__((format(printf, 2, 3))) void terminal_say(const char *style, const char *format, ...);

#endif
