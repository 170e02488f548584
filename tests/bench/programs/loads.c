/* Loads on the runtime, one for each of the benchmark's rows on size and scale:
 *   loads empty          one call
 *   loads spin SECONDS   sampled work
 *   loads threads COUNT  threads that make a few calls and wait; prints the resident KB
 *   loads events COUNT   short scopes; with a third word, writes that trace and prints the seconds
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ttrace.h>
#include <unistd.h>

static pthread_barrier_t all_started;

__attribute__((noinline)) TTRACE static void step(long length)
{
    for (volatile long at = 0; at < length; at++)
        continue;
}

__attribute__((noinline)) double sampled_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *quiet_thread(void *unused)
{
    for (int call = 0; call < 10; call++)
        step(1);
    pthread_barrier_wait(&all_started);
    pause();
    return unused;
}

static int start_threads(long count)
{
    pthread_t thread;
    char line[256];

    pthread_barrier_init(&all_started, NULL, (unsigned)count + 1);
    while (count--)
        if (pthread_create(&thread, NULL, quiet_thread, NULL))
            return 1;
    pthread_barrier_wait(&all_started);

    FILE *memory = fopen("/proc/self/smaps_rollup", "r");
    while (memory && fgets(line, sizeof line, memory))
        if (!strncmp(line, "Rss:", 4))
            printf("%ld\n", atol(line + 4));
    return !memory || fclose(memory);
}

static int make_events(long count, const char *path)
{
    /* Lengths over several powers of two, as a real program's are. */
    for (long event = 0; event < count; event++)
        step(16L << __builtin_ctzl((unsigned long)event + 1) / 2);
    if (!path)
        return 0;

    double start = sampled_seconds();
    int failed = ttrace_write(path);
    printf("%f\n", sampled_seconds() - start);
    fflush(stdout);
    _exit(failed != 0); /* once is enough */
}

int main(int argc, char **argv)
{
    long amount = argc > 2 ? atol(argv[2]) : 0;

    if (argc > 2 && !strcmp(argv[1], "threads"))
        return start_threads(amount);
    if (argc > 2 && !strcmp(argv[1], "events"))
        return make_events(amount, argv[3]);
    step(1);
    for (double end = sampled_seconds() + (double)amount; sampled_seconds() < end;)
        continue;
    return 0;
}
