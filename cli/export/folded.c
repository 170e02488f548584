#include "cli/export/folded.h"

#include "cli/base/names.h"
#include "cli/base/text.h"
#include "cli/export/stacks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The format has no quoting, so what it would take for syntax is replaced. That includes the space
 * in "pass 2": a line that ends in two numbers is read as a before and an after. */
static const char *frame_text(const char *name)
{
    char *text = text_escape(name);
    char *space = strrchr(text, ' ');

    for (char *semicolon = text; (semicolon = strchr(semicolon, ';'));)
        *semicolon = ':';
    if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0')
        *space = '_';

    const char *interned = name_intern(text);
    free(text);
    return interned;
}

static void write_line(FILE *stream, const struct stack *stacks, uint32_t innermost, uint64_t ns)
{
    const char *names[STACK_DEPTH_LIMIT];
    size_t count = 0;

    for (uint32_t at = innermost; at != STACK_NO_PARENT; at = stacks[at].parent)
        names[count++] = stacks[at].name;
    while (count--) {
        fputs(names[count], stream);
        putc(count ? ';' : ' ', stream);
    }
    fprintf(stream, "%" PRIu64 "\n", ns);
}

void folded_write(FILE *stream, const struct call_paths *paths, enum time_kind time)
{
    struct stack_list list = stacks_of(paths, STACKS_BY_NAME | STACKS_LIMITED);

    for (uint32_t i = 0; i < list.count; i++) {
        uint64_t ns = figures_time(&list.stacks[i].figures, time);

        list.stacks[i].name = frame_text(list.stacks[i].name);
        if (ns)
            write_line(stream, list.stacks, i, ns);
    }
    stacks_free(&list);
}
