#include "runtime/sampling/sighting.h"

#include "common/profile/figures.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/signals.h"
#include "runtime/base/os/threads.h"
#include "runtime/base/os/time.h"
#include "runtime/base/proc.h"
#include "runtime/base/text.h"
#include "runtime/profiler/word.h"

#include <errno.h>
#include <string.h>

enum { OPEN_THREADS = 32, SWITCH_NS = 10000, FIRST_WAKE_UP_NS = 6000, SLOWEST_WAKE_UP_NS = 15000 };
enum thread_file { SYSCALL, SCHEDSTAT, SCHED, THREAD_FILES };

static const char file_names[THREAD_FILES][sizeof "schedstat"] = {"syscall", "schedstat", "sched"};

/* Opening takes several times as long as reading, so the latest files stay open. */
static struct {
    uint32_t own_tid;
    uint64_t wake_up_ns;  /* how late it usually is when it takes a thread's processor */
    bool has_descriptors; /* of its own, so that it never takes a number that the program expects */
    struct open_file {
        uint32_t tid;
        int fd;
    } files[OPEN_THREADS + 1][THREAD_FILES]; /* its own are the last */
} sampler;

void sighting_set_up(void)
{
    memset(&sampler, 0, sizeof sampler);
    sampler.own_tid = os_thread_id();
    sampler.wake_up_ns = FIRST_WAKE_UP_NS;
    sampler.has_descriptors = os_leave_descriptors();
}

static bool read_thread_file(uint32_t tid, enum thread_file which, char *text, size_t size)
{
    struct open_file *file =
        &sampler.files[tid == sampler.own_tid ? OPEN_THREADS : tid % OPEN_THREADS][which];

    if (!sampler.has_descriptors)
        return false;
    if (file->tid == tid && os_read_text(file->fd, text, size) > 0)
        return true;
    if (file->tid && file->fd >= 0)
        os_close(file->fd);
    *file = (struct open_file){tid, proc_open_thread(tid, file_names[which])};
    return os_read_text(file->fd, text, size) > 0;
}

struct sighting sighting_of_clocks(uint32_t tid)
{
    struct sighting sighting = {.call = SIGHTING_NO_CALL};

    sighting.cpu_ns = os_clock_ns(os_cpu_clock(tid));
    sighting.moment = clock_moment();
    return sighting;
}

static uint64_t wall_ns_between(const struct sighting *last, const struct sighting *now)
{
    return clock_ns(recording_elapsed(last->moment.time, now->moment.time));
}

static bool has_run_throughout(const struct sighting *last, const struct sighting *now)
{
    return now->cpu_ns - last->cpu_ns >= wall_ns_between(last, now) / 8 * 7;
}

static bool is_awake(const struct sighting *sighting)
{
    return sighting->activity != ACTIVITY_UNKNOWN && sighting->activity != ACTIVITY_BLOCKED;
}

bool sighting_follows_gap(const struct sighting *last, const struct sighting *now)
{
    enum { GAP_NS = 500000 };

    return is_awake(last) && is_awake(now) &&
           wall_ns_between(last, now) > now->cpu_ns - last->cpu_ns + GAP_NS;
}

/* For a thread that is on no processor. After a change of user, only root may read `syscall`. */
static void read_activity(const struct subject *subject, struct sighting *sighting)
{
    char text[128];
    const char *cursor = text;
    uint64_t call;
    bool is_ready;

    if (read_thread_file(subject->tid, SYSCALL, text, sizeof text)) {
        is_ready = text[0] == 'r';
        if (text_read_number(&cursor, &call))
            sighting->call = (int)call;
    } else if (sampler.has_descriptors &&
               proc_read_thread(subject->tid, "stat", text, sizeof text) > 0 &&
               (cursor = proc_stat_field(text, PROC_STATE))) {
        is_ready = *cursor == 'R';
    } else {
        is_ready = has_run_throughout(&subject->last, sighting);
    }
    sighting->activity = is_ready ? ACTIVITY_READY : ACTIVITY_BLOCKED;
}

static struct proc_switches switches_of(uint32_t tid)
{
    char text[3072];
    return proc_switches(read_thread_file(tid, SCHED, text, sizeof text) ? text : "");
}

/* It moves towards the median. */
static void note_wake_up(uint64_t ns)
{
    uint64_t step = sampler.wake_up_ns / 16;

    sampler.wake_up_ns = ns < sampler.wake_up_ns
                             ? sampler.wake_up_ns - step
                             : smaller_of(sampler.wake_up_ns + step + 1, SLOWEST_WAKE_UP_NS);
}

/* A thread was running if it lost its processor at the moment when the sampler got one.
 *
 * No sample can stop a thread on its way to sleep or back, though the kernel counts both as CPU
 * time. They take about as long as the sampler's own waking does where the processor is not idle.
 * So that much of the start of each sleep stands for them. */
static void read_switches(const struct subject *subject, struct sighting *sighting)
{
    uint64_t most_ns = sighting->activity == ACTIVITY_READY ? SWITCH_NS : sampler.wake_up_ns;
    struct proc_switches switches = switches_of(subject->tid);

    sighting->sleeps = switches.sleeps;
    if (subject->may_be_displaced && switches.latest_ns &&
        switches_of(sampler.own_tid).latest_ns - switches.latest_ns < most_ns) {
        if (sighting->activity == ACTIVITY_READY)
            note_wake_up(subject->lateness_ns);
        else if (sighting->sleeps)
            sighting->sleeps--; /* that one is yet to come */
        sighting->activity = ACTIVITY_RUNNING;
        sighting->is_displaced = true;
    }
}

struct sighting sighting_of(const struct subject *subject)
{
    struct sighting sighting = sighting_of_clocks(subject->tid);
    char text[80];

    if (!sighting.cpu_ns)
        return sighting;
    if (sighting.cpu_ns == subject->last.cpu_ns && subject->last.activity != ACTIVITY_UNKNOWN &&
        !subject->may_share_word) {
        if (!subject->is_resting)
            read_activity(subject, &sighting);
        return sighting;
    }
    if (!word_read(sampler.own_tid, subject->word, !subject->is_ending, &sighting.word))
        sighting.word = (struct ttrace_word){0};

    /* One that ran for less than half of this look was more likely asleep when its word was read.
     */
    struct sighting later = sighting_of_clocks(subject->tid);
    if (2 * recording_elapsed(sighting.cpu_ns, later.cpu_ns) > wall_ns_between(&sighting, &later))
        sighting.activity = ACTIVITY_RUNNING;
    else
        read_activity(subject, &sighting);
    if (sighting.activity == ACTIVITY_READY
            ? subject->may_have_woken
            : sighting.activity == ACTIVITY_BLOCKED && subject->shares_processor)
        read_switches(subject, &sighting);
    if (!sighting.sleeps && sighting_follows_gap(&subject->last, &sighting))
        sighting.sleeps = switches_of(subject->tid).sleeps;
    if (!later.cpu_ns)
        sighting.cpu_ns = 0;
    else if ((sighting.activity != ACTIVITY_RUNNING ||
              !has_run_throughout(&subject->last, &sighting)) &&
             read_thread_file(subject->tid, SCHEDSTAT, text, sizeof text))
        sighting.ready_ns = proc_ready_ns(text);
    return sighting;
}

uint64_t sighting_of_own_delay(void)
{
    char text[80];
    return read_thread_file(sampler.own_tid, SCHEDSTAT, text, sizeof text) ? proc_ready_ns(text)
                                                                           : 0;
}

bool sighting_of_mask(uint32_t tid, uint64_t *mask)
{
    enum { LIBCS_OWN_SIGNAL = 33 };
    static char status[4096];

    if (!sampler.has_descriptors || proc_read_thread(tid, "status", status, sizeof status) <= 0)
        return false;

    const char *digit = text_after(status, "\nSigBlk:\t");
    for (*mask = 0; digit && *digit >= '0'; digit++)
        *mask = *mask << 4 | (uint64_t)(*digit <= '9' ? *digit - '0' : *digit - 'a' + 10);
    /* A program cannot block that one through libc. The runtime and libc do, for a moment. */
    return digit && !(*mask & OS_SIGNAL(LIBCS_OWN_SIGNAL));
}
