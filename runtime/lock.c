#include "lock.h"

#include "message.h"
#include "os.h"

#include <signal.h>

/* Blocking one of these would turn a fault that the program handles into its death. */
#define FAULTS                                                                                     \
    (OS_SIGNAL(SIGSEGV) | OS_SIGNAL(SIGBUS) | OS_SIGNAL(SIGILL) | OS_SIGNAL(SIGFPE) |              \
     OS_SIGNAL(SIGTRAP) | OS_SIGNAL(SIGSYS))

enum { FREE, HELD, AWAITED };
enum { SPINS = 200, STACK_NEEDED = 1536 };

struct lock {
    uint32_t state;
    bool same_process;
};

static struct lock unwiped = {.same_process = true}, *lock = &unwiped;
static lock_fork_handler *on_fork;
static bool notices_forks;
static _Thread_local bool holding;

void lock_set_up(lock_fork_handler *forked)
{
    struct lock *wiped = os_map_wiped(sizeof *wiped);

    on_fork = forked;
    if (wiped) {
        *wiped = unwiped;
        lock = wiped;
        notices_forks = os_wipes_on_fork(wiped);
    }
}

void lock_acquire(void)
{
    for (int spin = 0; spin < SPINS; spin++) {
        uint32_t expected = FREE;
        if (__atomic_load_n(&lock->state, __ATOMIC_RELAXED) == FREE &&
            __atomic_compare_exchange_n(&lock->state, &expected, HELD, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return;
    }
    while (__atomic_exchange_n(&lock->state, AWAITED, __ATOMIC_ACQUIRE) != FREE)
        os_wait(&lock->state, AWAITED, NS_PER_SECOND / 10);
}

void lock_release(void)
{
    if (__atomic_exchange_n(&lock->state, FREE, __ATOMIC_RELEASE) == AWAITED)
        os_wake(&lock->state);
}

/* A program that recovers from stack overflows must have them before the lock is taken. */
__attribute__((noinline)) static void probe_stack(void)
{
    volatile char room[STACK_NEEDED];

    room[0] = 0;
    (void)room[0];
}

bool lock_enter(struct hold *hold)
{
    if (holding)
        return false;
    probe_stack();
    hold->signal_mask = os_block_signals(~FAULTS);
    holding = true;
    lock_acquire();
    if (!lock->same_process) {
        lock->same_process = true;
        on_fork();
    }
    return true;
}

void lock_leave(const struct hold *hold)
{
    lock_release();
    holding = false;
    os_restore_signals(hold->signal_mask);
    message_flush();
}

void lock_note_fork(void)
{
    *lock = (struct lock){0};
}

bool lock_notices_forks(void)
{
    return notices_forks;
}
