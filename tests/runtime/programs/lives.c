// Threads that come and go, and programs that need their limits or their time to themselves.
// A scenario with figures prints them on one line.
#include "scenario.h"

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ttrace.h>

static volatile bool is_over;

static long setting(const char *name)
{
    const char *text = getenv(name);

    CHECK(text);
    return atol(text);
}

static long peak_kb(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    long kb = 0;

    while (fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %ld", &kb);
    fclose(status);
    return kb;
}

__attribute__((noinline)) void sampled_spin(long ns)
{
    for (long start = now_ns(); now_ns() - start < ns;)
        ;
}

__attribute__((noinline)) void t_descend(long depth)
{
    if (depth > 1)
        t_descend(depth - 1);
    sampled_spin(0);
}

static void *t_job(void *number)
{
    TTRACE_DETAIL("job %ld", (long)number);
    t_descend(setting("DEPTH"));
    return NULL;
}

// Prints the peak memory after a half of them, and after all.
SCENARIO(one_thread_after_another)
{
    enum { AT_ONCE = 10 };
    pthread_t threads[AT_ONCE];

    for (long started = 0, count = setting("THREADS"); started < count;) {
        for (int at = 0; at < AT_ONCE; at++)
            threads[at] = start_thread(t_job, (void *)(started++ % setting("DETAILS")));
        for (int at = 0; at < AT_ONCE; at++)
            pthread_join(threads[at], NULL);
        if (started % (count / 2) == 0)
            printf("%ld ", peak_kb());
    }
}

static void *sampled_nap(void *unused)
{
    usleep(3000);
    return unused;
}

// Where a thread's word was, the program puts numbers that would pass for one.
SCENARIO(reusing_the_stack_of_an_ended_thread)
{
    enum { COUNT = 64 << 10 };
    static _Alignas(4096) unsigned stack[COUNT];
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, sizeof stack);
    for (unsigned round = 0; round < 40; round++) {
        CHECK(!pthread_create(&thread, &attributes, sampled_nap, NULL));
        pthread_join(thread, NULL);
        for (unsigned at = 0; at < COUNT; at++)
            stack[at] = at % 4 == round % 4 || round % 3 == 0 ? round / 4 + 1 : 1000000;
        usleep(3000);
        for (unsigned at = 0; at < COUNT; at++)
            CHECK(stack[at] == (at % 4 == round % 4 || round % 3 == 0 ? round / 4 + 1 : 1000000));
    }
}

SCENARIO(locking_all_memory)
{
    t_descend(1);
    CHECK(!mlockall(MCL_CURRENT | MCL_FUTURE));
    t_descend(1000);
}

SCENARIO(child_with_a_limit_on_data)
{
    enum { LIMIT = 64 << 20 };

    CHECK(!setrlimit(RLIMIT_DATA, &(struct rlimit){LIMIT, LIMIT}));
    t_descend(1);

    pid_t child = fork();
    if (child) {
        await_child(child);
        return;
    }
    t_descend(1000);
    CHECK(mmap(NULL, LIMIT - (8 << 20), PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
          MAP_FAILED);
}

// Prints all its address space, which bounds what strict overcommit can count.
SCENARIO(address_space)
{
    long pages = 0;

    t_descend(1000);
    usleep(10000);
    CHECK(fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages) == 1);
    printf("%ld", pages * sysconf(_SC_PAGESIZE));
}

static void *serve(void *longest_ns)
{
    while (!is_over) {
        long start = now_ns();
        {
            TTRACE_SCOPE("request");
            sampled_spin(100000);
        }
        if (now_ns() - start > *(long *)longest_ns)
            *(long *)longest_ns = now_ns() - start;
        usleep(50);
    }
    return NULL;
}

// Prints the longest request of one thread, and how long another took to write a trace.
SCENARIO(writing_beside_requests)
{
    long longest_ns = 0;

    for (long at = 0; at < 1500000; at++) {
        TTRACE_SCOPE("old");
    }

    pthread_t server = start_thread(serve, &longest_ns);
    long start = now_ns();
    CHECK(!ttrace_write("written.json"));
    is_over = true;
    pthread_join(server, NULL);
    printf("%ld %ld\n", longest_ns, now_ns() - start);
    fflush(stdout);
    _exit(STATUS);
}

enum { HOG_NS = 40000000 };

static void set_priority(int priority)
{
    CHECK(!pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){priority}));
}

// A new name needs the lock. The time is what the hog got meanwhile, so nothing else counts.
static void *serve_urgently(void *hog)
{
    long late = 0;
    clockid_t clock;
    struct timespec before, after;
    char name[32];

    set_priority(20);
    pthread_getcpuclockid(*(pthread_t *)hog, &clock);
    for (int cycle = 0; cycle < 3000; cycle++) {
        snprintf(name, sizeof name, "cycle %d", cycle);
        clock_gettime(clock, &before);
        {
            TTRACE_SCOPE_DYNAMIC("cycle", name);
        }
        clock_gettime(clock, &after);
        late += (after.tv_sec - before.tv_sec) * 1000000000L + after.tv_nsec - before.tv_nsec >
                HOG_NS / 4;
        usleep(200);
    }
    printf("%ld", late);
    return NULL;
}

static void *hog_the_processor(void *unused)
{
    set_priority(10);
    for (int round = 0; !is_over; round++) {
        usleep(100 + round * 37 % 300);
        sampled_spin(HOG_NS);
    }
    return unused;
}

static void *take_the_lock_often(void *unused)
{
    while (!is_over) {
        ttrace_thread_name("ordinary");
        t_descend(1);
    }
    return unused;
}

// On one processor. Prints how often the most urgent thread had to let a lesser one work.
SCENARIO(three_priorities)
{
    pthread_t ordinary = start_thread(take_the_lock_often, NULL);
    pthread_t hog = start_thread(hog_the_processor, NULL);

    set_priority(30);
    pthread_join(start_thread(serve_urgently, &hog), NULL);
    is_over = true;
    pthread_join(hog, NULL);
    pthread_join(ordinary, NULL);
}

static volatile sig_atomic_t answered;

static void answer(int number)
{
    (void)number;
    answered = gettid(); // NOLINT(bugprone-signal-handler): a bare system call
}

// As libcap's psx calls do: every task must run a handler, or end.
SCENARIO(signalling_every_task)
{
    signal(SIGSYS, answer);
    sampled_spin(20000000);

    DIR *tasks = opendir("/proc/self/task");
    int asked = 0;
    for (const struct dirent *task; (task = readdir(tasks));) {
        int tid = atoi(task->d_name);

        asked += tid && !syscall(SYS_tgkill, getpid(), tid, SIGSYS);
        while (tid && answered != tid && !syscall(SYS_tgkill, getpid(), tid, 0))
            usleep(1000);
    }
    closedir(tasks);
    CHECK(asked >= 2);
    sampled_spin(100000000);
    sampled_nap(NULL);
}
