/* The tick: a signal that a thread gets whenever the kernel's own tick finds it running. It shows
 * where the CPU time goes when the sampler cannot. It must do the program no harm:
 *
 * - The signal is SIGURG, which is ignored by default, so one that outlives its handler is safe.
 * - It is used only on a kernel that raises it on the way back to user space, and so never
 *   interrupts a system call.
 * - It stays away from a program that handles that signal, and a thread that blocks it.
 * - Its handler runs on a signal stack, since a fiber's may have no room for it.
 */
#ifndef TTRACE_TICK_H
#define TTRACE_TICK_H

#include "runtime/base/os/signals.h"

/* One thread's. Its stack outlasts it, and serves the next. */
struct tick {
    char *stack;
    int timer; /* its id plus 1 */
    uint32_t tid;
    uint32_t holds; /* the thread is in a call that changes its mask or its signal stack */
    bool is_wanted, is_armed;
    bool has_stack;
    bool blocks_signal;       /* as the thread itself last found */
    bool is_seen_to_block;    /* as the sampler last found */
    bool may_wait_for_signal; /* it has been in a call where even this signal could be noticed */
};

/* By the thread itself, which gets a signal stack unless it has one. False if it has had its turn.
 */
bool tick_prepare(struct tick *own, uint32_t tid);

/* These two pairs stand around the program's calls: those that change the calling thread's mask or
 * signal stack, and those that change a handler. They take the lock only if a tick is in use. */
void tick_hold(struct tick *own);
void tick_release(struct tick *own);
void tick_hold_all(void);
void tick_release_all(void);

/* The rest need the lock. */

void tick_set_up(os_handler *handler);

/* The CPU time that one stands for, on average. */
uint64_t tick_length_ns(void);

/* Whether too many others have one. */
bool tick_is_crowded_out(const struct tick *tick);

/* Why the thread can have no tick, as an enum profile_blind_spot; or 0. */
uint32_t tick_obstacle(const struct tick *tick);

/* Arms or disarms it, by what is wanted and what is known. */
void tick_want(struct tick *tick, bool is_wanted);

/* The sampler tells what it has seen of the thread. */
void tick_see_mask(struct tick *tick, uint64_t mask);
void tick_see_call(struct tick *tick, int call);

/* Disarms all of them if the program has set a handler of its own. */
void tick_check_handler(void);

/* For a thread that is ending or has gone. */
void tick_end(struct tick *tick);

/* In a forked child. */
void tick_forget_all(void);

#endif
