#include "common/filter/glob.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <wctype.h>

/* Takes one character. Its bytes, as one number, sort as the characters do. */
static uint32_t take(const char **text)
{
    uint32_t character = (unsigned char)*(*text)++;

    while (character >= 0xc0 && character < 1U << 24 && (**text & 0xc0) == 0x80)
        character = character << 8 | (unsigned char)*(*text)++;
    return character;
}

static uint32_t take_escaped(const char **glob)
{
    *glob += (*glob)[0] == '\\' && (*glob)[1];
    return take(glob);
}

/* Takes a class such as "[:digit:]", if that is what comes next. Classes hold only ASCII. */
static bool take_class(const char **glob, uint32_t character, bool *found)
{
    char name[sizeof "xdigit"];

    if (strncmp(*glob, "[:", 2) != 0)
        return false;
    int length = (int)strspn(*glob + 2, "abcdefghijklmnopqrstuvwxyz");
    if (strncmp(*glob + 2 + length, ":]", 2) != 0)
        return false;
    snprintf(name, sizeof name, "%.*s", length, *glob + 2);
    *found |= character < 0x80 && iswctype(character, wctype(name));
    *glob += length + 4;
    return true;
}

/* Returns the end of the bracket expression at `glob`, or NULL if it has none. */
static const char *test_bracket(const char *glob, uint32_t character, bool *matches)
{
    bool negated = glob[1] == '!' || glob[1] == '^', found = false;

    glob += 1 + negated;
    for (const char *first = glob; *glob != ']' || glob == first;) {
        if (!*glob)
            return NULL;
        if (take_class(&glob, character, &found))
            continue;
        uint32_t low = take_escaped(&glob), high = low;
        if (glob[0] == '-' && glob[1] && glob[1] != ']') {
            glob++;
            high = take_escaped(&glob);
        }
        found |= low <= character && character <= high;
    }
    *matches = found != negated;
    return glob + 1;
}

bool glob_has_wildcard(const char *glob)
{
    for (bool unused; *glob; take_escaped(&glob))
        if (*glob == '*' || *glob == '?' || (*glob == '[' && test_bracket(glob, 0, &unused)))
            return true;
    return false;
}

struct position {
    const char *glob, *text;
};

/* Steps over one character, where the glob has no star. */
static bool step(struct position *at, bool is_path)
{
    if (!*at->glob || !*at->text)
        return false;

    uint32_t character = take(&at->text);
    bool matches = true;
    const char *end = *at->glob == '?'   ? at->glob + 1
                      : *at->glob == '[' ? test_bracket(at->glob, character, &matches)
                                         : NULL;
    if (!end)
        return take_escaped(&at->glob) == character;
    at->glob = end;
    return matches && !(is_path && character == '/');
}

/* What follows a star, and where that was last tried. */
struct star {
    struct position after;
    enum { STAR_NONE, STAR_IN_FOLDER, STAR_ANYTHING, STAR_WHOLE_FOLDERS } reach;
};

/* Lets the star take more of the text. */
static bool widen(struct star *star)
{
    const char **text = &star->after.text;

    if (star->reach == STAR_NONE || !**text || (star->reach == STAR_IN_FOLDER && **text == '/'))
        return false;
    if (star->reach != STAR_WHOLE_FOLDERS)
        return take(text);
    const char *slash = strchr(*text, '/');
    if (slash)
        *text = slash + 1;
    return slash;
}

/* A later star can take whatever an earlier one of its reach could. So only the last of each is
 * ever widened, and no glob takes exponential time. */
static bool match(const char *glob, const char *text, bool is_path)
{
    struct position at = {glob, text};
    struct star near = {0}, far = {0};

    while (*at.glob || *at.text) {
        if (*at.glob == '*') {
            bool starts_folder = at.glob == glob || at.glob[-1] == '/';
            size_t stars = strspn(at.glob, "*");

            at.glob += stars;
            if (is_path && stars == 1) {
                near = (struct star){at, STAR_IN_FOLDER};
                continue;
            }
            bool whole = is_path && starts_folder && *at.glob == '/';
            at.glob += whole;
            far = (struct star){at, whole ? STAR_WHOLE_FOLDERS : STAR_ANYTHING};
            near.reach = STAR_NONE;
        } else if (step(&at, is_path)) {
            continue;
        } else if (widen(&near)) {
            at = near.after;
        } else if (widen(&far)) {
            at = far.after;
            near.reach = STAR_NONE;
        } else {
            return false;
        }
    }
    return true;
}

bool glob_matches(const char *glob, const char *text)
{
    return match(glob, text, false);
}

bool glob_matches_path(const char *glob, const char *path)
{
    return match(glob, path, true);
}
