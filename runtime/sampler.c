#include "sampler.h"

#include "clock.h"
#include "image.h"
#include "message.h"
#include "os.h"
#include "privilege.h"
#include "profiler.h"
#include "samples.h"

#include <errno.h>
#include <linux/close_range.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>

/* Waking is dear, above all on a virtual machine, but a short run needs some thousands of samples.
 * So the interval is a fixed share of the time so far, within bounds. */
enum {
    SHORTEST_INTERVAL_NS = 200000,
    LONGEST_INTERVAL_NS = 8000000,
    SAMPLES_PER_AGE = 2000,
    REST_PER_THREAD_NS = 40000, /* a hundred times what reading one word takes */
    FORK_GRACE_NS = 4000000,    /* a child that calls exec() by then leaves no recording */
    CHECK_INTERVAL_NS = 20000000,
    STACK_SIZE = 64 << 10,
    STAT_EXIT_CODE = 52,
};

/* Sanitizers intercept clone(), and take it for a fork. */
int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

static bool wanted;
static char *stack;

static struct sampler {
    uint32_t alive; /* the kernel clears it when the thread has left its stack */
    uint32_t holds;
    uint32_t tid;
    bool leaving, failed;
    uint64_t previous; /* the time of the last sample, or 0 */
} sampler;

static uint64_t next_interval_ns(uint64_t now, uint64_t *random)
{
    size_t threads;
    uint64_t ns = clock_ns(now > image.start ? now - image.start : 0) / SAMPLES_PER_AGE;

    profiler_live(&threads);
    if (ns < SHORTEST_INTERVAL_NS)
        ns = SHORTEST_INTERVAL_NS;
    if (ns > LONGEST_INTERVAL_NS)
        ns = LONGEST_INTERVAL_NS;
    if (clock_is_paused() && ns < LONGEST_INTERVAL_NS / 4)
        ns = LONGEST_INTERVAL_NS / 4;
    if (ns < threads * REST_PER_THREAD_NS)
        ns = threads * REST_PER_THREAD_NS;
    /* Jitter, so as not to keep step with the program. */
    *random = *random * 6364136223846793005ULL + 1442695040888963407ULL;
    return ns / 2 + (*random >> 33) % ns;
}

/* Threads that end by the system call alone, as a child of clone() does, do not end the process. */
static bool is_needless(void)
{
    size_t count;
    struct profiler *const *live = profiler_live(&count);

    if (!samples_leader_has_gone())
        return false;
    for (size_t at = 0; at < count; at++)
        if (live[at]->tid != image.pid && os_thread_exists(image.pid, live[at]->tid))
            return false;
    return true;
}

static void give_up(int error, const char *what)
{
    message_fault(error, what, NULL, "sampled functions get no time");
    store_count_loss(PROFILE_LOST_SAMPLES, 1);
    sampler.failed = true;
}

static bool should_go_on(struct privilege *privilege)
{
    if (!privilege_follow(privilege))
        give_up(EPERM, "the sampler cannot drop its privileges");
    return !sampler.failed && !store_error() && !is_needless();
}

/* The status of a process may be that of its last thread. */
static int leaders_exit_code(void)
{
    uint64_t status = 0;

    image_stat_field(STAT_EXIT_CODE, &status);
    return (int)(status >> 8 & 0xff);
}

static int run(void *unused)
{
    uint64_t random = image.id, until_check_ns = 0;
    uint64_t interval_ns = store.header ? SHORTEST_INTERVAL_NS : FORK_GRACE_NS;
    struct privilege privilege = privilege_now();

    (void)unused;
    /* Descriptors of its own, so that it never takes a number that the program expects. */
    OS(close_range, 0, ~0U, CLOSE_RANGE_UNSHARE);
    OS(prctl, PR_SET_NAME, "ttrace-sampler");
    for (bool going = true; going;) {
        os_wait(&sampler.holds, 0, interval_ns);
        lock_acquire();

        uint64_t now = clock_now_bare();
        going = !sampler.holds;
        if (going && now > sampler.previous) {
            samples_take(now, now - sampler.previous);
            sampler.previous = now;
            clock_calibrate();
        }
        until_check_ns -= interval_ns < until_check_ns ? interval_ns : until_check_ns;
        if (going && !until_check_ns) {
            going = should_go_on(&privilege);
            until_check_ns = CHECK_INTERVAL_NS;
        }
        interval_ns = next_interval_ns(now, &random);
        sampler.leaving = !going;
        lock_release();
    }
    return leaders_exit_code();
}

/* The kernel's wake-up is for a shared futex. */
static void await_end(void)
{
    struct timespec timeout = os_timespec(CHECK_INTERVAL_NS);

    while (__atomic_load_n(&sampler.alive, __ATOMIC_ACQUIRE))
        OS(futex, &sampler.alive, FUTEX_WAIT, 1, &timeout);
}

static int start_thread(void)
{
    const int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                      CLONE_SYSVSEM | CLONE_CHILD_CLEARTID;

    if (!stack && !(stack = os_map(STACK_SIZE)))
        return ENOMEM;

    int programs_error = errno;
    uint64_t mask = os_block_signals(UINT64_MAX);
    sampler.alive = 1;
    int tid = __clone(run, stack + STACK_SIZE, flags, NULL, NULL, NULL, &sampler.alive);
    int error = tid < 0 ? errno : 0;

    if (error)
        sampler.alive = 0;
    sampler.tid = (uint32_t)tid;
    os_restore_signals(mask);
    errno = programs_error;
    return error;
}

void sampler_keep_running(void)
{
    if (!wanted || sampler.holds || sampler.failed || (sampler.alive && !sampler.leaving) ||
        store_error() || !image_is_ours())
        return;
    await_end();
    sampler.leaving = false;
    if (!sampler.previous)
        sampler.previous = clock_now_bare();

    int error = start_thread();
    if (error)
        give_up(error, "cannot start the sampler's thread");
}

void sampler_want(void)
{
    wanted = true;
    sampler_keep_running();
}

void sampler_hold(void)
{
    enum { MOST_YIELDS = 1000 };
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    uint32_t tid = sampler.alive ? sampler.tid : 0;
    __atomic_add_fetch(&sampler.holds, 1, __ATOMIC_RELEASE);
    lock_leave(&hold);

    os_wake(&sampler.holds);
    await_end();
    /* unshare() needs it gone from the kernel's list too, which takes a moment more. */
    for (int yields = 0; tid && yields < MOST_YIELDS && os_thread_exists(image.pid, tid); yields++)
        os_wait(&sampler.alive, 0, SHORTEST_INTERVAL_NS / 10);
}

void sampler_release(void)
{
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    if (sampler.holds)
        __atomic_sub_fetch(&sampler.holds, 1, __ATOMIC_RELEASE);
    sampler_keep_running();
    lock_leave(&hold);
}

void sampler_forget(void)
{
    sampler = (struct sampler){0};
}
