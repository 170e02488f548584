// Recurses 100,000 frames deep on a thread with a big stack, then exits on the ordinary one. A
// naive tracer overflows a fixed shadow stack, or its own stack when it walks the call tree.
//
// flags: -pthread
// exit: 0
// calls: t_descend=100000 t_bottom=1 t_afterwards=1
// self_ms: t_bottom=80 t_afterwards=50
#include "spin.h"
#include <pthread.h>

enum { DEPTH = 100000 };

static long result;

void t_bottom(void)
{
    spin_ms(80);
}
void t_afterwards(void)
{
    spin_ms(50);
}

__attribute__((noinline)) long t_descend(long depth)
{
    volatile long kept = depth; // Read after the call, so the recursion cannot become a loop.
    long below = 0;
    if (depth < DEPTH)
        below = t_descend(depth + 1);
    else
        t_bottom();
    return below + kept;
}

static void *run(void *unused)
{
    result = t_descend(1);
    t_afterwards();
    return unused;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, 128 << 20) != 0)
        return 1;
    if (pthread_create(&thread, &attributes, run, NULL) != 0)
        return 2;
    if (pthread_join(thread, NULL) != 0)
        return 3;
    return result == (long)DEPTH * (DEPTH + 1) / 2 ? 0 : 4;
}
