#include "common/base/path.h"

#include <stdbool.h>
#include <string.h>

void path_tidy(char *path)
{
    char *to = path + (*path == '/');
    char *floor = to; /* what lies before it is the root, or a run of ".." */

    for (const char *from = to; *from;) {
        size_t length = strcspn(from, "/");
        size_t size = length + (from[length] == '/');
        bool is_parent = length == 2 && !strncmp(from, "..", 2);

        if (is_parent && to > floor) {
            do
                to--;
            while (to > floor && to[-1] != '/');
        } else if (length > 1 || (length == 1 && *from != '.')) {
            to = (char *)memmove(to, from, size) + size;
            if (is_parent)
                floor = to;
        }
        from += size;
    }
    *to = '\0';
}
