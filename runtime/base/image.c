#include "runtime/base/image.h"

#include "runtime/base/clock.h"
#include "runtime/base/mutex.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/identity.h"
#include "runtime/base/os/time.h"
#include "runtime/base/proc.h"
#include "runtime/base/text.h"

#include <errno.h>
#include <string.h>

enum { STAT_TICK_NS = 10000000, BOOT_ID_LENGTH = 36 };

struct image image;

void image_begin(bool forked)
{
    static struct utsname system;
    struct text host = TEXT_IN(image.host);
    struct clock_moment now = clock_moment();

    ASSERT_LOCKED();
    image.pid = os_process_id();
    image.forked = forked;
    image.start = now.time;
    image.paused_before_start = now.paused;
    image.start_unix_ns = os_clock_ns(CLOCK_REALTIME);
    image.id = (os_random() ^ image.start_unix_ns ^ (uint64_t)image.pid << 40) | 1;
    os_system(&system);
    text_add(&host, system.nodename);
    /* By the time of a fork, a server may have written its status over argv[0]. */
    if (!forked)
        text_fill(image.name, sizeof image.name - 1,
                  *program_invocation_short_name ? program_invocation_short_name : "program");
}

bool image_is_ours(void)
{
    uint32_t pid = os_process_id();
    return pid == image.pid || !pid || !image.pid;
}

/* The time that the main thread has run or waited for a processor. */
static uint64_t scheduled_ns(void)
{
    char line[80];

    os_read_file("/proc/self/schedstat", line, sizeof line);
    return os_clock_ns(CLOCK_THREAD_CPUTIME_ID) + proc_ready_ns(line);
}

/* The kernel tells a process's start only to 10 ms, and most are younger than that by now. */
uint64_t image_born_by_unix_ns(void)
{
    uint64_t age_ns = scheduled_ns(), start;

    if (proc_stat_number(0, PROC_START_TIME, &start)) {
        uint64_t boot_ns = os_clock_ns(CLOCK_BOOTTIME), born_by_ns = (start + 1) * STAT_TICK_NS;
        if (boot_ns > born_by_ns + age_ns)
            age_ns = boot_ns - born_by_ns;
    }
    return os_clock_ns(CLOCK_REALTIME) - age_ns;
}

void image_identify(struct recording_identity *identity)
{
    struct stat status;

    *identity = (struct recording_identity){0};
    os_read_file("/proc/sys/kernel/random/boot_id", identity->boot_id, BOOT_ID_LENGTH + 1);
    os_stat("/proc/self/ns/pid", &status, 0);
    identity->pid_namespace = status.st_ino;
    proc_stat_number(0, PROC_START_TIME, &identity->start_time);
}

/* A process that has ended keeps its entry, with no memory, until its parent has waited for it. So
 * does the first thread of one that runs on. */
static bool has_ended(uint32_t pid)
{
    uint64_t threads, bytes;

    return !proc_stat_number(pid, PROC_THREADS, &threads) ||
           !proc_stat_number(pid, PROC_MEMORY, &bytes) || (threads == 1 && !bytes);
}

bool image_sees_writer_of(const struct recording_header *header)
{
    struct recording_identity identity;

    image_identify(&identity);
    return proc_stat_number(header->pid, PROC_START_TIME, &identity.start_time) &&
           memcmp(&identity, &header->identity, sizeof identity) == 0 && !has_ended(header->pid);
}
