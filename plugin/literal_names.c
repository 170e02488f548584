#include "plugin/literal_names.h"

#include "plugin/heap.h"
#include "plugin/libc_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void literal_names_start(struct literal_names *names, const struct filter *filter)
{
    names->filter = filter;
    names->matched = must_have(calloc(filter_pattern_count(filter) + 1, sizeof(bool)));
}

void literal_names_free(struct literal_names *names)
{
    free(names->matched);
    free(names->list);
}

void literal_names_mark(struct literal_names *names, const struct filter_function *function,
                        bool called)
{
    if (names->filter)
        filter_mark_literals(names->filter, function, called, names->matched);
}

/* A filter lists the whole family, and few programs call all of it. None of these is a typo. */
static bool is_allocator_rule(const char *name)
{
    return !strncasecmp(name, "lib:", strlen("lib:")) && libc_allocates(name + strlen("lib:"));
}

const char *literal_names_list(struct literal_names *names, enum literal_names_list which,
                               size_t *size)
{
    free(names->list);

    FILE *list = must_have(open_memstream(&names->list, size));
    for (size_t i = 0; names->filter && i < filter_pattern_count(names->filter); i++) {
        const char *name = filter_literal_name(names->filter, i);

        if (name && !is_allocator_rule(name) && (which == LITERAL_NAMES_ALL || names->matched[i]))
            fprintf(list, "%c%s%c", which == LITERAL_NAMES_ALL ? '-' : '+', name, '\0');
    }
    fputc('\0', list);
    if (fclose(list) != 0)
        out_of_memory();
    return *size > 1 ? names->list : NULL;
}
