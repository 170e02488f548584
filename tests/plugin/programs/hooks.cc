/* Which hooks stand around which calls, for probe.c to note. The numbers are those of ttrace_call.
 */
#include <csignal>
#include <cstdio>
#include <cstring>
#include <omp.h>
#include <sched.h>
#include <string>
#include <unistd.h>

extern "C" const char *hooks_seen();

#define SEES(wanted) check(__LINE__, wanted)

static void check(int line, const char *wanted)
{
    if (const char *found = hooks_seen(); strcmp(found, wanted) != 0)
        printf("line %d: '%s', not '%s'\n", line, found, wanted);
}

static void process_calls()
{
    sched_param parameters = {};

    unshare(CLONE_FS);
    SEES("<6 flags 512 6> ");
    setns(-1, CLONE_NEWUTS);
    SEES("<6 flags 67108864 6> ");
    sigprocmask(SIG_BLOCK, nullptr, nullptr);
    SEES("<9 9> ");
    signal(SIGUSR1, SIG_IGN);
    SEES("<10 10> ");
    sched_setscheduler(0, -1, &parameters);
    SEES("11> ");
}

namespace scheduler
{
inline void yield(bool cancelled)
{
    if (cancelled)
        throw 1;
}
} // namespace scheduler

static void switches()
{
    scheduler::yield(false);
    SEES("<3 3> ");
    try {
        scheduler::yield(true);
    } catch (int) {
        SEES("<3 3> 5> ");
    }
}

/* One thread runs them all, so that the order is certain. */
static void regions(int count)
{
    int sum = 0;

#pragma omp parallel num_threads(1)
    {
#pragma omp barrier
    }
    SEES("<12 <14 <16 16> 14> 12> ");
#pragma omp parallel for num_threads(1) schedule(dynamic) lastprivate(sum)
    for (int i = 0; i < count; i++)
        sum = i;
    SEES("<12 <14 14> 12> ");
#pragma omp parallel num_threads(1)
#pragma omp parallel num_threads(1)
    sum++;
    SEES("<12 <14 <12 <14 14> 12> 14> 12> ");
    if (sum != count)
        puts("a region computed the wrong sum");
}

static void tasks(int count)
{
    std::string copied(100, 'x');
    size_t sum = 0;

#pragma omp task firstprivate(copied) shared(sum)
    sum += copied.size();
#pragma omp taskwait
    SEES("<13 <15 15> 13> <16 16> ");
#pragma omp taskloop num_tasks(2) nogroup shared(sum)
    for (int i = 0; i < count; i++)
        sum += i;
    SEES("<13 <15 15> <15 15> 13> ");
    if (sum != 106)
        puts("a task computed the wrong sum");
}

int main(int count, char **) // NOLINT(bugprone-exception-escape): that would fail the test
{
    process_calls();
    switches();
    regions(count + 3);
    tasks(count + 3);
    hooks_seen();
    fflush(stdout);
    _exit(0);
}
