// Two ucontext fibers and their scheduler take turns on one thread, each with traced frames open. A
// naive tracer keeps one stack per thread, so it pairs the wrong hooks and bills sleeping fibers.
//
// exit: 0
// calls: t_schedule=1 t_direct=1 t_nested=1 t_yield=2
// self_ms: t_schedule=150 t_direct=80 t_nested=120
#include "spin.h"
#include <string.h>
#include <ucontext.h>

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy)

static ucontext_t scheduler, direct, nested;
static char stacks[2][256 * 1024];
static char order[16];

void t_direct(void)
{
    for (int turn = 0; turn < 2; turn++) {
        spin_ms(40);
        strcat(order, "d");
        swapcontext(&direct, &scheduler);
    }
    strcat(order, "D");
}

void t_yield(void)
{
    swapcontext(&nested, &scheduler);
}

void t_nested(void)
{
    for (int turn = 0; turn < 2; turn++) {
        spin_ms(60);
        strcat(order, "n");
        t_yield();
    }
    strcat(order, "N");
}

void t_schedule(void)
{
    for (int turn = 0; turn < 3; turn++) {
        swapcontext(&scheduler, &direct);
        swapcontext(&scheduler, &nested);
        spin_ms(50);
        strcat(order, "-");
    }
}

static void prepare(ucontext_t *fiber, char *stack, void (*body)(void))
{
    getcontext(fiber);
    fiber->uc_stack.ss_sp = stack;
    fiber->uc_stack.ss_size = sizeof stacks[0];
    fiber->uc_link = &scheduler;
    makecontext(fiber, body, 0);
}

int main(void)
{
    prepare(&direct, stacks[0], t_direct);
    prepare(&nested, stacks[1], t_nested);
    t_schedule();
    return strcmp(order, "dn-dn-DN-") != 0;
}

// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)
