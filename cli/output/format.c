#include "cli/output/format.h"

#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/output/terminal.h"
#include "common/base/array.h"

void format_set(void *field, const char *value)
{
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv"};

    *(enum format *)field = option_choose("--format", value, names, ARRAY_COUNT(names));
}

void format_say(enum format format, const char *style, const char *sentence)
{
    if (format == FORMAT_TABLE)
        terminal_say(style, "%s", sentence);
    else
        message_warn("%s", sentence);
}
