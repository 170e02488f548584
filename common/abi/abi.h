/* What the plugin emits and the runtime serves. Objects outlive releases, so nothing here may
 * change: a later ABI gets a new number, and the runtime goes on serving the earlier ones.
 *
 * A *module* is a program or a shared library. Each has one hidden, weak `struct ttrace_module`
 * (ttrace.h) named TTRACE_MODULE_SYMBOL. It starts as zeros, but for a `word_offset` of
 * TTRACE_PARKED_*. A *unit* is a table of sites; an object file has any number of them, and at
 * least one, perhaps empty, if it refers to the module at all.
 *
 * Each unit states its ABI, and one module may have both. They differ only in what sampled code
 * stores as its site. In ABI 1 it loads that from the site's slot. In ABI 2 it is a constant, the
 * site's key (site_key.h). Timed functions and scopes stay in units of ABI 1, so that they work
 * with a runtime that knows no other.
 */
#ifndef TTRACE_ABI_H
#define TTRACE_ABI_H

#include "ttrace.h"

#include <stdint.h>

#define TTRACE_ABI 1
#define TTRACE_ABI_WITH_KEYS 2
#define TTRACE_MACRO "__TTRACE__" /* predefined by the plugin, as TTRACE_ABI */
#define TTRACE_MODULE_SYMBOL "ttrace_module_1"
#define TTRACE_WORD_SYMBOL "ttrace_word_1"
#define TTRACE_SCOPE_PREFIX "ttrace_scope_"

/* ---- Registration ----
 *
 * Each unit has a constructor of priority TTRACE_PRIORITY, which no sanitizer instruments:
 *
 *     if (!module.searched) { module.enroll = find_runtime(); module.searched = 1; }
 *     if (module.enroll) module.enroll(&unit, uses the program's word ? &ttrace_word_1 : NULL);
 *
 * A scope that runs before that constructor calls it, so a unit may be enrolled more than once.
 *
 * find_runtime() keeps errno, leaves no dlerror() behind, and does this (plugin/enrollment.h):
 *
 *     gnu_get_libc_release();
 *     if (&ttrace_enroll) return ttrace_enroll;              a weak reference
 *     if (getauxval(AT_SECURE)) return NULL;                 in silence
 *     if (!&dlsym) load libdl;                               before glibc 2.34
 *     if ((open = dlsym(RTLD_DEFAULT, "dlopen"))             null in a static program
 *         && ((library = open(SONAME, RTLD_NOW | RTLD_NOLOAD))
 *             || (library = open(the SONAME beside the plugin, as an absolute path, RTLD_NOW))
 *             || (library = open(SONAME, RTLD_NOW))))
 *         return dlsym(library, "ttrace_enroll");
 *     if (parked word.context != TTRACE_WARNED) {            one line for all modules
 *         parked word.context = TTRACE_WARNED;
 *         say why on stderr;
 *     }
 *
 * The first call is an anchor. A weak reference neither pulls a member out of libttrace.a nor keeps
 * libttrace.so under --as-needed. So the runtime defines that harmless libc function too, and
 * -lttrace, which comes before -lc, is the one that satisfies the reference.
 */
#define TTRACE_PRIORITY 1
#define TTRACE_SONAME "libttrace.so.1"
#define TTRACE_ENROLL_SYMBOL "ttrace_enroll"
#define TTRACE_ANCHOR_SYMBOL "gnu_get_libc_release"
#define TTRACE_WARNED 0x74740000U

/* Zeros until the runtime fills it in, and for ever in a timed site while tracing is off. */
struct ttrace_slot {
    uint32_t site;
    uint32_t category; /* below 1 << 16; 0 is none */
};

enum ttrace_site_kind { TTRACE_SITE_TIMED = 't', TTRACE_SITE_SAMPLED = 's' };
#define TTRACE_SITE_LIBRARY 'l'
#define TTRACE_LIBRARY_FILE "(library)" /* of a site that stands around a call; its line is 0 */

struct ttrace_unit {
    uint32_t size; /* of this structure */
    uint32_t abi;
    struct ttrace_module *module;
    struct ttrace_slot *slots;
    /* One entry for each slot, then an empty string. Text needs no relocations. An entry is five
     * strings, each ended by a NUL:
     *   the kind's letter, then the line in decimal, then TTRACE_SITE_LIBRARY for a `lib:` site
     *   the name
     *   the mangled name; empty if it is the name
     *   the file; empty if it is that of the entry before
     *   the category; empty if there is none
     * The names of templates repeat themselves, so the text is packed. TTRACE_REPEAT_MARK and a 1
     * stand for that byte itself. The mark and the bytes N, H and L, none of them 0, stand for the
     * N + TTRACE_REPEAT_BIAS bytes that start (H - 1) * 255 + L back in the unpacked text. A repeat
     * holds no NUL. */
    const char *sites;

    /* A unit ends here, or after any of the rest, as `size` says. Each may be NULL. */
    const char *folder; /* where the compiler ran, from the filter's folder */
    /* Lists of the filter's literal names. Each name comes after a '+' if it matched in this unit
     * and else a '-', and is ended by a NUL. Then an empty string. The first list has those that
     * matched. The second has them all, each with a '-', so that a module's units can share it. */
    const char *rules;
    const char *shared_rules;
};

static inline int ttrace_abi_is_known(uint32_t abi)
{
    return abi == TTRACE_ABI || abi == TTRACE_ABI_WITH_KEYS;
}

enum { TTRACE_REPEAT_MARK = 0xff, TTRACE_REPEAT_BIAS = 6 };

/* ---- Timed functions ----
 *
 *     uint64_t token = slot.site ? module.begin(slot.site) : 0;
 *     try { body } finally { if (token) module.end(token); }
 *
 * No hook throws, changes errno or calls back into the program. `end` also closes the scopes above
 * its own, which a jump has skipped.
 *
 * A coroutine's ramp is timed like any function. Its resume and destroy parts, if it is timed or
 * opens a scope of ttrace.h, count no call, and put its open scopes away while it is suspended:
 *
 *     token = module.coroutine_enter ? module.coroutine_enter(timed ? slot.site : 0, frame) : 0;
 *     try { part } finally { if (token) module.coroutine_leave(token, frame); }
 *
 * `frame` is the coroutine's address, which is only compared. A ramp that runs the start of the
 * body itself has this pair too, inside its own begin and end, with a site of 0.
 */

/* ---- Calls that switch stacks or change the process ----
 *
 * In every function, traced or not, with one position in its frame for each such call:
 *
 *     struct ttrace_position position = {0};
 *     if (module.before) module.before(call, &position);
 *     result = callee(...);
 *     if (module.after) module.after(call, &position);       at each return
 *
 * `after` puts back the open scopes and the word as `before` found them, on whichever thread runs.
 */
struct ttrace_position {
    uint64_t opaque[2];
};

enum ttrace_call {
    TTRACE_CALL_SETJMP = 1, /* any that returns twice: setjmp, getcontext, vfork */
    TTRACE_CALL_JUMP,       /* longjmp; `before` only, given the jmp_buf or NULL for a position */
    TTRACE_CALL_SWITCH,     /* swapcontext, setcontext, Boost's jump_fcontext */
    TTRACE_CALL_CLONE,      /* a copy of the process that runs no fork handler: clone, _Fork */
    TTRACE_CALL_CATCH,      /* __cxa_begin_catch; `after` only, and the position may be NULL */
    TTRACE_CALL_IDENTITY,   /* must reach every thread, or needs there to be one: setuid, unshare */
    TTRACE_CALL_RENAME,     /* pthread_setname_np, prctl; `after` only, likewise */

    /* A runtime passes over a call that it does not know. The next four need no position. */
    TTRACE_CALL_EXIT,          /* _exit, _Exit; `before` only */
    TTRACE_CALL_SIGNAL_MASK,   /* sigprocmask, pthread_sigmask, sigwait, signalfd, sigaltstack */
    TTRACE_CALL_SIGNAL_ACTION, /* sigaction, signal and their like */
    TTRACE_CALL_SCHEDULING,    /* sched_setscheduler, pthread_setschedparam; `after` only */

    /* OpenMP. `before` of the first two fills the position with an origin, and compiled code
     * carries those 16 bytes to the threads that run the body. There, the hooks of the next two
     * stand around the body and get a copy of their own, which they may change. Like `begin` and
     * `end`, those set the word and put it back. A position of zeros is no origin. */
    TTRACE_CALL_TEAM,        /* runs a parallel region, and returns when it has ended */
    TTRACE_CALL_TASK,        /* makes a task, and may run it at once */
    TTRACE_CALL_REGION_BODY, /* one thread's part of a region, without the barrier that ends it */
    TTRACE_CALL_TASK_BODY,   /* a task, or the part of an untied one that runs without a break */
    TTRACE_CALL_OPENMP_WAIT, /* any other that may wait for threads: a barrier, taskwait, a lock */
};

/* For unshare() and setns(), the position of TTRACE_CALL_IDENTITY starts with this bit and the
 * call's CLONE_ flags in opaque[0]. Without it, the runtime assumes the worst. */
#define TTRACE_FLAGS_KNOWN (1ULL << 32)

/* ---- Sampled functions ----
 *
 * Each thread has one word that says where it is. Code that can only be part of a program (no
 * -fPIC) has it as a hidden, weak, local-exec thread-local, TTRACE_WORD_SYMBOL. Other code finds it
 * `module.word_offset` bytes from the thread pointer, and has no thread-local of its own: an
 * initial-exec one would make dlopen() fail for a library with large thread-locals. The offset may
 * change at any time, and an old one stays safe to use.
 *
 * Until the runtime sets it, the offset is *parked* on eight bytes of the thread control block that
 * libc leaves unused. Compiled code touches `site` and `context` alone, always 32 bits at a time:
 * a wide load after a narrow store stalls the processor.
 */
#define TTRACE_PARKED_X86_64 0x20 /* `sysinfo`, which only i386 uses */
#define TTRACE_PARKED_AARCH64 8   /* the reserved half of the block */

struct ttrace_word {
    uint32_t site;    /* the running function's id or key, or one of the two values below */
    uint32_t context; /* category | calling category << 16 */
    uint32_t node;    /* the runtime's: where samples go */
    uint32_t owner;   /* the runtime's: which profiler's word this is */
} __attribute__((aligned(16)));

enum {
    TTRACE_SITE_NEW_THREAD = 0,
    TTRACE_SITE_IDLE = 1, /* in the innermost timed scope itself, or in none */
};

/* The context of code of `category` that runs in, or is called from, `context`. */
static inline uint32_t ttrace_context_enter(uint32_t context, uint32_t category)
{
    return (uint16_t)context == category ? context : context << 16 | category;
}

/* The sampler applies ttrace_context_enter() to the site's category itself. So code that calls
 * nothing traced need only store `site`; `context` has to be its own by the time of such a call.
 *
 * A function that unknown code can call leaves the word as it found it, on unwinding too, and
 * before its first store it does
 *
 *     if (word.site == TTRACE_SITE_NEW_THREAD && module.adopt) module.adopt();
 *
 * and reads the word again. `adopt` is a C function; on x86-64 it also keeps every register but the
 * flags and needs no stack alignment, so that it can be called from inline assembly.
 *
 * `begin` and `coroutine_enter` take the context as their caller's, and set the word to their
 * scope's; `end` and `coroutine_leave` put back what those found. A function with such a hook in it
 * takes what the hook left as its own word from there on. Every other hook counts as a call that
 * leaves the word alone.
 */

#endif
