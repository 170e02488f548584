// Keeps every part of the runtime at work on several threads. The first argument is the number of
// rounds, and any second one a trace to write midway. The file `progress` has each thread's count
// of finished calls to t_round(), at any instant.
#define OWN_MAIN
#include "scenario.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <ttrace.h>

enum { THREADS = 3 };

static long rounds, *progress;

void sampled_work(void)
{
    for (volatile int count = 0; count < 200; count++)
        ;
}

void t_right(unsigned path);

// Each number is another call path.
void t_left(unsigned path)
{
    if (path > 1)
        (path % 2 ? t_left : t_right)(path / 2);
    sampled_work();
}

void t_right(unsigned path)
{
    if (path > 1)
        (path % 2 ? t_left : t_right)(path / 2);
}

void t_round(long round)
{
    TTRACE_SCOPE_DYNAMIC("rounds", round % 2 ? "odd" : "even");

    TTRACE_DETAIL("%ld", round % 500);
    t_left(round % 256);
}

static void *brief(void *unused)
{
    ttrace_span_end(ttrace_span_begin("brief"));
    return unused;
}

static void *work(void *counter)
{
    for (long round = 0; round < rounds; round++) {
        t_round(round);
        __atomic_store_n((long *)counter, round + 1, __ATOMIC_RELEASE);
    }
    return NULL;
}

int main(int count, char **arguments)
{
    int fd = open("progress", O_RDWR | O_CREAT, 0600);
    pthread_t threads[THREADS];

    CHECK(count > 1 && !ftruncate(fd, THREADS * sizeof *progress));
    progress = mmap(NULL, THREADS * sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    rounds = atol(arguments[1]);
    CHECK(write(STDOUT_FILENO, "started\n", 8) == 8);
    for (int at = 0; at < THREADS; at++)
        threads[at] = start_thread(work, &progress[at]);
    for (int at = 0; at < 10; at++)
        pthread_join(start_thread(brief, NULL), NULL);
    if (count > 2)
        CHECK(!ttrace_write(arguments[2]));
    for (int at = 0; at < THREADS; at++)
        pthread_join(threads[at], NULL);
    CHECK(write(STDOUT_FILENO, "ending\n", 7) == 7);
    return STATUS;
}
