// Ways to switch stacks.
#undef _FORTIFY_SOURCE // its longjmp() refuses to go to another stack
#include "scenario.h"

#include <setjmp.h>
#include <ttrace.h>
#include <ucontext.h>

static ucontext_t home, fiber;
static char fiber_stack[64 << 10];

static void make_fiber(void (*body)(void))
{
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = fiber_stack, .ss_size = sizeof fiber_stack};
    fiber.uc_link = &home;
    makecontext(&fiber, body, 0);
}

void t_abandon(void)
{
    WORK();
    setcontext(&home);
}

void t_set_context(void)
{
    volatile int returns = 0;

    CALLED();
    make_fiber(t_abandon);
    getcontext(&home);
    if (!returns++)
        setcontext(&fiber);
    MORE_WORK();
}

SCENARIO(setcontext_there_and_back)
{
    t_set_context();
}

static jmp_buf home_jump, fiber_jump;

void t_yield_by_jump(void)
{
    WORK();
    if (!_setjmp(fiber_jump))
        _longjmp(home_jump, 1);
    MORE_WORK();
}

void t_jumping_fiber(void)
{
    CALLED();
    t_yield_by_jump();
    MORE_WORK();
    _longjmp(home_jump, 1);
}

void t_schedule_by_jumps(void)
{
    CALLED();
    make_fiber(t_jumping_fiber);
    if (!_setjmp(home_jump))
        setcontext(&fiber);
    MORE_WORK();
    if (!_setjmp(home_jump))
        _longjmp(fiber_jump, 1);
    MORE_WORK();
}

SCENARIO(coroutines_made_of_setjmp)
{
    t_schedule_by_jumps();
}

void t_wander(void)
{
    CALLED();
    for (int round = 0; round < 2; round++) {
        MORE_WORK();
        swapcontext(&fiber, &home);
    }
    MORE_WORK();
}

void *t_resume(void *unused)
{
    CALLED();
    swapcontext(&home, &fiber);
    MORE_WORK();
    return unused;
}

SCENARIO(fiber_that_moves_between_threads)
{
    make_fiber(t_wander);
    for (int round = 0; round < 3; round++)
        pthread_join(start_thread(t_resume, NULL), NULL);
}

static void hold_scope(void)
{
    TTRACE_SCOPE_IN("t_block", "t_block");

    tell("t_block", 1, rest());
    swapcontext(&fiber, &home);
    tell("t_block", 0, rest());
}

SCENARIO(scope_held_across_swapcontext)
{
    make_fiber(hold_scope);
    t_resume(NULL);
    pthread_join(start_thread(t_resume, NULL), NULL);
}
