#include "runtime/base/message.h"

#include "runtime/base/mutex.h"
#include "runtime/base/os/files.h"
#include "runtime/base/text.h"

#include <errno.h>
#include <unistd.h>

enum { QUEUE_SIZE = 16 << 10, PART_SIZE = 1024, ERRORS = 160 };

/* It only fills: each line is said once, so there are few. */
static char queue[QUEUE_SIZE];
static size_t queued, written;

static size_t append(size_t length, const char *part)
{
    for (size_t at = 0; part[at] && at < PART_SIZE && length < QUEUE_SIZE - 1; at++)
        queue[length++] = (unsigned char)part[at] < ' ' || part[at] == 0x7f ? '?' : part[at];
    return length;
}

void message_parts(const char *const *parts)
{
    ASSERT_LOCKED();
    if (queued == QUEUE_SIZE)
        return;

    size_t length = append(queued, "ttrace: ");
    for (; *parts; parts++)
        length = append(length, *parts);
    queue[length++] = '\n';
    __atomic_store_n(&queued, length, __ATOMIC_RELEASE);
}

/* libc's strerror() may lock and allocate, and the one that does not is too new to rely on. */
static const char *const reasons[ERRORS] = {
    [EPERM] = "Operation not permitted",
    [ENOENT] = "No such file or directory",
    [EIO] = "Input/output error",
    [EAGAIN] = "Resource temporarily unavailable",
    [ENOMEM] = "Cannot allocate memory",
    [EACCES] = "Permission denied",
    [EEXIST] = "File exists",
    [ENODEV] = "No such device",
    [ENOTDIR] = "Not a directory",
    [EISDIR] = "Is a directory",
    [EINVAL] = "Invalid argument",
    [ENFILE] = "Too many open files in system",
    [EMFILE] = "Too many open files",
    [EFBIG] = "File too large",
    [ENOSPC] = "No space left on device",
    [EROFS] = "Read-only file system",
    [ENAMETOOLONG] = "File name too long",
    [ENOSYS] = "Function not implemented",
    [ELOOP] = "Too many levels of symbolic links",
    [EBADMSG] = "Bad message",
    [ESTALE] = "Stale file handle",
    [EDQUOT] = "Disk quota exceeded",
};

void message_fault(int error, const char *what, const char *path, const char *outcome)
{
    static bool said[ERRORS];
    unsigned number = (unsigned)error % ERRORS;
    char bytes[16];
    struct text other = TEXT_IN(bytes);

    text_add(&other, "error ");
    text_add_number(&other, number);
    if (!said[number])
        MESSAGE(what, path ? " " : "", path ? path : "", ": ",
                reasons[number] ? reasons[number] : other.bytes, "; ", outcome);
    said[number] = true;
}

void message_cap(enum profile_loss loss, const char *text)
{
    static bool said[PROFILE_LOSS_KINDS];

    if (!said[loss])
        MESSAGE(text);
    said[loss] = true;
}

void message_flush(void)
{
    size_t from = __atomic_load_n(&written, __ATOMIC_RELAXED);
    size_t to = __atomic_load_n(&queued, __ATOMIC_ACQUIRE);

    if (from < to &&
        __atomic_compare_exchange_n(&written, &from, to, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        os_write(STDERR_FILENO, queue + from, to - from);
}

void message_forget(void)
{
    written = queued;
}
