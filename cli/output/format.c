#include "cli/output/format.h"

#include "cli/base/options.h"

void format_set(void *field, const char *value)
{
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv"};

    *(enum format *)field = option_choose("--format", value, names, sizeof names / sizeof *names);
}
