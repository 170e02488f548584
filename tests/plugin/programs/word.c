/* What a sample would say at each point, for probe.c to check. Valid C and C++.
 *
 * a_*, b_* and c_* are sampled in the categories a, b and c; timed_* are timed, timed_t_* in t.
 * The calls of library_* are sampled in l.
 */
#include <setjmp.h>
#include <ttrace.h>
#include <ucontext.h>

#ifdef __cplusplus
extern "C" {
#endif
void expect_at(int line, const char *wanted);
void call_back(void (*function)(void));
void library_expect_at(int line, const char *wanted);
void library_call_back(void (*function)(void));
#ifdef __cplusplus
}
#endif

#define EXPECT(wanted) expect_at(__LINE__, wanted)
#define APART __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

static volatile int yes = 1;

/* ---- Calls, with a filter that leaves functions out ---- */

APART void plain(const char *wanted)
{
    EXPECT(wanted);
}

APART void b_public(const char *wanted)
{
    plain(wanted);
}

APART static void b_local(const char *wanted)
{
    EXPECT(wanted);
}

APART static void a_local(void)
{
    EXPECT(">a");
    b_local("a>b");
}

APART static void plain_between(const char *here, const char *below)
{
    b_local(below);
    EXPECT(here);
    if (yes)
        b_local(below);
}

static void c_callback(void)
{
    EXPECT("a>c");
}

APART void a_calls(void)
{
    EXPECT(">a");
    b_public("a>b");
    plain(">a");
    a_local();
    plain(">a");
    plain_between(">a", "a>b");
    call_back(c_callback);
    EXPECT(">a");
}

/* ---- Inlined code ---- */

INLINED void c_inlined(const char *wanted)
{
    EXPECT(wanted);
}

INLINED void plain_inlined(const char *wanted)
{
    EXPECT(wanted);
}

INLINED void b_inlined(const char *wanted)
{
    c_inlined("b>c");
    plain_inlined(wanted);
}

APART static void plain_host(const char *here, const char *below)
{
    for (int i = 0; i < 3 * yes; i++) {
        b_inlined(below);
        EXPECT(here);
    }
    b_inlined(below);
}

APART void a_host(void)
{
    b_inlined("a>b");
    plain_inlined(">a");
    plain_host(">a", "a>b");
    EXPECT(">a");
}

/* ---- Calls of a library ---- */

static void c_from_library(void)
{
    EXPECT("l>c");
}

INLINED void b_inlined_calls_library(void)
{
    library_expect_at(__LINE__, "b>l");
}

APART void plain_calls_library(const char *wanted)
{
    library_expect_at(__LINE__, wanted);
}

APART void a_library(void)
{
    for (int i = 0; i < 2 * yes; i++) {
        library_expect_at(__LINE__, "a>l");
        EXPECT(">a");
        b_inlined_calls_library();
    }
    plain_calls_library("a>l");
    library_call_back(c_from_library);
    library_expect_at(__LINE__, "a>l");
}

/* ---- Timed among sampled ---- */

static void timed_plain(const char *wanted)
{
    EXPECT(wanted);
}

static void timed_t_outer(void)
{
    EXPECT("a>t");
    b_local("t>b");
    EXPECT("a>t");
    b_inlined("t>b");
    EXPECT("a>t");
}

static void b_with_scope(void)
{
    EXPECT("a>b");
    {
        TTRACE_SCOPE_IN("io", "read");
        EXPECT("b>io");
        c_inlined("io>c");
        EXPECT("b>io");
    }
    EXPECT("a>b");
}

APART void a_mixed(void)
{
    timed_plain(">a");
    timed_t_outer();
    EXPECT(">a");
    b_with_scope();
    EXPECT(">a");
}

/* ---- Jumps and fibers ---- */

static jmp_buf landing;
static ucontext_t scheduler, fiber;

APART static void b_jump(void)
{
    EXPECT("a>b");
    longjmp(landing, 1);
}

APART static void plain_landing(void)
{
    if (!setjmp(landing))
        b_jump();
    EXPECT(">a");
}

static void c_fiber(void)
{
    EXPECT(">c");
    swapcontext(&fiber, &scheduler);
    EXPECT(">c");
}

APART void a_jumps(void)
{
    static char stack[1 << 16];

    plain_landing();
    if (!setjmp(landing))
        b_jump();
    EXPECT(">a");
    getcontext(&fiber);
    fiber.uc_stack.ss_sp = stack;
    fiber.uc_stack.ss_size = sizeof stack;
    fiber.uc_link = &scheduler;
    makecontext(&fiber, c_fiber, 0);
    for (int turn = 0; turn < 2; turn++) {
        swapcontext(&scheduler, &fiber);
        EXPECT(">a");
    }
}

/* ---- Edges that cannot be split, and chains of tail calls that would overflow the stack ---- */

APART void a_computed_goto(void)
{
    static void *const targets[] = {&&first, &&second, &&last};
    volatile int next = 0;

    goto *targets[next++];
first:
    b_local("a>b");
    goto *targets[next++];
second:
    EXPECT(">a");
    b_inlined("a>b");
    goto *targets[next++];
last:
    EXPECT(">a");
}

#ifdef __OPTIMIZE__
enum { CHAIN = 5000000 };
#else
enum { CHAIN = 10 };
#endif

APART static int b_odd(int n);

APART int a_even(int n)
{
    return n == 0 ? 1 : b_odd(n - 1);
}

static int b_odd(int n)
{
    return n == 0 ? 0 : a_even(n - 1);
}

static int a_step(int n);
static int (*volatile next_step)(int) = a_step;

APART static int b_dispatch(int n, int stride)
{
    return next_step(n - stride);
}

static int a_step(int n)
{
    return n == 0 ? 1 : b_dispatch(n, yes);
}

/* ---- Exceptions ---- */

#ifdef __cplusplus
struct Guard {
    const char *wanted;
    ~Guard() { EXPECT(wanted); }
};

APART static void c_throw()
{
    if (yes)
        throw 1;
}

APART void b_unwound(const char *wanted)
{
    const Guard guard{wanted};
    c_throw();
}

APART void b_catches_another_type()
{
    try {
        c_throw();
    } catch (double) {
        EXPECT("never");
    }
}

APART static void plain_catcher(void (*function)(), const char *wanted)
{
    try {
        function();
    } catch (int) {
        EXPECT(wanted);
    }
}

APART void a_exceptions()
{
    try {
        b_unwound("a>b");
    } catch (int) {
        EXPECT(">a");
    }
    plain_catcher(b_catches_another_type, ">a");
    EXPECT(">a");
}
#else
static void a_exceptions(void) {}
#endif

/* ---- Functions that the compiler makes ---- */

#ifdef __cplusplus
struct First {
    virtual void other() {}
};

struct Second {
    virtual void run() = 0;
    virtual Second *self() = 0;
};

struct Both : First, Second {
    void run() override { b_inlined("a>b"); }
    Both *self() override
    {
        b_inlined("a>b");
        return this;
    }
};

static int b_initial(const char *wanted)
{
    EXPECT(wanted);
    return yes;
}

static int global = b_initial(">b");
static thread_local int own = b_initial("a>b");

APART void a_made()
{
    static Both both;
    Second *volatile second = &both;
    void (*volatile converted)() = [] { b_inlined("a>b"); };

    second->run();
    second->self();
    converted();
    yes = own && global;
}
#else
static void a_made(void) {}
#endif

/* The scope's end is its last call, which a compiler would make a jump. */
APART void b_ends_with_scope(void)
{
    TTRACE_SCOPE_IN("io", "last");
    EXPECT("b>io");
}

int main(void)
{
    void (*const volatile parts[])(void) = {a_calls,         a_host,       a_mixed,   a_jumps,
                                            a_computed_goto, a_exceptions, a_library, a_made};

    for (unsigned i = 0; i < sizeof parts / sizeof *parts; i++) {
        parts[i]();
        EXPECT(">");
    }
    b_ends_with_scope();
    EXPECT(">");
    plain_between(">", ">b");
    plain_host(">", ">b");
    int ended = a_even(CHAIN * yes) && a_step(CHAIN * yes);
    EXPECT(">");
    return !ended;
}
