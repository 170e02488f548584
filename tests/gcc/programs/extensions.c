/* GNU C that the back end has to leave working. Built timed and sampled, with GCC's own checks.
 * A line `calls: NAME = N` states a timed count. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

static volatile int three = 3;

/* calls: t_squared = 2 */
__attribute__((const, noinline)) static int t_squared(int n)
{
    return n * n;
}

/* calls: t_sum = 1 */
static double t_sum(int count, ...)
{
    va_list arguments;
    double sum = 0;

    va_start(arguments, count);
    while (count--)
        sum += va_arg(arguments, double);
    va_end(arguments);
    return sum;
}

/* calls: t_variable_array = 1 */
static int t_variable_array(int length)
{
    volatile int array[length];

    array[length - 1] = 7;
    return array[length - 1];
}

/* Every path returns, which no warning may doubt. calls: t_switch = 1 */
static int t_switch(int n)
{
    switch (n) {
    case 3:
        return 1;
    default:
        return 0;
    }
}

static void *builtin_buffer[5];

/* calls: t_builtin_jump = 1 */
__attribute__((noinline)) static void t_builtin_jump(void)
{
    __builtin_longjmp(builtin_buffer, 1);
}

/* calls: t_builtin_landing = 1 */
static int t_builtin_landing(void)
{
    if (__builtin_setjmp(builtin_buffer))
        return 1;
    t_builtin_jump();
    return 0;
}

/* calls: t_two_landings = 1 */
static int t_two_landings(void)
{
    static jmp_buf first, second;
    static int landed;

    if (setjmp(first)) {
        landed++;
        longjmp(second, 1);
    }
    if (setjmp(second))
        return landed;
    longjmp(first, 1);
}

/* calls: t_assembly_goto = 1 */
static int t_assembly_goto(void)
{
#ifdef __x86_64__
    __asm__ goto("jmp %l0" : : : : taken);
#else
    __asm__ goto("b %l0" : : : : taken);
#endif
    return 0;
taken:
    return 1;
}

/* calls: t_chosen = 1 */
static int t_chosen(void)
{
    return 5;
}

/* It runs before the runtime can be there, and so is never traced. */
static int (*t_resolver(void))(void)
{
    return t_chosen;
}

int dispatched(void) __attribute__((ifunc("t_resolver")));

#ifdef __x86_64__
__attribute__((naked, noinline)) static void t_naked(void)
{
    __asm__("ret");
}

/* calls: t_cloned = 1 */
__attribute__((target_clones("avx2", "default"))) int t_cloned(int n)
{
    return n + 1;
}
#else
#define t_naked()
#define t_cloned(n) ((n) + 1)
#endif

#if __GNUC__ >= 15
#define MUSTTAIL __attribute__((musttail))
enum { CHAIN = 1000000 };
#else
#define MUSTTAIL
enum { CHAIN = 10 };
#endif

__attribute__((noinline)) static int t_odd(int n);

__attribute__((noinline)) int t_even(int n)
{
    if (n == 0)
        return 1;
    MUSTTAIL return t_odd(n - 1);
}

static int t_odd(int n)
{
    if (n == 0)
        return 0;
    MUSTTAIL return t_even(n - 1);
}

/* A threaded interpreter, whose instruction jumps on through a helper of another type. */
static int instruction(int left);
static int (*volatile next_instruction)(int) = instruction;

__attribute__((noinline)) static int finish_instruction(int left, int used)
{
    return next_instruction(left - used);
}

static int instruction(int left)
{
    return left <= 0 ? 1 : finish_instruction(left, three);
}

#ifdef __OPTIMIZE__
enum { INSTRUCTIONS = 10000000 };
#else
enum { INSTRUCTIONS = 10 };
#endif

#ifndef __clang__ /* which only lints this file */
/* calls: t_host = 1
 * calls: t_nested = 1 */
static int t_host(int n)
{
    __label__ out;
    void t_nested(void)
    {
        n++;
        goto out;
    }

    t_nested();
    return 0;
out:
    return n;
}
#else
#define t_host(n) ((n) + 1)
#endif

int main(void)
{
    int n = three;

    CHECK(t_squared(n) + t_squared(n) == 18);
    CHECK(t_sum(2, 1.5, 2.5) == 4);
    CHECK(t_variable_array(n) == 7);
    CHECK(t_switch(n) && t_builtin_landing() && t_two_landings() && t_assembly_goto());
    CHECK(dispatched() == 5);
    t_naked();
    CHECK(t_cloned(n) == 4);
    CHECK(t_even(CHAIN));
    CHECK(instruction(INSTRUCTIONS));
    CHECK(t_host(n) == 4);
    return 0;
}
