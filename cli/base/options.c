#include "cli/base/options.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/text.h"
#include "common/base/array.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_OPTIONS = 32, HELP_COLUMN = 26, FIRST_LONG_CODE = UCHAR_MAX + 1 };

static const struct command_option help_option = {"help", 'h', NULL, "print this help", NULL, 0};

/* The tables, as getopt_long() wants them. */
struct parser {
    struct option options[MAX_OPTIONS + 1];
    const struct command_option *sources[MAX_OPTIONS];
    void *settings[MAX_OPTIONS];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
};

static int value_kind(const struct command_option *option)
{
    if (!option->argument)
        return no_argument;
    return *option->argument == '[' ? optional_argument : required_argument;
}

static void print_option(const struct command_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

    column += printf("--%s%s%s", option->name, value_kind(option) == optional_argument ? "" : " ",
                     option->argument ? option->argument : "");
    for (const char *line = option->help; *line; column = 0) {
        int length = (int)strcspn(line, "\n");

        printf("%*s%.*s\n", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, line);
        line += length + (line[length] != '\0');
    }
}

static void print_help(const struct command *command, const struct option_group *groups)
{
    printf("Usage: ttrace %s %s\n\n%s\n\nOptions:\n", command->name, command->synopsis,
           command->description);
    print_option(&help_option);
    for (; groups && groups->options; groups++) {
        if (groups->title)
            printf("\n%s:\n", groups->title);
        for (const struct command_option *option = groups->options; option->name; option++)
            print_option(option);
    }
}

static void parser_add(struct parser *parser, const struct command_option *option, void *settings)
{
    int i = parser->count++;

    if (i == MAX_OPTIONS)
        abort();
    parser->sources[i] = option;
    parser->settings[i] = settings;
    parser->options[i] = (struct option){option->name, value_kind(option), NULL,
                                         option->letter ? option->letter : FIRST_LONG_CODE + i};
    if (option->letter) {
        char *end = strchr(parser->letters, '\0');

        end[0] = option->letter;
        end[1] = option->argument ? ':' : '\0';
    }
}

__attribute__((noreturn)) static void refuse(const struct command *command, int code,
                                             const char *word)
{
    char letter[] = {'-', (char)optopt, '\0'};

    if (code == ':')
        usage_error(command, "option '%s' needs a value", word);
    if (optopt && optopt != help_option.letter && optopt < FIRST_LONG_CODE)
        word = letter;
    usage_error(command, "unknown option '%s'", word);
}

static struct operands parse(struct parser *parser, const struct command *command,
                             const struct option_group *groups, int argc, char **argv)
{
    int code;

    parser_add(parser, &help_option, NULL);
    for (const struct option_group *group = groups; group && group->options; group++) {
        for (const struct command_option *option = group->options; option->name; option++)
            parser_add(parser, option, group->settings);
    }

    optind = 0;
    while ((code = getopt_long(argc, argv, parser->letters, parser->options, NULL)) != -1) {
        int i = 0;

        while (i < parser->count && parser->options[i].val != code)
            i++;
        if (i == parser->count)
            refuse(command, code, argv[optind - 1]);
        if (parser->sources[i] == &help_option) {
            print_help(command, groups);
            exit(STATUS_OK);
        }
        parser->sources[i]->set((char *)parser->settings[i] + parser->sources[i]->offset, optarg);
    }
    return (struct operands){argv + optind, (size_t)(argc - optind)};
}

struct operands options_parse(const struct command *command, const struct option_group *groups,
                              int argc, char **argv)
{
    return parse(&(struct parser){.letters = ":"}, command, groups, argc, argv);
}

struct operands options_parse_leading(const struct command *command,
                                      const struct option_group *groups, int argc, char **argv)
{
    return parse(&(struct parser){.letters = "+:"}, command, groups, argc, argv);
}

void usage_error(const struct command *command, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *message = allocate_vprintf(format, arguments);
    va_end(arguments);
    message_exit("%s; see 'ttrace %s --help'", message, command->name);
}

void option_set_text(void *field, const char *value)
{
    *(const char **)field = value;
}

void option_set_flag(void *field, const char *value)
{
    (void)value;
    *(bool *)field = true;
}

int64_t option_parse_time(const char *option, const char *value)
{
    static const struct {
        const char *name;
        int ns;
    } units[] = {{"ns", 1},    {"us", 1000},    {"µs", 1000},
                 {"μs", 1000}, {"ms", 1000000}, {"s", 1000000000}};
    char *end;
    long double number = strtold(value, &end);
    bool is_decimal = end > value && value + strspn(value, " +-0123456789.") >= end;
    const char *unit = end + strspn(end, " ");

    if (is_decimal && number == 0 && !*unit)
        return 0;
    for (size_t i = 0; is_decimal && i < ARRAY_COUNT(units); i++) {
        size_t length = strlen(units[i].name);

        if (strncasecmp(unit, units[i].name, length) != 0 ||
            unit[length + strspn(unit + length, " ")])
            continue;
        if (fabsl(number * units[i].ns) >= 0x1p62L)
            message_exit("%s: %s is longer than any run", option, value);
        return llroundl(number * units[i].ns);
    }
    message_exit("%s takes a number and ns, us, ms or s, as in 1.5s, not '%s'", option, value);
}

size_t option_choose(const char *option, const char *value, const char *const *choices,
                     size_t count)
{
    char list[256] = "";

    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(list);

        if (strcasecmp(value, choices[i]) == 0)
            return i;
        snprintf(list + used, sizeof list - used, "%s%s", text_list_separator(i, count, " or "),
                 choices[i]);
    }
    message_exit("%s takes %s, not '%s'", option, list, value);
}
