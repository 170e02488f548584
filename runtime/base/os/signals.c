#include "runtime/base/os/signals.h"

#include "runtime/base/os/call.h"
#include "runtime/base/os/time.h"

#include <stddef.h>

#define MASK_UNKNOWN UINT64_MAX /* no real mask has SIGKILL */

/* The kernel's own, which is not libc's. */
struct action {
    os_handler *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

#if defined(__x86_64__)

/* Unwinders know a signal frame by exactly these instructions, if no table covers them. */
void os_signal_return(void) __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n"
        "    nop\n"
        ".globl os_signal_return\n"
        ".hidden os_signal_return\n"
        "os_signal_return:\n"
        "    movq $15, %rax\n"
        "    syscall\n"
        ".popsection\n");
#define RESTORER os_signal_return
#define HAS_RESTORER 0x04000000

#else

#define RESTORER NULL
#define HAS_RESTORER 0

#endif

uint64_t os_block_signals(uint64_t signals)
{
    uint64_t mask = MASK_UNKNOWN;

    OS(rt_sigprocmask, SIG_BLOCK, &signals, &mask, sizeof mask);
    return mask;
}

void os_restore_signals(uint64_t mask)
{
    /* The program must not go on with its signals blocked, so a failure gets a second try. */
    if (mask != MASK_UNKNOWN && OS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask))
        OS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

uint64_t os_pending_signals(void)
{
    uint64_t pending = 0;

    OS(rt_sigpending, &pending, sizeof pending);
    return pending;
}

void os_discard_signal(int number)
{
    uint64_t signals = OS_SIGNAL(number);
    struct timespec no_wait = {0};

    OS(rt_sigtimedwait, &signals, NULL, &no_wait, sizeof signals);
}

bool os_get_handler(int number, os_handler **handler)
{
    struct action action = {0};
    long error = OS(rt_sigaction, number, NULL, &action, sizeof action.mask);

    *handler = action.handler;
    return !error;
}

bool os_swap_handler(int number, os_handler *expected, os_handler *handler)
{
    struct action old = {0}, action = {0};

    if (handler)
        action = (struct action){handler, SA_SIGINFO | SA_ONSTACK | SA_RESTART | HAS_RESTORER,
                                 RESTORER, ~OS_FAULTS};
    if (OS(rt_sigaction, number, &action, &old, sizeof old.mask))
        return false;
    if (old.handler != expected)
        OS(rt_sigaction, number, &old, NULL, sizeof old.mask);
    return old.handler == expected;
}

int os_signal_stack(const stack_t *stack, stack_t *old)
{
    return (int)OS(sigaltstack, stack, old);
}

int os_timer_create(uint32_t tid, int number)
{
    struct sigevent event = {
        .sigev_signo = number, .sigev_notify = SIGEV_THREAD_ID, ._sigev_un._tid = (pid_t)tid};
    int timer = 0;
    long error = OS(timer_create, os_cpu_clock(tid), &event, &timer);

    return error ? (int)error : timer;
}

int os_timer_set(int timer, uint64_t interval_ns)
{
    struct itimerspec times = {os_timespec(interval_ns), os_timespec(interval_ns)};
    return (int)OS(timer_settime, timer, 0, &times, NULL);
}

void os_timer_delete(int timer)
{
    OS(timer_delete, timer);
}
