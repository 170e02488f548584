#include "cli/base/output_file.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "common/base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *given_path;
static char *target_path;
static char *volatile temporary_path; /* NULL unless there is a file to remove */

__attribute__((noreturn)) static void fail(void)
{
    const char *cause = errno ? strerror(errno) : "a write failed";
    message_exit("cannot write %s: %s", given_path, cause);
}

static void remove_temporary(void)
{
    if (temporary_path)
        unlink(temporary_path);
}

static void remove_and_end(int number)
{
    remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

static void guard_temporary(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

    atexit(remove_temporary);
    for (size_t index = 0; index < ARRAY_COUNT(endings); index++)
        if (signal(endings[index], remove_and_end) == SIG_IGN)
            signal(endings[index], SIG_IGN);
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* A hidden file beside the target, which is where a symbolic link leads. */
static FILE *open_temporary(const char *path, mode_t mode)
{
    if (!(target_path = realpath(path, NULL)))
        target_path = allocated(strdup(path));
    char *folder = allocated(strdup(target_path));
    char *name = allocate_printf("%s/.ttrace-XXXXXX.tmp", dirname(folder));
    free(folder);

    guard_temporary();
    int descriptor = mkostemps(name, strlen(".tmp"), O_CLOEXEC);
    if (descriptor < 0)
        fail();
    temporary_path = name;
    fchmod(descriptor, mode); /* Some file systems have no modes. */
    return fdopen(descriptor, "w");
}

/* Also by a name such as /dev/stdout, which may lead to a file that the shell has opened. */
static bool is_stdout(const struct stat *file)
{
    struct stat out;
    return !fstat(STDOUT_FILENO, &out) && out.st_dev == file->st_dev && out.st_ino == file->st_ino;
}

static FILE *open_stream(const char *path)
{
    struct stat file;

    if (!strcmp(path, "-"))
        return fdopen(dup(STDOUT_FILENO), "w");
    if (stat(path, &file))
        return errno == ENOENT && *path ? open_temporary(path, new_file_mode()) : NULL;
    if (is_stdout(&file))
        return open_stream("-");
    if (!S_ISREG(file.st_mode))
        return fopen(path, "we");
    return access(path, W_OK) ? NULL : open_temporary(path, file.st_mode & 0777);
}

FILE *output_file_open(const char *path)
{
    given_path = path;
    signal(SIGXFSZ, SIG_IGN); /* The write fails instead, and that is reported. */

    FILE *stream = open_stream(path);
    if (!stream)
        fail();
    return stream;
}

int output_file_write(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length ? 0 : EIO;
}

void output_file_commit(FILE *stream)
{
    char *temporary = temporary_path;

    if (fflush(stream) || ferror(stream) || fclose(stream))
        fail();
    if (temporary && rename(temporary, target_path))
        fail();
    temporary_path = NULL;
    free(temporary);
    free(target_path);
    target_path = NULL;
}
