#include "runtime/base/lock.h"

#include "runtime/base/message.h"
#include "runtime/base/os/signals.h"

enum { STACK_NEEDED = 2048 };

static lock_fork_handler *on_fork;

void lock_set_up(lock_fork_handler *forked)
{
    on_fork = forked;
    mutex_set_up();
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
    if (mutex_would_deadlock())
        return false;
    probe_stack();
    hold->signal_mask = os_block_signals(~OS_FAULTS);
    mutex_acquire();
    if (mutex_is_in_new_child()) {
        mutex_accept_fork();
        on_fork();
    }
    return true;
}

void lock_leave(const struct hold *hold)
{
    mutex_release();
    os_restore_signals(hold->signal_mask);
    message_flush();
}

void lock_yield(void)
{
    mutex_take_back(mutex_lend());
}
