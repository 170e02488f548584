// Two parallel loops inside traced functions, with the pool thread still alive at exit. A naive
// tracer loses that thread's data, or counts the outlined loop bodies as calls.
//
// flags: -fopenmp
// exit: 0
// calls: t_heavy_loop=1 t_chunk=4 t_light_loop=1 t_item=100000 t_serial=1
// self_ms: t_chunk=240 t_serial=50
#include "spin.h"
#include <omp.h>

int t_chunk(void)
{
    spin_ms(60);
    return omp_get_thread_num();
}

long t_item(long n)
{
    return n * 2;
}

int t_heavy_loop(void)
{
    int on_second_thread = 0;
#pragma omp parallel for num_threads(2) schedule(static) reduction(+ : on_second_thread)
    for (int i = 0; i < 4; i++)
        on_second_thread += t_chunk();
    return on_second_thread;
}

long t_light_loop(void)
{
    long sum = 0;
#pragma omp parallel for num_threads(2) schedule(dynamic, 1000) reduction(+ : sum)
    for (long i = 0; i < 100000; i++)
        sum += t_item(i);
    return sum;
}

void t_serial(void)
{
    spin_ms(50);
}

int main(void)
{
    omp_set_dynamic(0);
    if (t_heavy_loop() != 2)
        return 1;
    if (t_light_loop() != 100000L * 99999)
        return 2;
    t_serial();
    return 0;
}
