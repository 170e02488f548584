#include "plugin/calls.h"

#include "common/base/array.h"
#include "common/filter/symbol_name.h"

#include <string.h>

static const struct call_hooks kinds[] = {
    [TTRACE_CALL_SETJMP] = {TTRACE_CALL_SETJMP, .before = true, .after = true},
    [TTRACE_CALL_JUMP] = {TTRACE_CALL_JUMP, .before = true},
    [TTRACE_CALL_SWITCH] = {TTRACE_CALL_SWITCH, .before = true, .after = true},
    [TTRACE_CALL_CLONE] = {TTRACE_CALL_CLONE, .before = true, .after = true},
    [TTRACE_CALL_CATCH] = {TTRACE_CALL_CATCH, .after = true},
    [TTRACE_CALL_IDENTITY] = {TTRACE_CALL_IDENTITY, .before = true, .after = true},
    [TTRACE_CALL_RENAME] = {TTRACE_CALL_RENAME, .after = true},
    [TTRACE_CALL_EXIT] = {TTRACE_CALL_EXIT, .before = true},
    [TTRACE_CALL_SIGNAL_MASK] = {TTRACE_CALL_SIGNAL_MASK, .before = true, .after = true},
    [TTRACE_CALL_SIGNAL_ACTION] = {TTRACE_CALL_SIGNAL_ACTION, .before = true, .after = true},
    [TTRACE_CALL_SCHEDULING] = {TTRACE_CALL_SCHEDULING, .after = true},
    [TTRACE_CALL_TEAM] = {TTRACE_CALL_TEAM, .before = true, .after = true},
    [TTRACE_CALL_TASK] = {TTRACE_CALL_TASK, .before = true, .after = true},
    [TTRACE_CALL_REGION_BODY] = {TTRACE_CALL_REGION_BODY, .before = true, .after = true},
    [TTRACE_CALL_TASK_BODY] = {TTRACE_CALL_TASK_BODY, .before = true, .after = true},
    [TTRACE_CALL_OPENMP_WAIT] = {TTRACE_CALL_OPENMP_WAIT, .before = true, .after = true},
};

static const struct call_hooks unshare_hooks = {TTRACE_CALL_IDENTITY, true, true,
                                                .flags_argument = 1};
static const struct call_hooks setns_hooks = {TTRACE_CALL_IDENTITY, true, true,
                                              .flags_argument = 2};

/* The first that matches counts. A final `*` stands for any ending. */
static const struct {
    const char *symbol;
    enum ttrace_call call;
} callees[] = {
    {"setjmp", TTRACE_CALL_SETJMP},
    {"_setjmp", TTRACE_CALL_SETJMP},
    {"sigsetjmp", TTRACE_CALL_SETJMP},
    {"__sigsetjmp", TTRACE_CALL_SETJMP},
    {"getcontext", TTRACE_CALL_SETJMP},
    {"vfork", TTRACE_CALL_SETJMP},
    {"__vfork", TTRACE_CALL_SETJMP},

    {"longjmp", TTRACE_CALL_JUMP},
    {"_longjmp", TTRACE_CALL_JUMP},
    {"siglongjmp", TTRACE_CALL_JUMP},
    {"__longjmp_chk", TTRACE_CALL_JUMP},

    {"swapcontext", TTRACE_CALL_SWITCH},
    {"setcontext", TTRACE_CALL_SWITCH},
    {"libucontext_swapcontext", TTRACE_CALL_SWITCH},
    {"libucontext_setcontext", TTRACE_CALL_SWITCH},
    {"jump_fcontext", TTRACE_CALL_SWITCH},
    {"ontop_fcontext", TTRACE_CALL_SWITCH},
    /* Boost.Context's two, where a release has them in its namespace. */
    {"_ZN5boost7context6detail13jump_fcontextEPvS2_", TTRACE_CALL_SWITCH},
    {"_ZN5boost7context6detail14ontop_fcontextEPvS2_PFNS1_10transfer_tES3_E", TTRACE_CALL_SWITCH},
    /* Boost.Fiber switches inside its own library. These are its ways in that may wait or yield. */
    {"_ZN5boost6fibers7context5yield*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers7context4join*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers7context7suspend*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers7context6resume*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers7context10wait_until*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers7context9terminate*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers5fiber4join*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers5fiber6start_*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers5mutex*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers11timed_mutex*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers15recursive_mutex*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers21recursive_timed_mutex*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers10wait_queue16suspend_and_wait*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers10wait_queue22suspend_and_wait_until*", TTRACE_CALL_SWITCH},
    {"_ZN5boost6fibers7barrier4wait*", TTRACE_CALL_SWITCH},

    {"clone", TTRACE_CALL_CLONE},
    {"__clone", TTRACE_CALL_CLONE},
    {"_Fork", TTRACE_CALL_CLONE},

    {"__cxa_begin_catch", TTRACE_CALL_CATCH},

    {"setuid", TTRACE_CALL_IDENTITY},
    {"seteuid", TTRACE_CALL_IDENTITY},
    {"setreuid", TTRACE_CALL_IDENTITY},
    {"setresuid", TTRACE_CALL_IDENTITY},
    {"setgid", TTRACE_CALL_IDENTITY},
    {"setegid", TTRACE_CALL_IDENTITY},
    {"setregid", TTRACE_CALL_IDENTITY},
    {"setresgid", TTRACE_CALL_IDENTITY},
    {"setgroups", TTRACE_CALL_IDENTITY},
    {"initgroups", TTRACE_CALL_IDENTITY},
    {"capset", TTRACE_CALL_IDENTITY},
    {"chroot", TTRACE_CALL_IDENTITY},
    /* With libpsx, these signal every task of the process, and wait for each to answer. */
    {"psx_syscall3", TTRACE_CALL_IDENTITY},
    {"psx_syscall6", TTRACE_CALL_IDENTITY},
    {"__psx_syscall", TTRACE_CALL_IDENTITY},
    {"cap_set_proc", TTRACE_CALL_IDENTITY},
    {"cap_setuid", TTRACE_CALL_IDENTITY},
    {"cap_setgroups", TTRACE_CALL_IDENTITY},
    {"cap_set_mode", TTRACE_CALL_IDENTITY},
    {"cap_set_secbits", TTRACE_CALL_IDENTITY},
    {"cap_set_ambient", TTRACE_CALL_IDENTITY},
    {"cap_reset_ambient", TTRACE_CALL_IDENTITY},
    {"cap_drop_bound", TTRACE_CALL_IDENTITY},
    {"cap_iab_set_proc", TTRACE_CALL_IDENTITY},
    {"cap_prctlw", TTRACE_CALL_IDENTITY},

    {"pthread_setname_np", TTRACE_CALL_RENAME},
    {"prctl", TTRACE_CALL_RENAME},

    {"_exit", TTRACE_CALL_EXIT},
    {"_Exit", TTRACE_CALL_EXIT},

    {"sigprocmask", TTRACE_CALL_SIGNAL_MASK},
    {"pthread_sigmask", TTRACE_CALL_SIGNAL_MASK},
    {"sigwait", TTRACE_CALL_SIGNAL_MASK},
    {"sigwaitinfo", TTRACE_CALL_SIGNAL_MASK},
    {"sigtimedwait", TTRACE_CALL_SIGNAL_MASK},
    {"sigsuspend", TTRACE_CALL_SIGNAL_MASK},
    {"signalfd", TTRACE_CALL_SIGNAL_MASK},
    {"sigaltstack", TTRACE_CALL_SIGNAL_MASK},

    {"sigaction", TTRACE_CALL_SIGNAL_ACTION},
    {"signal", TTRACE_CALL_SIGNAL_ACTION},
    {"__sysv_signal", TTRACE_CALL_SIGNAL_ACTION},
    {"sysv_signal", TTRACE_CALL_SIGNAL_ACTION},
    {"bsd_signal", TTRACE_CALL_SIGNAL_ACTION},
    {"sigset", TTRACE_CALL_SIGNAL_ACTION},
    {"sigignore", TTRACE_CALL_SIGNAL_ACTION},

    {"sched_setscheduler", TTRACE_CALL_SCHEDULING},
    {"sched_setattr", TTRACE_CALL_SCHEDULING},
    {"pthread_setschedparam", TTRACE_CALL_SCHEDULING},

    /* OpenMP: its own interface, then libgomp's and libomp's. */
    {"omp_set_lock", TTRACE_CALL_OPENMP_WAIT},
    {"omp_set_nest_lock", TTRACE_CALL_OPENMP_WAIT},

    {"GOMP_parallel", TTRACE_CALL_TEAM},
    {"GOMP_parallel_reductions", TTRACE_CALL_TEAM},
    {"GOMP_parallel_sections", TTRACE_CALL_TEAM},
    {"GOMP_parallel_loop_*", TTRACE_CALL_TEAM},
    {"GOMP_task", TTRACE_CALL_TASK},
    {"GOMP_taskloop", TTRACE_CALL_TASK},
    {"GOMP_taskloop_ull", TTRACE_CALL_TASK},
    {"GOMP_barrier", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_barrier_cancel", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_loop_end", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_loop_end_cancel", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_sections_end", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_sections_end_cancel", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_single_copy_start", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_single_copy_end", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_critical_start", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_critical_name_start", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_ordered_start", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_loop_ordered_*", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_loop_ull_ordered_*", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_doacross_wait", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_doacross_ull_wait", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_taskwait", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_taskwait_depend", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_taskgroup_end", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_taskyield", TTRACE_CALL_OPENMP_WAIT},
    {"GOMP_workshare_task_reduction_unregister", TTRACE_CALL_OPENMP_WAIT},

    {"__kmpc_fork_call", TTRACE_CALL_TEAM},
    {"__kmpc_fork_teams", TTRACE_CALL_TEAM},
    {"__kmpc_omp_task", TTRACE_CALL_TASK},
    {"__kmpc_omp_task_with_deps", TTRACE_CALL_TASK},
    {"__kmpc_taskloop", TTRACE_CALL_TASK},
    {"__kmpc_taskloop_5", TTRACE_CALL_TASK},
    {"__kmpc_barrier", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_cancel_barrier", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_reduce", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_reduce_nowait", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_end_reduce", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_copyprivate", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_critical", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_critical_with_hint", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_ordered", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_doacross_wait", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_omp_taskwait", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_omp_wait_deps", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_omp_taskwait_deps_51", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_end_taskgroup", TTRACE_CALL_OPENMP_WAIT},
    {"__kmpc_omp_taskyield", TTRACE_CALL_OPENMP_WAIT},
};

static bool matches(const char *pattern, const char *symbol)
{
    size_t length = strcspn(pattern, "*");

    return !strncmp(pattern, symbol, length) && (pattern[length] || !symbol[length]);
}

const struct call_hooks *calls_find(const char *symbol)
{
    symbol = name_symbol(symbol);
    if (!strcmp(symbol, "unshare"))
        return &unshare_hooks;
    if (!strcmp(symbol, "setns"))
        return &setns_hooks;
    for (size_t i = 0; i < ARRAY_COUNT(callees); i++)
        if (*symbol == *callees[i].symbol && matches(callees[i].symbol, symbol))
            return calls_of_kind(callees[i].call);
    return NULL;
}

/* The hooks do no harm around the call that has the same number on the other processor. */
const struct call_hooks *calls_find_by_number(const char *symbol, uint64_t number)
{
    enum { X86_64_CLONE = 56, X86_64_FORK = 57, AARCH64_CLONE = 220, CLONE3 = 435 };
    bool copies = number == X86_64_CLONE || number == X86_64_FORK || number == AARCH64_CLONE ||
                  number == CLONE3;

    return copies && !strcmp(name_symbol(symbol), "syscall") ? calls_of_kind(TTRACE_CALL_CLONE)
                                                             : NULL;
}

bool calls_is_openmp(const struct call_hooks *hooks)
{
    return hooks->call >= TTRACE_CALL_TEAM && hooks->call <= TTRACE_CALL_OPENMP_WAIT;
}

bool calls_may_be_traced(const char *symbol)
{
    const struct call_hooks *found = calls_find(symbol);

    if (found)
        return found->call > TTRACE_CALL_CATCH && !calls_is_openmp(found);
    return !matches("ttrace*", name_symbol(symbol));
}

const struct call_hooks *calls_of_kind(enum ttrace_call call)
{
    return &kinds[call];
}
