// 2,000 short threads in batches of four, which reuse stacks and thread handles. A naive tracer
// runs out of thread slots or descriptors, or lets a thread overwrite an older one.
//
// flags: -pthread
// exit: 0
// calls: t_batch=500 t_task=2000 t_step=20000 t_afterwards=1
// self_ms: t_afterwards=50
#include "spin.h"
#include <pthread.h>

enum { BATCHES = 500, BATCH_SIZE = 4, STEPS = 10 };

void t_step(int *counter)
{
    ++*counter;
}

void *t_task(void *counter)
{
    for (int i = 0; i < STEPS; i++)
        t_step(counter);
    return counter;
}

int t_batch(void)
{
    pthread_t threads[BATCH_SIZE];
    static int counters[BATCH_SIZE];

    for (int i = 0; i < BATCH_SIZE; i++) {
        counters[i] = 0;
        if (pthread_create(&threads[i], NULL, t_task, &counters[i]) != 0)
            return 0;
    }
    for (int i = 0; i < BATCH_SIZE; i++) {
        void *result;
        if (pthread_join(threads[i], &result) != 0)
            return 0;
        if (result != &counters[i] || counters[i] != STEPS)
            return 0;
    }
    return 1;
}

void t_afterwards(void)
{
    spin_ms(50);
}

int main(void)
{
    for (int batch = 0; batch < BATCHES; batch++)
        if (!t_batch())
            return 1;
    t_afterwards();
    return 0;
}
