#include "plugin/calls.h"

#include "common/filter/symbol_name.h"

#include <string.h>

static const struct call_hooks hooks[] = {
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
};

static const struct call_hooks unshare_hooks = {TTRACE_CALL_IDENTITY, true, true,
                                                .flags_argument = 1};
static const struct call_hooks setns_hooks = {TTRACE_CALL_IDENTITY, true, true,
                                              .flags_argument = 2};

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
};

const struct call_hooks *calls_find(const char *symbol)
{
    symbol = name_symbol(symbol);
    if (!strcmp(symbol, "unshare"))
        return &unshare_hooks;
    if (!strcmp(symbol, "setns"))
        return &setns_hooks;
    for (size_t i = 0; i < sizeof callees / sizeof *callees; i++)
        if (*symbol == *callees[i].symbol && !strcmp(symbol, callees[i].symbol))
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

const struct call_hooks *calls_of_kind(enum ttrace_call call)
{
    return &hooks[call];
}
