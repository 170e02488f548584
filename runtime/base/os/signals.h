/* Signal masks, handlers and stacks, and the timers that raise signals. */
#ifndef TTRACE_OS_SIGNALS_H
#define TTRACE_OS_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define OS_SIGNAL(number) (1ULL << ((number) - 1))

/* Blocking one of these would turn a fault that the program handles into its death. */
#define OS_FAULTS                                                                                  \
    (OS_SIGNAL(SIGSEGV) | OS_SIGNAL(SIGBUS) | OS_SIGNAL(SIGILL) | OS_SIGNAL(SIGFPE) |              \
     OS_SIGNAL(SIGTRAP) | OS_SIGNAL(SIGSYS))

/* Returns the mask to give to os_restore_signals(). If that is not known, it has every signal. */
uint64_t os_block_signals(uint64_t signals);
void os_restore_signals(uint64_t mask);

uint64_t os_pending_signals(void);

/* Takes a blocked signal away, if it is pending. */
void os_discard_signal(int number);

typedef void os_handler(int number, siginfo_t *info, void *context);

/* NULL for the default action. False if that is not known. */
bool os_get_handler(int number, os_handler **handler);

/* The handler runs on the signal stack, with all signals but faults blocked. NULL brings back the
 * default action. If the action was not `expected`, it is put back, and the result is false. */
bool os_swap_handler(int number, os_handler *expected, os_handler *handler);

/* As sigaltstack(). */
int os_signal_stack(const stack_t *stack, stack_t *old);

/* A timer on a thread's CPU clock that signals that thread. Returns its id. */
int os_timer_create(uint32_t tid, int number);

/* An interval of 0 stops it. */
int os_timer_set(int timer, uint64_t interval_ns);
void os_timer_delete(int timer);

#endif
