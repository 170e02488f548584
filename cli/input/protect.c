#include "cli/input/protect.h"

#include "cli/base/message.h"
#include "cli/input/files/input_file.h"

#include <string.h>

static bool is_merged(const char *path)
{
    struct profile identity = {0};
    struct input_error error;
    bool merged =
        input_file_identify(path, &identity, &error) && input_file_is_merged(path, &identity);

    profile_free(&identity);
    return merged;
}

void protect_traces(const char *output, bool is_merge)
{
    if (!strcmp(output, "-") || !input_file_is_trace(output))
        return;
    if (!is_merge || !is_merged(output))
        message_exit(
            "%s: this is a trace, and would be lost; give -o another name, or remove the file",
            output);
}
