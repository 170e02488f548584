#include "image.h"

#include "clock.h"
#include "os.h"
#include "text.h"

#include <errno.h>
#include <sys/random.h>
#include <sys/utsname.h>

enum { STAT_START_TIME = 22, STAT_TICK_NS = 10000000 };

struct image image;

void image_begin(bool forked)
{
    static struct utsname system;
    struct text host = TEXT_IN(image.host);
    uint64_t random = 0;

    image.pid = (uint32_t)OS(getpid);
    image.forked = forked;
    image.start = clock_now_bare();
    image.start_unix_ns = os_clock_ns(CLOCK_REALTIME);
    OS(getrandom, &random, sizeof random, GRND_NONBLOCK);
    image.id = (random ^ image.start_unix_ns ^ (uint64_t)image.pid << 40) | 1;
    OS(uname, &system);
    text_add(&host, system.nodename);
    /* By the time of a fork, a server may have written its status over argv[0]. */
    if (!forked)
        text_fill(image.name, sizeof image.name - 1,
                  *program_invocation_short_name ? program_invocation_short_name : "program");
}

bool image_is_ours(void)
{
    long pid = OS(getpid);
    return pid == image.pid || os_failed(pid) || (int32_t)image.pid < 0;
}

bool image_stat_field(int field, uint64_t *value)
{
    char line[1024];
    const char *cursor = NULL;

    os_read_file("/proc/self/stat", line, sizeof line);
    /* The second field is a name in brackets, which may hold anything. */
    for (const char *next = line; (next = text_after(next, ")"));)
        cursor = next;
    for (int at = 2; at < field && cursor; at++)
        cursor = text_after(cursor, " ");
    return cursor && text_read_number(&cursor, value);
}

/* The time that the main thread has run or waited for a processor. */
static uint64_t scheduled_ns(void)
{
    char line[80];
    const char *cursor = line;
    uint64_t running, waiting = 0;

    os_read_file("/proc/self/schedstat", line, sizeof line);
    if (text_read_number(&cursor, &running) && *cursor++ == ' ')
        text_read_number(&cursor, &waiting);
    return os_clock_ns(CLOCK_THREAD_CPUTIME_ID) + waiting;
}

/* The kernel tells a process's start only to 10 ms, and most are younger than that by now. */
uint64_t image_born_by_unix_ns(void)
{
    uint64_t age_ns = scheduled_ns(), start;

    if (image_stat_field(STAT_START_TIME, &start)) {
        uint64_t boot_ns = os_clock_ns(CLOCK_BOOTTIME), born_by_ns = (start + 1) * STAT_TICK_NS;
        if (boot_ns > born_by_ns + age_ns)
            age_ns = boot_ns - born_by_ns;
    }
    return os_clock_ns(CLOCK_REALTIME) - age_ns;
}
