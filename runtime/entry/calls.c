#include "runtime/entry/calls.h"

#include "runtime/base/image.h"
#include "runtime/entry/jumps.h"
#include "runtime/entry/openmp.h"
#include "runtime/entry/process.h"
#include "runtime/sampling/sampler.h"
#include "runtime/sampling/sampling.h"

#include <sched.h>

enum { MOST_THREADS_TO_RENAME = 64 };

/* Names are read again at the end, so this is only for a process that dies, or is watched. */
static void refresh_names(void)
{
    struct hold hold;
    size_t count;

    if (!lock_enter(&hold))
        return;
    threads_refresh_name(this_profiler);
    threads_live(&count);
    if (count <= MOST_THREADS_TO_RENAME)
        threads_for_each(threads_refresh_name);
    lock_leave(&hold);
}

/* No thread can start once a process has entered a new PID namespace. So the sampler stays, unless
 * the call also needs the process to have one thread. */
static bool needs_sampler_gone(const struct ttrace_position *position)
{
    enum { NEW_TIME = 0x80 };
    const uint64_t for_one_thread =
        CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM | NEW_TIME;
    uint64_t flags = position ? position->opaque[0] : 0;

    return !(flags & TTRACE_FLAGS_KNOWN) || !(flags & CLONE_NEWPID) || flags & for_one_thread;
}

static void prepare_for_new_identity(const struct ttrace_position *position)
{
    struct hold hold;

    if (lock_enter(&hold)) {
        records_stock_up();
        lock_leave(&hold);
    }
    if (needs_sampler_gone(position))
        sampler_hold();
}

void calls_before(uint32_t call, struct ttrace_position *position)
{
    switch (call) {
    case TTRACE_CALL_SETJMP:
        jumps_save(position);
        break;
    case TTRACE_CALL_JUMP:
        jumps_leave(position);
        break;
    case TTRACE_CALL_SWITCH:
        jumps_suspend(position);
        break;
    case TTRACE_CALL_CLONE:
        clock_before_fork();
        sampling_before_clone();
        jumps_before_clone(position);
        break;
    case TTRACE_CALL_IDENTITY:
        if (image_is_ours())
            prepare_for_new_identity(position);
        break;
    case TTRACE_CALL_EXIT:
        process_leave_at_once();
        break;
    case TTRACE_CALL_SIGNAL_MASK:
        sampling_hold_tick();
        break;
    case TTRACE_CALL_SIGNAL_ACTION:
        tick_hold_all();
        break;
    default:
        openmp_before(call, position);
        break;
    }
}

void calls_after(uint32_t call, struct ttrace_position *position)
{
    switch (call) {
    case TTRACE_CALL_SETJMP:
        jumps_restore(position);
        break;
    case TTRACE_CALL_SWITCH:
        jumps_resume(position);
        break;
    case TTRACE_CALL_CLONE:
        process_notice_child();
        jumps_restore(position);
        break;
    case TTRACE_CALL_CATCH:
        jumps_catch((uint64_t)__builtin_dwarf_cfa());
        break;
    case TTRACE_CALL_IDENTITY:
        if (image_is_ours() && needs_sampler_gone(position))
            sampling_release_sampler();
        break;
    case TTRACE_CALL_RENAME:
        refresh_names();
        break;
    case TTRACE_CALL_SIGNAL_MASK:
        sampling_release_tick();
        break;
    case TTRACE_CALL_SIGNAL_ACTION:
        tick_release_all();
        break;
    case TTRACE_CALL_SCHEDULING:
        sampling_follow_scheduling();
        break;
    default:
        openmp_after(call, position);
        break;
    }
}
