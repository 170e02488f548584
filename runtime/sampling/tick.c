#include "runtime/sampling/tick.h"

#include "common/profile/profile.h"
#include "runtime/base/image.h"
#include "runtime/base/lock.h"
#include "runtime/base/os/identity.h"
#include "runtime/base/os/memory.h"
#include "runtime/base/os/time.h"
#include "runtime/base/settings.h"
#include "runtime/base/text.h"

#include <sys/auxv.h>
#include <sys/syscall.h>

enum {
    /* Far below the kernel's tick, so that it fires on every one, and each stands for the same. */
    INTERVAL_NS = 10000,
    STACK_SIZE = 64 << 10,
    HANDLER_BYTES = 4 << 10, /* beside the kernel's frame */
    USUAL_FRAME_BYTES = 3584,
    AUXV_FRAME_BYTES = 51,
    MOST_STACKS = 4096, /* each is two of the mappings that the kernel allows a process */
    MOST_WANTED = 256,
    IO_URING_ENTER = 426,
};

static os_handler *own_handler;
static uint32_t fixed_obstacle = PROFILE_BLIND_NO_TICK;
static size_t least_stack;
static uint64_t length_ns;
static uint32_t stack_count;

static struct ticks {
    struct tick *wanted[MOST_WANTED];
    uint32_t wanted_count, armed_count;
    uint32_t holds;
    bool is_installed, is_taken;
} ticks;

/* Whether it has CONFIG_POSIX_CPU_TIMERS_TASK_WORK. An emulator passes on signals in its own way.
 */
static bool kernel_is_fit(void)
{
#if defined(__x86_64__)
    enum { FIRST_FIT = 5010 };
#else
    enum { FIRST_FIT = 5016 };
#endif
    static struct utsname system;
    const char *cursor = system.release;
    uint64_t major, minor;

    os_system(&system);
    return text_read_number(&cursor, &major) && *cursor++ == '.' &&
           text_read_number(&cursor, &minor) && major * 1000 + minor >= FIRST_FIT &&
           mutex_notices_forks();
}

void tick_set_up(os_handler *handler)
{
    own_handler = handler;
    length_ns = os_kernel_tick_ns();
    least_stack = HANDLER_BYTES + larger_of(getauxval(AUXV_FRAME_BYTES), USUAL_FRAME_BYTES);
    fixed_obstacle = settings.signal == SIGNAL_NEVER ? PROFILE_BLIND_SIGNAL_NEVER
                     : kernel_is_fit()               ? 0
                                                     : PROFILE_BLIND_NO_TICK;
}

uint64_t tick_length_ns(void)
{
    return length_ns;
}

static bool is_fit(const stack_t *stack)
{
    return !(stack->ss_flags & SS_DISABLE) && stack->ss_size >= least_stack;
}

static bool give_stack(struct tick *own)
{
    if (!own->stack && __atomic_load_n(&stack_count, __ATOMIC_RELAXED) < MOST_STACKS &&
        (own->stack = os_map_stack(STACK_SIZE)))
        __atomic_add_fetch(&stack_count, 1, __ATOMIC_RELAXED);
    return own->stack &&
           !os_signal_stack(&(stack_t){.ss_sp = own->stack, .ss_size = STACK_SIZE}, NULL);
}

bool tick_prepare(struct tick *own, uint32_t tid)
{
    stack_t stack = {0};

    if (fixed_obstacle || own->tid || !image_is_ours() || os_signal_stack(NULL, &stack))
        return false;
    own->tid = tid;
    own->blocks_signal = os_block_signals(0) & OS_SIGNAL(SIGURG);
    __atomic_store_n(&own->has_stack,
                     stack.ss_flags & SS_DISABLE ? give_stack(own) : is_fit(&stack),
                     __ATOMIC_RELEASE);
    return true;
}

bool tick_is_crowded_out(const struct tick *tick)
{
    return !tick->is_wanted && ticks.wanted_count == MOST_WANTED;
}

uint32_t tick_obstacle(const struct tick *tick)
{
    if (fixed_obstacle)
        return fixed_obstacle;
    if (ticks.is_taken || tick->blocks_signal || tick->is_seen_to_block ||
        tick->may_wait_for_signal)
        return PROFILE_BLIND_SIGNAL_TAKEN;
    if (!tick->has_stack || tick_is_crowded_out(tick))
        return PROFILE_BLIND_STARVED;
    return 0;
}

static bool handler_is(os_handler *expected)
{
    os_handler *handler;
    return os_get_handler(SIGURG, &handler) && handler == expected;
}

static void remove_handler(void)
{
    if (ticks.is_installed && handler_is(own_handler))
        os_swap_handler(SIGURG, own_handler, NULL);
    ticks.is_installed = false;
}

static void count_armed(struct tick *tick, bool is_armed)
{
    __atomic_store_n(&tick->is_armed, is_armed, __ATOMIC_SEQ_CST);
    __atomic_store_n(&ticks.armed_count, ticks.armed_count + (is_armed ? 1 : -1), __ATOMIC_SEQ_CST);
}

static void disarm(struct tick *tick)
{
    if (!tick->is_armed)
        return;
    if (tick->timer)
        os_timer_set(tick->timer - 1, 0);
    if (ticks.armed_count == 1)
        remove_handler();
    count_armed(tick, false);
}

static bool install_handler(void)
{
    /* A program may put back the handler that it found, long after that was ours. */
    if (!ticks.is_installed)
        ticks.is_installed = handler_is(own_handler) ||
                             (handler_is(NULL) && os_swap_handler(SIGURG, NULL, own_handler));
    ticks.is_taken = !ticks.is_installed;
    return ticks.is_installed;
}

static bool start_timer(struct tick *tick)
{
    if (!tick->timer) {
        int timer = os_timer_create(tick->tid, SIGURG);

        tick->timer = timer < 0 ? 0 : timer + 1;
        tick->has_stack &= timer >= 0; /* so that it is not tried at every visit */
    }
    return tick->timer && !os_timer_set(tick->timer - 1, INTERVAL_NS);
}

/* It counts as armed before the holds are read, and a hold is counted before that is read. So
 * either this sees the hold, or the holder waits for the lock and disarms. */
static void arm(struct tick *tick)
{
    if (tick->is_armed)
        return;
    count_armed(tick, true);
    if (__atomic_load_n(&tick->holds, __ATOMIC_SEQ_CST) ||
        __atomic_load_n(&ticks.holds, __ATOMIC_SEQ_CST) || tick_obstacle(tick) ||
        !install_handler() || !start_timer(tick))
        disarm(tick);
}

static void update(struct tick *tick)
{
    ASSERT_LOCKED();
    if (tick->is_wanted && !tick_obstacle(tick))
        arm(tick);
    else
        disarm(tick);
}

void tick_want(struct tick *tick, bool is_wanted)
{
    if (is_wanted && !tick->is_wanted && !fixed_obstacle && ticks.wanted_count < MOST_WANTED) {
        ticks.wanted[ticks.wanted_count++] = tick;
        tick->is_wanted = true;
    } else if (!is_wanted && tick->is_wanted) {
        struct tick **place = ticks.wanted;

        while (*place != tick)
            place++;
        *place = ticks.wanted[--ticks.wanted_count];
        tick->is_wanted = false;
    }
    update(tick);
}

void tick_see_mask(struct tick *tick, uint64_t mask)
{
    tick->is_seen_to_block = mask & OS_SIGNAL(SIGURG);
    update(tick);
}

/* While a thread is in the first of these, the kernel shows the signals that it waits for as not
 * blocked. The second does in its midst what the kernel otherwise does on the way back. */
void tick_see_call(struct tick *tick, int call)
{
    if (call == SYS_rt_sigtimedwait || call == IO_URING_ENTER) {
        tick->may_wait_for_signal |= call == IO_URING_ENTER || !tick->holds;
        update(tick);
    }
}

static void update_all(void)
{
    for (uint32_t at = 0; at < ticks.wanted_count; at++)
        update(ticks.wanted[at]);
}

static void disarm_all(void)
{
    for (uint32_t at = 0; at < ticks.wanted_count; at++)
        disarm(ticks.wanted[at]);
}

void tick_check_handler(void)
{
    if (ticks.armed_count && !handler_is(own_handler)) {
        ticks.is_installed = false;
        disarm_all();
        update_all();
    }
}

/* A child of vfork() shares this memory, but not the timers and the handlers. */
static bool enter(struct hold *hold)
{
    return image_is_ours() && lock_enter(hold);
}

void tick_hold(struct tick *own)
{
    struct hold hold;

    __atomic_add_fetch(&own->holds, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&own->is_armed, __ATOMIC_SEQ_CST) && enter(&hold)) {
        disarm(own);
        lock_leave(&hold);
    }
}

void tick_release(struct tick *own)
{
    stack_t stack = {0};
    struct hold hold;

    if (!own->holds)
        return; /* the thread has been given its profiler since tick_hold() was skipped */
    if (own->tid) {
        bool blocks_signal = os_block_signals(0) & OS_SIGNAL(SIGURG);
        bool has_stack = !os_signal_stack(NULL, &stack) && is_fit(&stack);

        if ((blocks_signal != own->blocks_signal || has_stack != own->has_stack) &&
            image_is_ours()) {
            own->blocks_signal = blocks_signal;
            own->is_seen_to_block &= blocks_signal;
            own->has_stack = has_stack;
        }
    }
    __atomic_sub_fetch(&own->holds, 1, __ATOMIC_SEQ_CST);
    if (own->is_wanted && !tick_obstacle(own) && enter(&hold)) {
        update(own);
        lock_leave(&hold);
    }
}

void tick_hold_all(void)
{
    struct hold hold;

    __atomic_add_fetch(&ticks.holds, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&ticks.armed_count, __ATOMIC_SEQ_CST) && enter(&hold)) {
        disarm_all();
        lock_leave(&hold);
    }
}

void tick_release_all(void)
{
    struct hold hold;

    if (__atomic_load_n(&ticks.holds, __ATOMIC_SEQ_CST))
        __atomic_sub_fetch(&ticks.holds, 1, __ATOMIC_SEQ_CST);
    if (ticks.wanted_count && enter(&hold)) {
        ticks.is_taken = false;
        update_all();
        lock_leave(&hold);
    }
}

void tick_end(struct tick *tick)
{
    tick_want(tick, false);
    if (tick->timer)
        os_timer_delete(tick->timer - 1);
    *tick = (struct tick){.stack = tick->stack};
}

void tick_forget_all(void)
{
    remove_handler();
    ticks = (struct ticks){0};
}
