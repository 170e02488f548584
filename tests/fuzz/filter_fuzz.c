/* The input is a filter. One that is accepted is applied to a few functions, and to its own text as
 * a name and a path; one that is refused must have a message that is safe for a terminal. */
#include "common/base/utf8.h"
#include "common/filter/filter.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void check_message(const char *message)
{
    if (strncmp(message, "fuzz.filter:", strlen("fuzz.filter:")) != 0)
        abort();
    for (size_t size; *message; message += size) {
        size = utf8_character_size((const unsigned char *)message, strlen(message));
        if (!size || ((unsigned char)*message < ' ' && *message != '\t'))
            abort();
    }
}

static void check_verdict(const struct filter *filter, const struct filter_function *function)
{
    struct filter_verdict verdict = filter_apply(filter, function);

    if (verdict.timed != (verdict.timed_by.pattern != NULL) ||
        !verdict.category != !verdict.category_by.pattern ||
        (verdict.category && (!*verdict.category || !filter_has_categories(filter))))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct filter_error error;
    struct filter *filter = filter_parse("fuzz.filter", (const char *)data, size, &error);

    if (!filter) {
        check_message(error.message);
        return 0;
    }
    char *text = strndup((const char *)data, size < 200 ? size : 200);
    const struct filter_function functions[] = {
        {.name = "parse", .file = "src/../parse/lex.c", .trivial = true},
        {.name = "(anonymous namespace)::Map<int, A<é> >::operator< <int>", .symbol = "_Z1fv"},
        {.name = "std::sort", .file = "/usr/include/algorithm", .system = true},
        {.name = text, .file = text, .folder = text},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        check_verdict(filter, &functions[i]);
    free(text);
    filter_free(filter);
    return 0;
}
