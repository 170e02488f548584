/* A demangled signature is read from its end, because its return type can hold any expression.
 * That is done on its *shape*: a copy in which the brackets and spaces of odd words are hidden.
 *
 *     text   bool ns::operator< <int>(A const&, A const&)
 *     shape  bool ns::__________<int>(A const&, A const&)
 */
#include "common/filter/symbol_name.h"

#include "common/base/affix.h"
#include "common/base/array.h"
#include "common/filter/cxx_name.h"

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* <cxxabi.h> is C++. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

enum { LETTER = '_', CONVERSION = 1, QUALIFIER, DROPPED };

static char *must_have(char *copy)
{
    if (!copy)
        errx(EXIT_FAILURE, "out of memory");
    return copy;
}

const char *name_symbol(const char *assembler_name)
{
    return assembler_name + (*assembler_name == '*' || *assembler_name == '\1');
}

static size_t prefix_length(const char *text, const char *prefix)
{
    return starts_with(text, prefix) ? strlen(prefix) : 0;
}

static void cut(char *start, const char *end)
{
    memmove(start, end, strlen(end) + 1);
}

/* Removes ABI tags, modules, a constraint, and the space that demanglers put in `operator"" _kg`.
 */
static void remove_extras(char *text)
{
    for (char *at = text, *end; (at = strstr(at, "[abi:")) && (end = strchr(at, ']'));)
        cut(at, end + 1);
    for (char *at = text, *end; (at = strchr(at, '@')); cut(at, end))
        for (end = at + 1; cxx_is_identifier_byte(*end) || (*end == '.' && end[1] != '.');)
            end++;
    for (char *at = text; (at = strstr(at, "\"\" "));)
        cut(at + 2, at + 3);

    char *constraint = strstr(text, " requires ");
    if (constraint && memchr(text, ')', constraint - text))
        *constraint = '\0';
}

static size_t qualifiers_length(const char *text)
{
    static const char *const qualifiers[] = {" const", " volatile", " restrict",
                                             " &&",    " &",        " noexcept"};
    size_t length = 0;

    for (size_t i = 0; i < ARRAY_COUNT(qualifiers); i++) {
        size_t more = prefix_length(text + length, qualifiers[i]);
        if (!cxx_is_identifier_byte(text[length + more]))
            length += more;
    }
    return length;
}

/* Hides the odd word that starts at `at`, if there is one, and returns its length. */
static size_t hide_word(const char *text, const char *at, char *shape)
{
    size_t length = cxx_operator_length(text, at);

    if (length) {
        length += prefix_length(at + length, " <") != 0;
        memset(shape, length == prefix_length(at, "operator ") ? CONVERSION : LETTER, length);
    } else if (at > text && at[-1] == ')' && (length = qualifiers_length(at))) {
        memset(shape, QUALIFIER, length);
    } else if (*at == '(' && (length = prefix_length(at, CXX_ANONYMOUS_NAMESPACE))) {
        memset(shape, LETTER, length);
    }
    return length;
}

static char *shape_of(const char *text)
{
    char *shape = must_have(strdup(text));

    for (size_t at = 0, length; text[at]; at += length ? length : 1)
        length = hide_word(text, text + at, shape + at);
    return shape;
}

static bool closes(char shape)
{
    return shape == ')' || shape == ']' || shape == '}';
}

/* Where the brackets open that end before `end`, or 0. Within others, '<' and '>' may compare. */
static size_t opening(const char *shape, size_t end)
{
    int others = 0, angles = 0;

    do {
        char next = shape[--end];
        others += closes(next) - (next == '(' || next == '[' || next == '{');
        angles += others ? 0 : (next == '>') - (next == '<');
    } while (end && (others || angles));
    return end;
}

static size_t skip_qualifiers(const char *shape, size_t end)
{
    while (end && shape[end - 1] == QUALIFIER)
        end--;
    return end;
}

/* Where the parameters open, or 0. They are not the last brackets where the function returns a
 * pointer to a function or an array: `void (*pick<int>(int))(char)`, `int (&row<int>()) [3]`. */
static size_t find_parameters(const char *shape)
{
    size_t parameters = 0;

    for (size_t end = strlen(shape);; end--) {
        end = skip_qualifiers(shape, end);
        if (end && shape[end - 1] == ')') {
            end = parameters = opening(shape, end);
        } else {
            size_t bounds_end = end;
            while (end && (shape[end - 1] == ']' || shape[end - 1] == ' '))
                end = shape[end - 1] == ']' ? opening(shape, end) : end - 1;
            if (end == bounds_end)
                return parameters;
        }
        if (!end || shape[end - 1] != ')')
            return parameters;
    }
}

/* Where the name starts that ends at `end`. On the way it marks the parameters of the functions
 * that the name is local to. A conversion's name has a type, with spaces of its own. */
static size_t find_name(char *shape, size_t end)
{
    size_t start = 0;

    for (size_t at = end; at;) {
        size_t unqualified = skip_qualifiers(shape, at);
        char last = shape[unqualified - 1];

        if (closes(last) || last == '>') {
            size_t open = opening(shape, unqualified);
            if (last == ')' && shape[at] == ':')
                memset(shape + open, DROPPED, at - open);
            at = open;
            continue;
        }
        if (last == CONVERSION)
            start = 0;
        else if (!start && strchr(" *&(", last))
            start = at;
        at--;
    }
    return start;
}

/* Cuts a signature down to its name. A thunk's keeps the words that say what it is. */
static void keep_name(char *text, bool is_special)
{
    remove_extras(text);

    char *shape = shape_of(text), *to = text;
    size_t end = find_parameters(shape);
    if (end) {
        size_t start = find_name(shape, end);
        for (size_t at = is_special ? 0 : start; at < end; at++)
            if (shape[at] != DROPPED)
                *to++ = text[at];
        *to = '\0';
    }
    free(shape);
}

char *name_from_symbol(const char *symbol, name_demangler *fallback)
{
    symbol = name_symbol(symbol);
    size_t before_suffix = strcspn(symbol, ".");
    char *plain = must_have(strndup(symbol, before_suffix ? before_suffix : strlen(symbol)));
    if (!prefix_length(plain, "_Z"))
        return plain;

    char *name = __cxa_demangle(plain, NULL, NULL, NULL);
    if (!name && fallback)
        name = fallback(plain);
    if (!name)
        return plain;
    keep_name(name, plain[2] == 'T' || plain[2] == 'G');
    free(plain);
    return name;
}

char *name_complete_variant(const char *symbol, const char *name, name_demangler *fallback)
{
    char *variant = must_have(strdup(name_symbol(symbol)));

    for (char *at = variant; prefix_length(variant, "_Z") && (at = strpbrk(at, "CD")); at++) {
        if (at[1] != '2')
            continue;
        at[1] = '1';

        /* The two letters may as well be the end of an identifier. */
        char *its_name = name_from_symbol(variant, fallback);
        bool is_same = !strcmp(its_name, name);
        free(its_name);
        if (is_same)
            return variant;
        at[1] = '2';
    }
    free(variant);
    return NULL;
}
