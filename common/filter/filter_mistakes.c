#include "common/filter/filter_mistakes.h"

#include "common/base/affix.h"
#include "common/base/array.h"
#include "common/base/utf8.h"
#include "common/filter/cxx_name.h"
#include "common/filter/glob.h"

#include <string.h>

static const char comma[] = "has a comma; separate patterns with spaces, and put one that holds a "
                            "space or a comma in double quotes";

const char *filter_encoding_mistake(const char *text, size_t length)
{
    if (length >= 4 && (!memcmp(text + 1, "\0\0\0", 3) || !memcmp(text, "\0\0", 2) ||
                        !memcmp(text, "\xff\xfe\0\0", 4)))
        return "the file is UTF-32; save it as UTF-8";
    if (length >= 2 &&
        (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2) || !text[0] != !text[1]))
        return "the file is UTF-16; save it as UTF-8";
    return NULL;
}

const char *filter_character_mistake(const char *text, size_t length, size_t *size)
{
    static const char no_break[] = "a no-break space; type a plain space instead";
    static const char wide[] = "a Unicode space or line break; type a plain one instead";
    static const char invisible[] = "an invisible zero-width character; delete it";
    static const char control[] = "a control character; delete it";
    static const struct {
        const char *first, *last, *mistake;
    } ranges[] = {
        {"\x01", "\x08", control},
        {"\x0b", "\x1f", control},
        {"\x7f", "\x7f", control},
        {"\xc2\x80", "\xc2\x9f", control},
        {"\u00a0", "\u00a0", "a no-break space (U+00A0); type a plain space instead"},
        {"\u00ad", "\u00ad", "an invisible soft hyphen; delete it"},
        {"\u2007", "\u2007", no_break},
        {"\u2000", "\u200a", wide},
        {"\u200b", "\u200b", invisible},
        {"\u200e", "\u200f", invisible},
        {"\u2018", "\u201f", "a curly quote; type a straight double quote instead"},
        {"\u2028", "\u2029", wide},
        {"\u202f", "\u202f", no_break},
        {"\u205f", "\u205f", wide},
        {"\u2060", "\u2060", invisible},
        {"\u3000", "\u3000", wide},
        {"\ufeff", "\ufeff", invisible},
        {"\uff0c", "\uff0c", "a full-width comma; separate patterns with spaces"},
    };

    *size = utf8_character_size((const unsigned char *)text, length);
    if (!*text)
        return "a NUL byte; a filter is plain text, in UTF-8";
    if (!*size)
        return "a byte that is not UTF-8; save the file as UTF-8";
    if (*size == 1 && *text >= ' ' && *text < 0x7f)
        return NULL;
    for (size_t i = 0; i < ARRAY_COUNT(ranges); i++)
        if (strncmp(text, ranges[i].first, *size) >= 0 && strncmp(text, ranges[i].last, *size) <= 0)
            return ranges[i].mistake;
    return NULL;
}

static const char *word_mistake(const char *word, bool quoted)
{
    if (!*word)
        return "is empty; remove it, or the space in it";
    if (!quoted && *word == '\'')
        return "starts with a single quote; use double quotes";
    if (!quoted && strchr(word, ';'))
        return "has a semicolon; separate patterns with spaces, and write one rule a line";
    return NULL;
}

const char *filter_category_mistake(const char *name, bool quoted)
{
    if (!strcmp(name, "(none)"))
        return "is what reports call time with no category; choose another name";
    if (quoted)
        return word_mistake(name, quoted);
    if (strchr(name, ','))
        return "has a comma; put a space alone between a category's name and its patterns";
    if (ends_with(name, ":"))
        return "ends in a colon; put a space alone between a category's name and its patterns";
    if (strpbrk(name, "*?"))
        return "looks like a pattern, but a category's name comes first";
    return word_mistake(name, quoted);
}

static bool ends_in_escape(const char *glob)
{
    for (; *glob; glob++)
        if (*glob == '\\' && !*++glob)
            return true;
    return false;
}

static const char *glob_mistake(const char *glob, bool quoted)
{
    if (ends_in_escape(glob))
        return "ends in a backslash; a rule cannot go on in the next line, and paths use '/'";
    return word_mistake(glob, quoted);
}

const char *filter_file_mistake(const char *glob, bool quoted)
{
    if (!quoted && strchr(glob, ','))
        return comma;
    for (const char *at = glob; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (cxx_is_identifier_byte(at[1]))
            return "has a backslash; separate folders with '/'";
    return glob_mistake(glob, quoted);
}

/* What a name's glob has outside its operators' names. */
struct shape {
    int depth; /* of brackets, at the end */
    bool has_comma, has_slash, has_comment;
    bool ends_in_parameters;
};

static struct shape shape_of(const char *glob)
{
    struct shape shape = {0};
    bool in_parameters = false;

    for (const char *at = glob; *at; at++) {
        size_t length = cxx_operator_length(glob, at);
        if (length) {
            at += length - 1;
            continue;
        }
        if (!shape.depth) {
            shape.has_comma |= *at == ',';
            shape.has_slash |= *at == '/';
            shape.has_comment |= *at == '#' && !strchr(at, '}') && !strchr(at, '*');
            in_parameters = *at == '(' && at > glob && cxx_is_identifier_byte(at[-1]);
        }
        shape.depth += !!strchr("<([", *at) - !!strchr(">)]", *at);
        shape.ends_in_parameters = in_parameters && *at == ')' && !at[1];
    }
    return shape;
}

static bool names_source_file(const char *glob)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"};

    for (size_t i = 0; i < ARRAY_COUNT(endings); i++)
        if (ends_with(glob, endings[i]))
            return true;
    return false;
}

const char *filter_name_mistake(const char *glob, bool quoted)
{
    struct shape shape = shape_of(glob);
    /* A wildcard may stand for a bracket, as in "*int, int>::get". */
    bool is_whole = !glob_has_wildcard(glob);

    if (quoted ? shape.has_comma && !shape.depth && !strchr(glob, '>')
               : shape.has_comma || (shape.depth && ends_with(glob, ",")))
        return comma;
    if (!strncmp(glob, "//", 2) || !strncmp(glob, "/*", 2))
        return "is no comment; start one with '#'";
    if (shape.has_slash || names_source_file(glob))
        return "looks like a path; put 'file:' before it";
    if (shape.has_comment && !quoted)
        return "has a '#'; put a space before a comment";
    if (!quoted && ((shape.depth && is_whole) || ends_with(glob, "::operator")))
        return "is part of a name; put a name with spaces in double quotes";
    if (shape.ends_in_parameters && is_whole && !strstr(glob, "operator "))
        return "has parameters; write the function's name alone";
    if (*glob && !glob[strspn(glob, "=:")])
        return "is no pattern; put a space alone between the words of a rule";
    if (*glob == '!')
        return "starts with '!'; leave functions out with a later 'exclude' rule";
    return glob_mistake(glob, quoted);
}

const char *filter_library_mistake(const char *glob, bool quoted)
{
    if (ends_with(glob, ".so") || strstr(glob, ".so.") || ends_with(glob, ".a") ||
        names_source_file(glob) || shape_of(glob).has_slash)
        return "names a file, but 'lib:' takes the names of functions, as in lib:deflate*";
    return filter_name_mistake(glob, quoted);
}
