/* A pass manager whose passes are named on the command line, as NAME=LOOKUPS, in thousands. Each
 * pass does some work of its own, and calls a helper of about 30 ns that often. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <ttrace.h>

enum { ROUNDS = 100, OWN_STEPS = 300000, LOOKUP_STEPS = 30 };

static volatile uint64_t sink;

TTRACE_NEVER __attribute__((always_inline)) static inline void churn(long steps)
{
    uint64_t state = sink;

    while (steps--)
        state = (state ^ state >> 7) * 3;
    sink = state;
}

__attribute__((noinline)) void lookup(void)
{
    churn(LOOKUP_STEPS);
}

static void run_pass(const char *name, long lookups)
{
    TTRACE_SCOPE_DYNAMIC(name, name);
    churn(OWN_STEPS);
    while (lookups--)
        lookup();
}

int main(int argc, char **argv)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 1; i < argc; i++) {
            size_t length = strcspn(argv[i], "=");
            char *name = strndup(argv[i], length);

            run_pass(name, strtol(argv[i] + length + 1, NULL, 10) * 1000 / ROUNDS);
            free(name);
        }
    }
    return 0;
}
