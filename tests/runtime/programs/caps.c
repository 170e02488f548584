// Goes past each cap, all within one scope, so that the whole time is known.
#include "scenario.h"

#include <sys/stat.h>
#include <ttrace.h>
#include <ucontext.h>

static volatile long sink;

void t_leaf(void)
{
    sink++;
}

void t_whole(void (*body)(void))
{
    long start = now_ns();

    body();
    tell(__func__, 1, now_ns() - start);
}

static void many_events(void)
{
    for (int call = 0; call < 100000; call++)
        t_leaf();
    tell("t_leaf", 100000, -1);
}

SCENARIO(timeline)
{
    t_whole(many_events);
}

#define BRANCH(name)                                                                               \
    void name(int depth)                                                                           \
    {                                                                                              \
        branch(depth, name);                                                                       \
    }

static void branch(int depth, void (*caller)(int));

BRANCH(t_red)
BRANCH(t_green)
BRANCH(t_blue)

static void branch(int depth, void (*caller)(int))
{
    static void (*const all[])(int) = {t_red, t_green, t_blue};

    for (int at = 0; at < 3 && depth; at++)
        if (all[at] != caller)
            all[at](depth - 1);
}

// Three trees of 2^19 - 1 paths each.
static void many_paths(void)
{
    branch(19, NULL);
    tell("t_red", (1 << 19) - 1, -1);
    tell("t_green", (1 << 19) - 1, -1);
    tell("t_blue", (1 << 19) - 1, -1);
}

SCENARIO(call_tree)
{
    t_whole(many_paths);
    _exit(STATUS); // the recording is quicker to read than a trace of this size
}

void t_descend(int depth)
{
    if (depth > 1)
        t_descend(depth - 1);
    sink++;
}

static void descend(void)
{
    t_descend(300000);
    tell("t_descend", 300000, -1);
}

static void *descend_on_thread(void *unused)
{
    t_whole(descend);
    return unused;
}

SCENARIO(depth)
{
    run_on_stack_of(64 << 20, descend_on_thread);
}

static void many_names(void)
{
    char name[16];

    for (int number = 0; number < 70000; number++) {
        snprintf(name, sizeof name, "%d", number);
        TTRACE_SCOPE_DYNAMIC("made up", name);
    }
}

SCENARIO(names)
{
    t_whole(many_names);
}

static void many_details(void)
{
    for (int number = 0; number < 140000; number++) {
        TTRACE_SCOPE("described");
        TTRACE_DETAIL("%d", number);
    }
    tell("described", 140000, -1);
}

SCENARIO(details)
{
    t_whole(many_details);
}

static void many_categories(void)
{
    char category[16];

    for (int number = 0; number < 65100; number++) {
        snprintf(category, sizeof category, "%d", number);
        TTRACE_SCOPE_DYNAMIC(category, "sorted");
    }
}

SCENARIO(categories)
{
    t_whole(many_categories);
}

// Each detail at the bottom makes another hundred stacks.
void t_switch_at(int depth)
{
    static ucontext_t context;

    if (depth > 1)
        t_switch_at(depth - 1);
    else
        swapcontext(&context, &context);
    sink++;
}

static void many_stacks(void)
{
    for (int number = 0; number < 2700; number++) {
        TTRACE_SCOPE("described");
        TTRACE_DETAIL("%d", number);
        t_switch_at(100);
    }
}

SCENARIO(stacks)
{
    t_whole(many_stacks);
}

static void *call_leaf(void *unused)
{
    t_leaf();
    return unused;
}

// Prints the recording's size.
SCENARIO(short_threads)
{
    enum { AT_ONCE = 50 };
    const char *setting = getenv("THREADS");
    long count = setting ? atol(setting) : 1000000;
    struct stat recording;

    for (long started = AT_ONCE; started <= count; started += AT_ONCE) {
        pthread_t threads[AT_ONCE];

        for (int at = 0; at < AT_ONCE; at++)
            threads[at] = start_thread(call_leaf, NULL);
        for (int at = 0; at < AT_ONCE; at++)
            pthread_join(threads[at], NULL);
    }
    CHECK(!stat("trace.json.recording", &recording));
    printf("%ld\n", (long)recording.st_size);
}
