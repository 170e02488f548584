/* A subcommand's options are tables, which both the parser and --help read. */
#ifndef TTRACE_OPTIONS_H
#define TTRACE_OPTIONS_H

#include "cli/base/command.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A table of these ends with one that has no name. */
struct command_option {
    const char *name;
    char letter;          /* its short form, or 0 */
    const char *argument; /* the value's name in --help; NULL if it takes none; "[=N]" if it may */
    const char *help;     /* a newline continues it in the same column */
    /* Stores the value in the field, or exits. */
    void (*set)(void *field, const char *value);
    size_t offset; /* of the field in the group's settings */
};

/* A list of these ends with one that has no options. */
struct option_group {
    const struct command_option *options;
    void *settings;
    const char *title; /* its heading in --help; NULL for the first group */
};

/* What is left of the command line. A null pointer follows the last value. */
struct operands {
    char **values;
    size_t count;
};

/* Options may follow operands. Exits after --help, and on bad usage. `groups` may be NULL. */
struct operands options_parse(const struct command *command, const struct option_group *groups,
                              int argc, char **argv);

/* The same, but the first operand ends the options: the rest is another program's command line. */
struct operands options_parse_leading(const struct command *command,
                                      const struct option_group *groups, int argc, char **argv);

/* Prints the message and where to find help, and exits. */
__attribute__((noreturn, format(printf, 2, 3))) void usage_error(const struct command *command,
                                                                 const char *format, ...);

/* A setter for a `const char *`. */
void option_set_text(void *field, const char *value);

/* A setter for a `bool`, which the option's presence makes true. */
void option_set_flag(void *field, const char *value);

/* For setters: a TIME such as "1.5s" or "-200ms", in nanoseconds. Exits, naming `option`, on
 * anything else. */
int64_t option_parse_time(const char *option, const char *value);

/* For setters: the index of `value` among `count` choices. If it is none of them, exits with a
 * message that names `option` ("--by") and the choices. */
size_t option_choose(const char *option, const char *value, const char *const *choices,
                     size_t count);

#endif
