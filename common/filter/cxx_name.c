#include "common/filter/cxx_name.h"

#include "common/base/affix.h"
#include "common/base/array.h"

#include <string.h>

#define KEYWORD "operator"

bool cxx_is_identifier_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_' || byte == '$' || (byte & 0x80);
}

size_t cxx_operator_length(const char *name, const char *at)
{
    /* Each comes before those that it starts with. */
    static const char *const symbols[] = {
        " new[]", " delete[]", " new", " delete", " co_await", " ",  "\"\"", "()", "[]", "<=>",
        "<<=",    ">>=",       "->*",  "<<",      ">>",        "<=", ">=",   "->", "++", "--",
        "&&",     "||",        "==",   "!=",      "+=",        "-=", "*=",   "/=", "%=", "^=",
        "&=",     "|=",        "<",    ">",       "+",         "-",  "*",    "/",  "%",  "^",
        "&",      "|",         "~",    "!",       "=",         ",",
    };

    if (*at != *KEYWORD || !starts_with(at, KEYWORD) ||
        (at > name && cxx_is_identifier_byte(at[-1])))
        return 0;
    const char *symbol = at + strlen(KEYWORD);
    for (size_t i = 0; i < ARRAY_COUNT(symbols); i++) {
        size_t length = strlen(symbols[i]);
        if (!starts_with(symbol, symbols[i]))
            continue;
        /* A conversion to `newton`; LLVM's `operator<<int>`, which is `operator<` of an int. */
        bool runs_on = cxx_is_identifier_byte(symbol[length]);
        if (runs_on && (cxx_is_identifier_byte(symbol[length - 1]) || !strcmp(symbols[i], "<<")))
            continue;
        return strlen(KEYWORD) + length;
    }
    return 0;
}

/* The end of the template arguments that open at `at`. In parentheses, '<' and '>' may compare. */
static const char *skip_arguments(const char *name, const char *at)
{
    int angles = 0, parentheses = 0;

    do {
        size_t length = cxx_operator_length(name, at);
        if (!length) {
            parentheses += (*at == '(') - (*at == ')');
            angles += parentheses ? 0 : (*at == '<') - (*at == '>');
        }
        at += length ? length : 1;
    } while (*at && angles);
    return at;
}

static const char *skip_unwanted(const char *name, const char *at, unsigned spelling)
{
    if (*at == ' ' && at > name && (at[-1] == ',' || at[-1] == '"' || at[1] == '>'))
        return at + 1;
    if (spelling & CXX_NO_ANONYMOUS_NAMESPACE && starts_with(at, CXX_ANONYMOUS_NAMESPACE "::"))
        return at + strlen(CXX_ANONYMOUS_NAMESPACE "::");
    const char *open = at + (*at == ' '); /* as in `operator< <int>` */
    if (*open == '<' && spelling & (CXX_NO_ARGUMENTS | CXX_NO_LAST_ARGUMENTS)) {
        const char *end = skip_arguments(name, open);
        if (spelling & CXX_NO_ARGUMENTS || !*end)
            return end;
    }
    return at;
}

bool cxx_respell(char *to, size_t size, const char *name, unsigned spelling)
{
    size_t used = 0;

    for (const char *at = name; *at;) {
        const char *wanted = skip_unwanted(name, at, spelling);
        if (wanted != at) {
            at = wanted;
            continue;
        }
        size_t length = cxx_operator_length(name, at);
        length += !length;
        if (used + length >= size)
            return false;
        memcpy(to + used, at, length);
        used += length;
        at += length;
    }
    to[used] = '\0';
    return true;
}
