// A traced SIGSEGV handler recovers from a faulting read by jumping out with siglongjmp. A naive
// tracer leaves the handler and the faulting frame open, or takes the fault for a crash.
//
// exit: 0
// calls: t_probe=2 t_read=2 t_on_fault=2 t_later=1
// self_ms: t_probe=140 t_read=100 t_on_fault=80 t_later=50
// total_ms: t_probe=320 t_read=180
#include "spin.h"
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>

static sigjmp_buf recovery;
static void *volatile fault_address;

void t_on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    spin_ms(40);
    fault_address = info->si_addr;
    siglongjmp(recovery, number);
}

__attribute__((noinline)) char t_read(volatile char *address)
{
    spin_ms(50);
    return *address;
}

int t_probe(char *address)
{
    if (sigsetjmp(recovery, 1) == 0) {
        t_read(address);
        return 0;
    }
    spin_ms(70);
    return fault_address == address;
}

void t_later(void)
{
    spin_ms(50);
}

int main(void)
{
    struct sigaction action = {.sa_sigaction = t_on_fault, .sa_flags = SA_SIGINFO};
    char *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigset_t blocked;

    if (page == MAP_FAILED || sigaction(SIGSEGV, &action, NULL) != 0)
        return 1;
    if (!t_probe(page) || !t_probe(page + 100))
        return 2;
    t_later();
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    return sigismember(&blocked, SIGSEGV) ? 3 : 0;
}
