/* Reads a filter's text into patterns. */
#include "common/filter/filter.h"

#include "common/base/array.h"
#include "common/filter/filter.h"
#include "common/filter/filter_mistakes.h"
#include "common/filter/filter_patterns.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { LARGEST_FILE_MB = 16, LONGEST_WORD = 4096, LONGEST_QUOTATION = 200 };

struct parser {
    struct filter *filter;
    struct filter_error *error;
    const char *path;
    unsigned line;
    const char *at, *line_end;
};

struct word {
    char written[LONGEST_WORD + 1]; /* empty at the end of the line */
    char text[LONGEST_WORD + 1];    /* without its quotes */
    bool quoted;
};

__attribute__((format(printf, 2, 3))) static bool fail(const struct parser *parser,
                                                       const char *format, ...)
{
    char *message = parser->error->message;
    va_list arguments;

    int used = sprintf(message, "%.500s:%u: ", parser->path, parser->line);
    va_start(arguments, format);
    vsnprintf(message + used, sizeof parser->error->message - used, format, arguments);
    va_end(arguments);
    return false;
}

/* How much of a word to show in a message: whole characters only. */
static int quotation_length(const struct word *word)
{
    size_t length = strnlen(word->written, LONGEST_QUOTATION);

    while ((word->written[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

/* Fails if there is a mistake. */
static bool check(const struct parser *parser, const struct word *word, const char *mistake)
{
    return !mistake || fail(parser, "'%.*s' %s", quotation_length(word), word->written, mistake);
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

/* Not strncasecmp(), to which 'I' is not 'i' in a Turkish locale. `keyword` is in lower case. */
static bool starts_with_keyword(const char *text, const char *keyword)
{
    for (; *keyword; text++, keyword++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *keyword)
            return false;
    return true;
}

/* The length of a piece of a word in which a double quote is only a character, or 0. */
static size_t literal_quotes(const char *at, const char *end)
{
    static const char *const pieces[] = {"operator\"\"", "\\\"", "\\\\"};

    for (size_t i = 0; i < ARRAY_COUNT(pieces); i++) {
        size_t length = strlen(pieces[i]);
        if ((size_t)(end - at) >= length && !memcmp(at, pieces[i], length))
            return length;
    }
    return 0;
}

static bool read_word(struct parser *parser, struct word *word)
{
    *word->written = *word->text = '\0';
    word->quoted = false;
    while (parser->at < parser->line_end && is_blank(*parser->at))
        parser->at++;
    if (parser->at < parser->line_end && *parser->at == '#')
        parser->at = parser->line_end;

    const char *start = parser->at, *at = start, *closed = NULL;
    char *text = word->text;
    bool open = false;
    for (size_t size; at < parser->line_end && (open || !is_blank(*at)); at += size) {
        const char *mistake = filter_character_mistake(at, parser->line_end - at, &size);
        if (mistake)
            return fail(parser, "the line has %s", mistake);
        size_t literal = literal_quotes(at, parser->line_end);
        size = literal ? literal : size;
        if (at + size - start > LONGEST_WORD)
            return fail(parser, "a word is longer than %d bytes; use a wildcard", LONGEST_WORD);
        if (*at != '"')
            text = mempcpy(text, at, size);
        else if (!(open = !open) && !closed)
            closed = at + 1;
    }
    *text = '\0';
    *(char *)mempcpy(word->written, start, at - start) = '\0';
    word->quoted = closed;
    parser->at = at;

    if (open)
        return check(parser, word, "has no closing double quote");
    if (closed && closed < at)
        return check(parser, word,
                     *closed == ',' ? "has a comma; separate patterns with spaces"
                                    : "goes on after its closing quote; put a space there");
    return true;
}

static const struct {
    const char *prefix;
    const char *(*mistake)(const char *glob, bool quoted);
} kinds[] = {
    [FILTER_NAME] = {"", filter_name_mistake},
    [FILTER_FILE] = {"file:", filter_file_mistake},
    [FILTER_LIBRARY] = {"lib:", filter_library_mistake},
};

/* `file::name` and `lib::name` are names. */
static enum filter_kind kind_of(const struct word *word)
{
    for (enum filter_kind kind = FILTER_FILE; kind <= FILTER_LIBRARY; kind++)
        if (starts_with_keyword(word->text, kinds[kind].prefix) &&
            word->text[strlen(kinds[kind].prefix)] != ':')
            return kind;
    return FILTER_NAME;
}

static bool add_pattern(struct parser *parser, struct filter_pattern rule, const struct word *word)
{
    rule.kind = kind_of(word);
    rule.written = word->written;
    rule.unquoted = word->text;
    rule.glob = word->text + strlen(kinds[rule.kind].prefix);
    if (!check(parser, word, kinds[rule.kind].mistake(rule.glob, word->quoted)))
        return false;
    return filter_add(parser->filter, &rule) || fail(parser, "%s", strerror(ENOMEM));
}

static const struct {
    const char *keyword, *needs;
} rules[] = {
    [FILTER_CATEGORY] = {"category", "a name and at least one pattern"},
    [FILTER_INCLUDE] = {"include", "at least one pattern"},
    [FILTER_EXCLUDE] = {"exclude", "at least one pattern"},
    [FILTER_YIELDS] = {"yields", "at least one pattern"},
};

static bool find_rule(const struct parser *parser, const struct word *word, enum filter_rule *rule)
{
    for (*rule = 0; *rule < ARRAY_COUNT(rules); ++*rule) {
        const char *keyword = rules[*rule].keyword;
        if (!starts_with_keyword(word->written, keyword))
            continue;
        if (!word->written[strlen(keyword)])
            return true;
        if (word->written[strlen(keyword)] == ',')
            return check(parser, word, "has a comma; separate the words of a rule with spaces");
    }
    return fail(parser,
                "unknown rule '%.*s'; a line starts with category, include, exclude, yields or #",
                quotation_length(word), word->written);
}

static bool parse_rule(struct parser *parser, enum filter_rule kind)
{
    struct filter_pattern rule = {.rule = kind, .line = parser->line};
    struct word name, word;

    if (kind == FILTER_CATEGORY && !read_word(parser, &name))
        return false;
    if (!read_word(parser, &word))
        return false;
    if (!*word.written)
        return fail(parser, "'%s' needs %s", rules[kind].keyword, rules[kind].needs);
    if (kind == FILTER_CATEGORY) {
        rule.category = name.text;
        if (!check(parser, &name,
                   kind_of(&name) != FILTER_NAME ? "is a pattern, but a category's name comes first"
                                                 : filter_category_mistake(name.text, name.quoted)))
            return false;
    }
    while (*word.written)
        if (!add_pattern(parser, rule, &word) || !read_word(parser, &word))
            return false;
    return true;
}

static bool parse_line(struct parser *parser)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    enum filter_rule rule;
    struct word word;

    /* On any line, since filters are joined with cat. */
    while ((size_t)(parser->line_end - parser->at) >= mark &&
           !memcmp(parser->at, BYTE_ORDER_MARK, mark))
        parser->at += mark;
    if (!read_word(parser, &word))
        return false;
    return !*word.written || (find_rule(parser, &word, &rule) && parse_rule(parser, rule));
}

static bool parse_lines(struct parser *parser, const char *text, const char *end)
{
    const char *mistake = filter_encoding_mistake(text, end - text);

    if (mistake)
        return fail(parser, "%s", mistake);
    for (; text < end; parser->line++) {
        parser->at = text;
        while (text < end && *text != '\n' && *text != '\r')
            text++;
        parser->line_end = text;
        if (!parse_line(parser))
            return false;
        text += text < end && *text == '\r';
        text += text < end && *text == '\n';
    }
    return true;
}

struct filter *filter_parse(const char *path, const char *text, size_t length,
                            struct filter_error *error)
{
    struct parser parser = {
        .filter = filter_create(text, length), .error = error, .path = path, .line = 1};

    if (parser.filter ? parse_lines(&parser, text, text + length)
                      : fail(&parser, "%s", strerror(ENOMEM)))
        return parser.filter;
    filter_free(parser.filter);
    return NULL;
}

struct filter *filter_load(const char *path, struct filter_error *error)
{
    /* Pages that are never touched cost nothing, and this serves a pipe as well as a file. */
    size_t largest = (size_t)LARGEST_FILE_MB << 20;
    char *text = malloc(largest + 1);
    FILE *file = text ? fopen(path, "re") : NULL;
    size_t length = file ? fread(text, 1, largest + 1, file) : 0;
    struct filter *filter = NULL;

    if (!file || ferror(file))
        snprintf(error->message, sizeof error->message, "%.500s: cannot read the filter: %s", path,
                 strerror(errno));
    else if (length > largest)
        snprintf(error->message, sizeof error->message,
                 "%.500s: a filter has at most %d MB; is this the right file?", path,
                 LARGEST_FILE_MB);
    else
        filter = filter_parse(path, text, length, error);
    if (file)
        fclose(file);
    free(text);
    return filter;
}
