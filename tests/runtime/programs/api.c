// All of ttrace.h, in what is both C99 and C++11.
#include <ttrace.h>

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static int evaluations;
static ttrace_span request;
static pthread_barrier_t step;

static void nap(void)
{
    struct timespec left = {0, 2000000};

    nanosleep(&left, &left);
}

static const char *evaluated(const char *text)
{
    evaluations++;
    return text;
}

TTRACE_NEVER static void untraced(void)
{
    nap();
}

TTRACE static void load(const char *path)
{
    TTRACE_DETAIL("%s", evaluated(path));
    untraced();
}

TTRACE_IN("parser") static void parse(void)
{
    TTRACE_SCOPE("resolve imports");
    TTRACE_SCOPE_IN("io", "read file");

    TTRACE_DETAIL("no arguments");
    load("a.c");
}

static void run_pass(const char *category, int number)
{
    char name[32];

    snprintf(name, sizeof name, "pass %d", number);
    {
        TTRACE_SCOPE_DYNAMIC(category, evaluated(name));

        memset(name, 0, sizeof name);
        nap();
    }
}

static void *serve(void *unused)
{
    TTRACE_SCOPE("serve");

    ttrace_thread_name("early");
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    load("while paused");
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    nap();
    ttrace_span_end(request);
    ttrace_thread_name("worker 3");
    return unused;
}

int main(void)
{
    static const char *no_category;
    static pthread_attr_t *no_attributes;
    static pthread_barrierattr_t *no_barrier_attributes;
    pthread_t worker;
    void *result;

    errno = EDOM;
    parse();
    load("b.c");
    run_pass("opt", 1);
    run_pass("opt", 1);
    run_pass(no_category, 2);
    request = ttrace_span_begin("request");
    printf("errno %s\n", errno == EDOM ? "kept" : "changed");

    pthread_barrier_init(&step, no_barrier_attributes, 2);
    pthread_create(&worker, no_attributes, serve, &step);
    pthread_barrier_wait(&step);
    ttrace_pause();
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    ttrace_resume();
    printf("written %d\n", ttrace_write("so-far.json"));
    printf("refused %d\n", ttrace_write("missing/so-far.json") == -1 && errno == ENOENT);
    pthread_barrier_wait(&step);
    pthread_join(worker, &result);
    printf("evaluations %d\n", evaluations);
    return 0;
}
