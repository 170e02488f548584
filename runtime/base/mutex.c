#include "runtime/base/mutex.h"

#include "runtime/base/os/memory.h"
#include "runtime/base/os/threads.h"
#include "runtime/base/os/time.h"

#include <errno.h>
#include <linux/futex.h>

enum {
    SPINS = 200,
    WAIT_NS = 100000000,
    POLL_NS = 50000,
    SHORT_QUEUE = 2,
    MOST_NAPS = 12, /* each twice as long as the one before */
};

struct mutex {
    uint32_t word; /* the holder's id, with the kernel's bits */
    uint32_t holder_id;
    uint32_t queued;
    const void *holder; /* its thread pointer */
    bool same_process;
};

static struct mutex unwiped = {.same_process = true}, *mutex = &unwiped;
static bool notices_forks;

void mutex_set_up(void)
{
    struct mutex *wiped = os_map_wiped(sizeof *wiped);

    ASSERT_LOCKED();
    if (wiped) {
        *wiped = unwiped;
        mutex = wiped;
        notices_forks = os_wipes_on_fork(wiped);
    }
}

static bool swap(uint32_t expected, uint32_t word)
{
    return __atomic_compare_exchange_n(&mutex->word, &expected, word, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

static bool take_if_free(uint32_t id)
{
    for (int spin = 0; spin < SPINS; spin++)
        if (!__atomic_load_n(&mutex->word, __ATOMIC_RELAXED) && swap(0, id))
            return true;
    return false;
}

static bool take_in_turn(void)
{
    __atomic_add_fetch(&mutex->queued, 1, __ATOMIC_RELAXED);
    int error = os_lock_with_priority(&mutex->word, WAIT_NS);
    __atomic_sub_fetch(&mutex->queued, 1, __ATOMIC_RELAXED);

    /* A sandbox may lack such locks. */
    if (error && error != -ETIMEDOUT)
        os_sleep(POLL_NS);
    return !error;
}

/* The kernel hands the lock to each of its queue in turn, and it lies idle until that one has a
 * processor. A thousand new threads would so keep everyone out for a long time. Therefore a thread
 * joins only a short queue, unless it has a priority to lend or has stayed away for long. */
static void take(uint32_t id, int most_naps)
{
    ASSERT(!mutex_would_deadlock());
    for (int naps = 0; !take_if_free(id);) {
        if (__atomic_load_n(&mutex->queued, __ATOMIC_RELAXED) >= SHORT_QUEUE && naps < most_naps &&
            !os_is_real_time())
            os_sleep((uint64_t)POLL_NS << naps++);
        else if (take_in_turn())
            break;
    }
    mutex->holder_id = id;
    __atomic_store_n(&mutex->holder, __builtin_thread_pointer(), __ATOMIC_RELAXED);
}

/* It is not kept from one time to the next: a child of vfork() has its parent's thread-locals. */
static uint32_t own_id(void)
{
    uint32_t id = os_thread_id();
    return id ? id : FUTEX_TID_MASK;
}

void mutex_take_back(uint32_t id)
{
    take(id, 0);
}

void mutex_acquire(void)
{
    take(own_id(), MOST_NAPS);
}

void mutex_release(void)
{
    ASSERT_LOCKED();
    __atomic_store_n(&mutex->holder, NULL, __ATOMIC_RELAXED);
    if (!swap(mutex->holder_id, 0) && os_unlock_with_priority(&mutex->word))
        __atomic_store_n(&mutex->word, 0, __ATOMIC_RELEASE);
}

uint32_t mutex_lend(void)
{
    uint32_t id = mutex->holder_id;

    mutex_release();
    return id;
}

bool mutex_is_held(void)
{
    return __atomic_load_n(&mutex->holder, __ATOMIC_RELAXED) == __builtin_thread_pointer();
}

bool mutex_would_deadlock(void)
{
    return mutex_is_held() &&
           (__atomic_load_n(&mutex->word, __ATOMIC_RELAXED) & FUTEX_TID_MASK) == own_id();
}

bool mutex_is_in_new_child(void)
{
    return !mutex->same_process;
}

void mutex_accept_fork(void)
{
    mutex->same_process = true;
}

bool mutex_notices_forks(void)
{
    return notices_forks;
}

void mutex_note_fork(void)
{
    *mutex = (struct mutex){0};
}
