#include "runtime/base/os/threads.h"

#include "runtime/base/os/call.h"
#include "runtime/base/os/signals.h"
#include "runtime/base/os/time.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>

/* Sanitizers intercept clone(), and take it for a fork. */
int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

/* The kernel's struct sched_attr. */
struct scheduling {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline_ns, period_ns;
};

uint32_t os_thread_id(void)
{
    long tid = OS(gettid);
    return tid > 0 ? (uint32_t)tid : 0;
}

bool os_thread_exists(uint32_t pid, uint32_t tid)
{
    return OS(tgkill, pid, tid, 0) != -ESRCH;
}

void os_get_thread_name(char name[OS_THREAD_NAME_SIZE])
{
    OS(prctl, PR_GET_NAME, name);
}

void os_set_thread_name(const char *name)
{
    OS(prctl, PR_SET_NAME, name);
}

static bool is_real_time(long policy)
{
    return policy == SCHED_FIFO || policy == SCHED_RR;
}

bool os_is_real_time(void)
{
    return is_real_time(OS(sched_getscheduler, 0) & ~(long)SCHED_RESET_ON_FORK);
}

bool os_wake_promptly(void)
{
    enum { SHORTEST_SLICE_NS = 100000 };
    struct scheduling now = {0};

    if (!OS(sched_getattr, 0, &now, sizeof now, 0)) {
        struct scheduling wanted = {.size = sizeof wanted,
                                    .policy = is_real_time(now.policy) ? SCHED_OTHER : now.policy,
                                    .nice = now.nice,
                                    .slice_ns = SHORTEST_SLICE_NS};
        OS(sched_setattr, 0, &wanted, 0);
    }
    OS(prctl, PR_SET_TIMERSLACK, 1);
    return !OS(sched_getattr, 0, &now, sizeof now, 0) && now.slice_ns == SHORTEST_SLICE_NS;
}

/* The thread gets a control block of zeros at the top of its memory. A debugger reads that block,
 * and the one of the thread that started it may be freed. */
int os_start_thread(int (*function)(void *), char *memory, size_t size, uint32_t *alive)
{
    enum { BLOCK_SIZE = 8 << 10 };
    const int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                      CLONE_SYSVSEM | CLONE_CHILD_CLEARTID | CLONE_SETTLS;
    void **block = (void **)(memory + size - BLOCK_SIZE / 2);
    int programs_error = errno;
    uint64_t mask = os_block_signals(UINT64_MAX);

#if defined(__x86_64__)
    block[0] = block[2] = block;
#endif
    *alive = 1;

    int tid = __clone(function, memory + size - BLOCK_SIZE, flags, NULL, NULL, block, alive);
    if (tid < 0) {
        tid = -errno;
        *alive = 0;
    }
    os_restore_signals(mask);
    errno = programs_error;
    return tid;
}

/* The kernel's wake-up is for a shared futex. */
void os_await_thread(const uint32_t *alive)
{
    struct timespec timeout = os_timespec(NS_PER_SECOND / 50);

    while (__atomic_load_n(alive, __ATOMIC_ACQUIRE))
        OS(futex, alive, FUTEX_WAIT, 1, &timeout);
}

void os_wait(const uint32_t *word, uint32_t value, uint64_t timeout_ns)
{
    struct timespec timeout = os_timespec(timeout_ns);
    OS(futex, word, FUTEX_WAIT_PRIVATE, value, &timeout);
}

void os_wake(const uint32_t *word)
{
    OS(futex, word, FUTEX_WAKE_PRIVATE, 1);
}

int os_lock_with_priority(uint32_t *word, uint64_t timeout_ns)
{
    struct timespec until = os_timespec(os_clock_ns(CLOCK_REALTIME) + timeout_ns);
    return (int)OS(futex, word, FUTEX_LOCK_PI_PRIVATE, 0, &until);
}

int os_unlock_with_priority(uint32_t *word)
{
    return (int)OS(futex, word, FUTEX_UNLOCK_PI_PRIVATE);
}
