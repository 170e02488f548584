#include "cli/base/walk.h"

#include "cli/base/message.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static int name_order(const FTSENT **left, const FTSENT **right)
{
    return strverscmp((*left)->fts_name, (*right)->fts_name);
}

struct walk walk_start(const char *top)
{
    FTS *tree = fts_open((char *[]){(char *)top, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, name_order);

    if (!tree)
        message_exit("%s: %m", top);
    return (struct walk){.tree = tree};
}

void walk_end(struct walk *walk)
{
    fts_close(walk->tree);
}

bool walk_next(struct walk *walk)
{
    FTSENT *entry;

    do
        entry = walk->entry = fts_read(walk->tree);
    while (entry && (entry->fts_info == FTS_DP || entry->fts_info == FTS_DC));
    if (!entry)
        return false;

    walk->path = entry->fts_path;
    walk->name = entry->fts_name;
    walk->depth = (size_t)entry->fts_level;
    walk->kind = entry->fts_info == FTS_D ? WALK_FOLDER : WALK_OTHER;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
        walk->kind = WALK_UNREADABLE;
        errno = entry->fts_errno;
    }
    return true;
}

void walk_skip(struct walk *walk)
{
    fts_set(walk->tree, walk->entry, FTS_SKIP);
}

bool is_folder(const char *path)
{
    struct stat file;
    return !stat(path, &file) && S_ISDIR(file.st_mode);
}

bool is_regular_file(const char *path)
{
    struct stat file;
    return !stat(path, &file) && S_ISREG(file.st_mode);
}
