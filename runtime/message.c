#include "message.h"

#include "os.h"

#include <string.h>
#include <unistd.h>

enum { QUEUE_SIZE = 16 << 10, PART_SIZE = 1024, ERRORS = 256 };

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
    if (queued == QUEUE_SIZE)
        return;

    size_t length = append(queued, "ttrace: ");
    for (; *parts; parts++)
        length = append(length, *parts);
    queue[length++] = '\n';
    __atomic_store_n(&queued, length, __ATOMIC_RELEASE);
}

void message_fault(int error, const char *what, const char *path, const char *outcome)
{
    static bool said[ERRORS];
    const char *reason = strerrordesc_np(error);

    if (!said[(unsigned)error % ERRORS])
        MESSAGE(what, path ? " " : "", path ? path : "", ": ", reason ? reason : "unknown error",
                "; ", outcome);
    said[(unsigned)error % ERRORS] = true;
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
