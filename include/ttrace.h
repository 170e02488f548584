/* ttrace's annotations and manual API. Valid C99 and C++11.
 *
 * With -fplugin=ttrace.so it needs no link flag. Without the plugin it compiles to nothing, unless
 * TTRACE_ENABLE is defined and -lttrace is linked. Every call is thread-safe and keeps errno,
 * except where ttrace_write() fails.
 *
 *   TTRACE, TTRACE_IN(category), TTRACE_NEVER   on a function: time it, or never trace it
 *   TTRACE_SCOPE(name)                          time the rest of the block; takes a literal
 *   TTRACE_SCOPE_IN(category, name)             the same, in a category; takes literals
 *   TTRACE_SCOPE_DYNAMIC(category, name)        copies its strings; category may be NULL
 *   TTRACE_SCOPE_FROM(origin, name)             a scope that counts as called from where
 *                                               ttrace_here() gave the origin; takes a literal
 *   TTRACE_DETAIL(format, ...)                  describe the innermost timed scope; the arguments
 *                                               are evaluated only while tracing is on
 */
#ifndef TTRACE_H
#define TTRACE_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
/* Keeps the user's warning options, and the filter's wildcards, off this file. */
#pragma GCC system_header
#define TTRACE_ATTRIBUTE_(...) __attribute__((__VA_ARGS__))
#else
#define TTRACE_ATTRIBUTE_(...)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A stretch of time that may end on another thread. Copy it freely; end it once. */
typedef struct ttrace_span {
    uint64_t opaque[2];
} ttrace_span;

/* Where some work was handed over. Copy it freely, and use it any number of times on any thread of
 * the process. All zeros is no origin. */
typedef struct ttrace_origin {
    uint64_t opaque[2];
} ttrace_origin;

/* How compiled code reaches the runtime. Not for direct use, and fixed for ever: see abi.h in
 * ttrace's sources. The pointers are null until the runtime is found, and while it is off. */
struct ttrace_api {
    uint64_t size;
    uint32_t (*site)(const char *category, const char *name, const char *file, int line);
    uint32_t (*dynamic_site)(const char *category, const char *name, const char *file, int line);
    int (*wants_detail)(void);
    void (*detail)(const char *format, va_list arguments);
    void (*thread_name)(const char *name);
    ttrace_span (*span_begin)(const char *name);
    void (*span_end)(ttrace_span span);
    void (*pause)(void);
    void (*resume)(void);
    int (*write)(const char *path);
    /* An older runtime's table ends before these, as `size` says. */
    ttrace_origin (*here)(void);
    uint32_t (*task_site)(uint32_t site, ttrace_origin origin);
    void (*counter)(const char *name, double value);
    void (*mark)(const char *text);
};

struct ttrace_position;
struct ttrace_unit;
struct ttrace_word;

struct ttrace_module {
    int64_t word_offset;
    uint64_t (*begin)(uint32_t site);
    void (*end)(uint64_t token);
    void (*adopt)(void);
    void (*before)(uint32_t call, struct ttrace_position *position);
    void (*after)(uint32_t call, struct ttrace_position *position);
    uint64_t (*coroutine_enter)(uint32_t site, const void *frame);
    void (*coroutine_leave)(uint64_t token, const void *frame);
    const struct ttrace_api *api;
    void (*enroll)(const struct ttrace_unit *unit, struct ttrace_word *program_word);
    uint64_t searched;
};

#if defined(__TTRACE__)
extern struct ttrace_module ttrace_module_1 __attribute__((__visibility__("hidden")));
#define TTRACE_MODULE_ (&ttrace_module_1)
#define TTRACE __attribute__((ttrace))
#define TTRACE_IN(category) __attribute__((ttrace(category)))
#define TTRACE_NEVER __attribute__((no_ttrace))
#else
#define TTRACE
#define TTRACE_IN(category)
#define TTRACE_NEVER
#ifdef TTRACE_ENABLE
const struct ttrace_module *ttrace_linked_module(void) __attribute__((__visibility__("default")));
#define TTRACE_MODULE_ (ttrace_linked_module())

/* The run starts with the program, not at a first scope that may come after a fork or chdir. */
__attribute__((__constructor__)) static void ttrace_start_(void)
{
    ttrace_linked_module();
}
#endif
#endif

#if defined(__cplusplus) && (__cplusplus >= 202002L || defined(__cpp_modules))
/* What a module exports may not use a static function. */
#define TTRACE_LOCAL_ inline TTRACE_ATTRIBUTE_(__visibility__("hidden"))
#else
#define TTRACE_LOCAL_ static __inline
#endif

#ifdef __clang__
/* Control-flow integrity would stop the program at a call into the runtime. */
#define TTRACE_STATIC_ TTRACE_LOCAL_ __attribute__((__no_sanitize__("cfi"))) TTRACE_NEVER
#else
#define TTRACE_STATIC_ TTRACE_LOCAL_ TTRACE_NEVER
#endif
#define TTRACE_INLINE_ TTRACE_STATIC_ TTRACE_ATTRIBUTE_(__always_inline__)

/* In a constexpr function, the macros do nothing while the compiler evaluates it. */
#if defined(__cplusplus) && __cplusplus >= 201402L && defined(__has_builtin)
#if __has_builtin(__builtin_is_constant_evaluated)
#define TTRACE_CONSTEXPR_ TTRACE_INLINE_ constexpr
#define TTRACE_RUNNING_ (!__builtin_is_constant_evaluated())
#endif
#endif
#ifndef TTRACE_CONSTEXPR_
#define TTRACE_CONSTEXPR_ TTRACE_INLINE_
#define TTRACE_RUNNING_ 1
#endif

#ifdef TTRACE_MODULE_
#define TTRACE_API_ (TTRACE_MODULE_->api)
#else
#define TTRACE_API_ ((const struct ttrace_api *)0)
#endif
#define TTRACE_HAS_(api, call) ((api) && (api)->size > offsetof(struct ttrace_api, call))

/* Names the calling thread, in place of the name that the kernel has for it. */
TTRACE_INLINE_ void ttrace_thread_name(const char *name)
{
    if (TTRACE_API_)
        TTRACE_API_->thread_name(name);
}

/* Begins a span. It gets its own track and Total row, and no self time. The name is copied. */
TTRACE_INLINE_ ttrace_span ttrace_span_begin(const char *name)
{
    ttrace_span none = {{0, 0}};
    return TTRACE_API_ ? TTRACE_API_->span_begin(name) : none;
}

TTRACE_INLINE_ void ttrace_span_end(ttrace_span span)
{
    if (TTRACE_API_)
        TTRACE_API_->span_end(span);
}

/* The open scopes and the category, for TTRACE_SCOPE_FROM. */
TTRACE_INLINE_ ttrace_origin ttrace_here(void)
{
    const struct ttrace_api *api = TTRACE_API_;
    ttrace_origin none = {{0, 0}};

    return TTRACE_HAS_(api, here) ? api->here() : none;
}

/* Puts a value on the timeline, on the track of that name. The name is copied. */
TTRACE_INLINE_ void ttrace_counter(const char *name, double value)
{
    const struct ttrace_api *api = TTRACE_API_;

    if (TTRACE_HAS_(api, counter))
        api->counter(name, value);
}

/* Puts an instant on the thread's timeline. The text is copied. */
TTRACE_INLINE_ void ttrace_mark(const char *text)
{
    const struct ttrace_api *api = TTRACE_API_;

    if (TTRACE_HAS_(api, mark))
        api->mark(text);
}

/* Stops the clock for all threads: what happens until ttrace_resume() is in no figure. */
TTRACE_INLINE_ void ttrace_pause(void)
{
    if (TTRACE_API_)
        TTRACE_API_->pause();
}

TTRACE_INLINE_ void ttrace_resume(void)
{
    if (TTRACE_API_)
        TTRACE_API_->resume();
}

/* Writes a whole trace of the run so far. Returns 0, or -1 with errno. Where nothing is being
 * traced it writes no file and returns 0. */
TTRACE_INLINE_ int ttrace_write(const char *path)
{
    return TTRACE_API_ ? TTRACE_API_->write(path) : 0;
}

TTRACE_CONSTEXPR_ int ttrace_wants_detail_(void)
{
    return TTRACE_RUNNING_ && TTRACE_API_ && TTRACE_API_->wants_detail();
}

TTRACE_STATIC_ void ttrace_detail_(const char *format, ...)
    TTRACE_ATTRIBUTE_(__format__(__printf__, 1, 2));

TTRACE_STATIC_ void ttrace_detail_(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (TTRACE_API_)
        TTRACE_API_->detail(format, arguments);
    va_end(arguments);
}

#ifdef TTRACE_MODULE_

/* The plugin knows a function that opens a scope by its calls to ttrace_scope_*(). */
TTRACE_CONSTEXPR_ uint64_t ttrace_scope_open(uint32_t *slot, const char *category, const char *name,
                                             const char *file, int line)
{
    if (!TTRACE_RUNNING_)
        return 0;

    const struct ttrace_module *module = TTRACE_MODULE_;
    uint32_t site = __atomic_load_n(slot, __ATOMIC_RELAXED);

    if (!site) {
        if (!module->api)
            return 0;
        site = module->api->site(category, name, file, line);
        __atomic_store_n(slot, site, __ATOMIC_RELAXED);
    }
    return module->begin(site);
}

/* With an older runtime, a task is an ordinary scope. */
TTRACE_CONSTEXPR_ uint64_t ttrace_scope_open_from(uint32_t *slot, ttrace_origin origin,
                                                  const char *name, const char *file, int line)
{
    if (!TTRACE_RUNNING_)
        return 0;

    const struct ttrace_module *module = TTRACE_MODULE_;
    uint32_t site = __atomic_load_n(slot, __ATOMIC_RELAXED);

    if (!module->api)
        return 0;
    if (!site) {
        site = module->api->site("", name, file, line);
        __atomic_store_n(slot, site, __ATOMIC_RELAXED);
    }
    if (TTRACE_HAS_(module->api, task_site))
        site = module->api->task_site(site, origin);
    return module->begin(site);
}

TTRACE_CONSTEXPR_ uint64_t ttrace_scope_open_dynamic(const char *category, const char *name,
                                                     const char *file, int line)
{
    if (!TTRACE_RUNNING_)
        return 0;

    const struct ttrace_module *module = TTRACE_MODULE_;
    return module->api ? module->begin(module->api->dynamic_site(category, name, file, line)) : 0;
}

TTRACE_CONSTEXPR_ void ttrace_scope_close(const uint64_t *token)
{
    if (*token)
        TTRACE_MODULE_->end(*token);
}

#define TTRACE_PASTE_(prefix, number) prefix##number
/* If it were const, C++ would first try to initialise it at compile time, and succeed. */
#define TTRACE_TOKEN_(number)                                                                      \
    uint64_t TTRACE_PASTE_(ttrace_token_, number)                                                  \
        __attribute__((__cleanup__(ttrace_scope_close), __unused__))

#if defined(__cpp_modules) && !defined(__clang__) && __GNUC__ < 12
/* Its modules lose the static data of templates, so each call looks its site up anew. */
#define TTRACE_LITERAL_(number, open, first, name)                                                 \
    uint32_t TTRACE_PASTE_(ttrace_slot_, number) = 0;                                              \
    TTRACE_TOKEN_(number) =                                                                        \
        open(&TTRACE_PASTE_(ttrace_slot_, number), first, "" name, __FILE__, __LINE__)
#elif defined(__cplusplus)
/* A site's slot is named by a hash of the site, so that every file and module agrees on it. It is
 * hidden, since a unique symbol would stop dlclose() from unloading a library. */
extern "C++" {
#if defined(__cpp_modules) && !defined(__clang__)
/* GCC leaves it to the C++ module that uses it, which may be in another library. */
template <uint64_t Hash>
struct __attribute__((__visibility__("default"))) ttrace_slot_ {
    static inline uint32_t site __attribute__((__used__));
};
#else
template <uint64_t Hash>
struct __attribute__((__visibility__("hidden"))) ttrace_slot_ {
    static uint32_t site;
};
template <uint64_t Hash>
uint32_t ttrace_slot_<Hash>::site;
#endif

constexpr uint64_t ttrace_mix_(uint64_t left, uint64_t right)
{
    return (left ^ left >> 29) * 0x9e3779b97f4a7c15U + (right ^ right >> 32) * 0xd6e8feb86659fd93U;
}

/* By halves, because a compiler limits the depth of recursion. */
constexpr uint64_t ttrace_hash_(const char *text, uint64_t size)
{
    return size == 1 ? static_cast<unsigned char>(*text) + 1U
                     : ttrace_mix_(ttrace_hash_(text, size / 2),
                                   ttrace_hash_(text + size / 2, size - size / 2));
}
}
#define TTRACE_SLOT_OF_(text)                                                                      \
    (&ttrace_slot_<ttrace_mix_(ttrace_hash_(text, sizeof(text)), __LINE__)>::site)
#define TTRACE_LITERAL_(number, open, first, name)                                                 \
    TTRACE_TOKEN_(number) =                                                                        \
        open(TTRACE_SLOT_OF_(__FILE__ "\n" #first "\n" name), first, "" name, __FILE__, __LINE__)
#else
#define TTRACE_LITERAL_(number, open, first, name)                                                 \
    static uint32_t TTRACE_PASTE_(ttrace_slot_, number);                                           \
    TTRACE_TOKEN_(number) =                                                                        \
        open(&TTRACE_PASTE_(ttrace_slot_, number), first, "" name, __FILE__, __LINE__)
#endif

#if defined(__clang__) && __clang_major__ >= 22
/* -Wpedantic complains of __COUNTER__ where the macro is used. */
#define TTRACE_QUIET_                                                                              \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")
#define TTRACE_LOUD_ _Pragma("clang diagnostic pop")
#else
#define TTRACE_QUIET_
#define TTRACE_LOUD_
#endif

#define TTRACE_SCOPE(name) TTRACE_SCOPE_IN("", name)
#define TTRACE_SCOPE_IN(category, name)                                                            \
    TTRACE_QUIET_ TTRACE_LITERAL_(__COUNTER__, ttrace_scope_open, "" category, name) TTRACE_LOUD_
#define TTRACE_SCOPE_FROM(origin, name)                                                            \
    TTRACE_QUIET_ TTRACE_LITERAL_(__COUNTER__, ttrace_scope_open_from, origin, name) TTRACE_LOUD_
#define TTRACE_SCOPE_DYNAMIC(category, name)                                                       \
    TTRACE_QUIET_ TTRACE_TOKEN_(__COUNTER__) TTRACE_LOUD_ =                                        \
        ttrace_scope_open_dynamic(category, name, __FILE__, __LINE__)
#define TTRACE_DETAIL(...) (ttrace_wants_detail_() ? ttrace_detail_(__VA_ARGS__) : (void)0)

#else

/* The arguments are checked and count as used, but are never evaluated. */
#define TTRACE_SCOPE(name) ((void)sizeof("" name))
#define TTRACE_SCOPE_IN(category, name) ((void)sizeof("" category name))
#define TTRACE_SCOPE_FROM(origin, name) (0 ? (void)(origin), (void)sizeof("" name) : (void)0)
#define TTRACE_SCOPE_DYNAMIC(category, name) (0 ? (void)(category), (void)(name) : (void)0)
#define TTRACE_DETAIL(...) (0 ? ttrace_detail_(__VA_ARGS__) : (void)0)

#endif

#ifdef __cplusplus
}
#endif

#endif
