// Ways to leave a function, and to arrive in a signal handler.
#include "scenario.h"

#include "foreign.h"

#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/time.h>

#if __GLIBC_PREREQ(2, 34)
#define SMALLEST_SIGNAL_STACK sysconf(_SC_MINSIGSTKSZ)
#else
#define SMALLEST_SIGNAL_STACK (getauxval(51 /* AT_MINSIGSTKSZ */) ?: MINSIGSTKSZ)
#endif

static jmp_buf landing;
static sigjmp_buf signal_landing;

void t_after(void)
{
    WORK();
}

void t_jump_to_foreign(void)
{
    WORK();
    longjmp(foreign_landing, 1);
}

__attribute__((noinline)) void t_try(void (*body)(void))
{
    CALLED();
    foreign_try(body);
    t_after();
}

void t_outer(void (*body)(void))
{
    CALLED();
    t_try(body);
    MORE_WORK();
}

SCENARIO(longjmp_into_foreign_code)
{
    t_outer(t_jump_to_foreign);
}

void t_foreign_jump(jmp_buf target)
{
    WORK();
    foreign_jump(target);
}

void t_land(void)
{
    CALLED();
    if (!setjmp(landing))
        t_foreign_jump(landing);
    MORE_WORK();
}

SCENARIO(longjmp_out_of_foreign_code)
{
    t_land();
}

static void jump_within_foreign_code(void)
{
    t_foreign_jump(foreign_landing);
}

SCENARIO(longjmp_within_foreign_code)
{
    t_outer(jump_within_foreign_code);
}

void t_raise_error(void)
{
    foreign_jump(foreign_landing);
}

// As an interpreter's errors do: no hook sees the jump, and each call has the same stack pointer.
SCENARIO(more_unseen_jumps_than_scopes_can_nest)
{
    enum { JUMPS = 300000 };

    for (int jump = 0; jump < JUMPS; jump++)
        foreign_try(t_raise_error);
    tell("t_raise_error", JUMPS, -1);
    t_after();
}

void t_interpret(const unsigned char *code)
{
    static const void *const operations[] = {&&stop, &&work, &&call};

    CALLED();
    goto *operations[*code++];
work:
    MORE_WORK();
    goto *operations[*code++];
call:
    t_after();
    goto *operations[*code++];
stop:;
}

SCENARIO(computed_goto)
{
    t_interpret((const unsigned char[]){2, 1, 0});
    rest();
}

__attribute__((noreturn)) void t_never_return(void)
{
    WORK();
    longjmp(landing, 1);
}

SCENARIO(noreturn_function)
{
    if (!setjmp(landing))
        t_never_return();
    rest();
    t_after();
}

// A page without access lies below it.
static void handle_on_own_stack(int number, void (*handler)(int), size_t size)
{
    char *pages =
        mmap(NULL, size + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};

    CHECK(!mprotect(pages, 4096, PROT_NONE));
    CHECK(!sigaltstack(&(stack_t){.ss_sp = pages + 4096, .ss_size = size}, NULL));
    CHECK(!sigaction(number, &action, NULL));
}

void t_recover(int number)
{
    WORK();
    siglongjmp(signal_landing, number);
}

int t_overflow(volatile const char *outer)
{
    volatile char room[200];

    room[0] = *outer;
    return room[0] ? 0 : t_overflow(room) + room[0];
}

static void *overflow_twice(void *unused)
{
    handle_on_own_stack(SIGSEGV, t_recover, 64 << 10);
    for (volatile int round = 0; round < 2; round++)
        if (!sigsetjmp(signal_landing, 1))
            t_overflow("");
    tell("t_overflow", -1, -1);
    t_after();
    return unused;
}

SCENARIO(stack_overflow_recovered)
{
    run_on_stack_of(256 << 10, overflow_twice);
}

void t_interrupted(void)
{
    CALLED();
    raise(SIGUSR1);
    MORE_WORK();
}

void t_handler(int number)
{
    (void)number;
    WORK();
}

// This signal stack lies just above the frames that the handler interrupts.
SCENARIO(handler_on_a_stack_within_the_stack)
{
    char room[32 << 10];

    CHECK(!sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL));
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = t_handler, .sa_flags = SA_ONSTACK}, NULL);
    t_interrupted();
}

static void exit_now(int number)
{
    (void)number;
    exit(STATUS);
}

SCENARIO(exit_on_a_small_signal_stack)
{
    t_after();
    handle_on_own_stack(SIGUSR1, exit_now, SMALLEST_SIGNAL_STACK + 6144);
    raise(SIGUSR1);
}

static void *only_wait(void *unused)
{
    raise(SIGUSR1);
    rest();
    return unused;
}

SCENARIO(handler_is_a_threads_first_scope)
{
    signal(SIGUSR1, t_handler);
    pthread_join(start_thread(only_wait, NULL), NULL);
}

static volatile long ticks, spins;

void t_spin(void)
{
    spins++;
}

void t_tick(int number)
{
    if (++ticks % 2)
        siglongjmp(signal_landing, number);
}

// Every other one leaves a hook half done.
SCENARIO(handlers_at_any_instruction)
{
    if (!sigsetjmp(signal_landing, 1)) {
        signal(SIGALRM, t_tick);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    }
    while (ticks < 600)
        t_spin();
    signal(SIGALRM, SIG_IGN);
    tell("t_tick", ticks, -1);
    tell("t_spin", -1, -1);
    t_after();
}
