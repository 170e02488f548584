/* Runs 800 short threads of one kind, and then 800 of another. It prints when each phase began and
 * ended, and then waits for the end of its input. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 200, AT_A_TIME = 4, LIFE_US = 1000 };

static void *load(void *unused)
{
    usleep(LIFE_US);
    return unused;
}

static void *nap(void *unused)
{
    usleep(LIFE_US + 1);
    return unused;
}

static void print_time(void)
{
    struct timespec time;

    clock_gettime(CLOCK_REALTIME, &time);
    printf("%lld%09ld ", (long long)time.tv_sec, time.tv_nsec);
}

int main(void)
{
    pthread_t threads[AT_A_TIME];

    for (int round = 0; round < 2 * ROUNDS; round++) {
        if (round % ROUNDS == 0)
            print_time();
        for (int at = 0; at < AT_A_TIME; at++)
            pthread_create(&threads[at], NULL, round < ROUNDS ? load : nap, NULL);
        for (int at = 0; at < AT_A_TIME; at++)
            pthread_join(threads[at], NULL);
    }
    print_time();
    puts("");
    fflush(stdout);
    return getchar() != EOF;
}
