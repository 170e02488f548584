/* Self time through the real hooks, exact because the clock is fake. */
#include "model.h"
#include "runtime/base/lock.h"

#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

#define MS 1000000ULL
#define SECOND (1000 * MS)

static const struct profile *profile;

static const struct profile_node *node_at(const char *wanted)
{
    char path[PATH_SIZE];

    for (size_t at = 0; at < profile->node_count; at++) {
        fake_run_path(&profile->nodes[at], path);
        if (fake_run_owns(&profile->nodes[at]) && !strcmp(path, wanted))
            return &profile->nodes[at];
    }
    return NULL;
}

#define assert_node(path, expected_calls, expected_ns)                                             \
    do {                                                                                           \
        assert_non_null(node_at(path));                                                            \
        assert_int_equal(node_at(path)->figures.calls, expected_calls);                            \
        assert_int_equal(node_at(path)->figures.self_ns, expected_ns);                             \
    } while (0)

__attribute__((format(printf, 1, 2))) static void set_detail(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    module.api->detail(format, arguments);
    va_end(arguments);
}

static uint64_t lifetime(void)
{
    return profile->threads[profile->thread_count - 1].lifetime_ns;
}

/* Declares a test, whose scopes are the block that follows. Its checks are NAME(). */
#define SCOPES(name)                                                                               \
    static void name##_body(void);                                                                 \
    static void *name##_scopes(void *unused)                                                       \
    {                                                                                              \
        name##_body();                                                                             \
        return unused;                                                                             \
    }                                                                                              \
    static void name##_body(void)
#define RUN(name) ((void)state, profile = fake_run_thread(name##_scopes, NULL))

SCOPES(nested)
{
    uint64_t tokens[10];

    for (int level = 0; level < 10; level++) {
        tokens[level] = BEGIN(PARSE);
        fake_counter += 3;
    }

    uint64_t emit = BEGIN(EMIT);
    fake_counter += SECOND;
    module.end(emit);
    for (int level = 10; level-- > 0;) {
        fake_counter += 4;
        module.end(tokens[level]);
    }
}

static void ten_levels_of_parse_get_only_their_own_time(void **state)
{
    RUN(nested);
    assert_node("/parse@parser", 10, 70);
    assert_node("/parse@parser/emit@codegen", 1, SECOND);
    assert_int_equal(lifetime(), SECOND + 70);
}

SCOPES(paused)
{
    uint64_t parse = BEGIN(PARSE);

    fake_counter += 5;
    module.api->pause();
    module.api->pause();
    fake_counter += SECOND;
    module.end(BEGIN(EMIT));

    uint64_t helper = BEGIN(HELPER);
    fake_counter += SECOND;
    module.api->resume();
    fake_counter += 7;
    module.api->resume();
    module.end(helper);
    fake_counter += 1;
    module.end(parse);
}

static void a_pause_is_in_no_figure(void **state)
{
    RUN(paused);
    assert_node("/parse@parser", 1, 6);
    assert_node("/parse@parser/helper@parser", 0, 7);
    assert_null(node_at("/parse@parser/emit@codegen"));
    assert_int_equal(lifetime(), 13);
}

SCOPES(detailed)
{
    set_detail("outside any scope");
    for (int file = 0; file < 4; file++) {
        uint64_t parse = BEGIN(PARSE);

        fake_counter += 10;
        if (file < 3) {
            set_detail("replaced");
            set_detail("%d.c", file % 2);
        }

        uint64_t leaf = BEGIN(LEAF);
        fake_counter += 100;
        module.end(leaf);
        fake_counter += 1;
        module.end(parse);
    }
}

static void a_scope_counts_under_its_last_detail(void **state)
{
    RUN(detailed);
    assert_node("/parse@parser", 1, 11);
    assert_node("/parse@parser#0.c", 2, 22);
    assert_node("/parse@parser#1.c", 1, 11);
    assert_node("/parse@parser/leaf@parser", 4, 400);
    assert_null(node_at("/parse@parser#replaced"));
}

SCOPES(stepping_back)
{
    uint64_t parse = BEGIN(PARSE);

    fake_counter += 100;
    module.end(BEGIN(LEAF));
    fake_counter -= 60;

    uint64_t emit = BEGIN(EMIT);
    fake_counter -= 1ULL << 39; /* to before the runtime started */
    module.end(emit);
    fake_counter += (1ULL << 39) + 65;
    module.end(parse);
}

static void a_clock_that_steps_back_gives_no_negative_time(void **state)
{
    RUN(stepping_back);
    assert_node("/parse@parser", 1, 105);
    assert_node("/parse@parser/emit@codegen", 1, 0);
    assert_int_equal(lifetime(), 105);
}

SCOPES(granular)
{
    for (uint64_t ns = MS / 2 - 1; ns <= MS / 2; ns++) {
        uint64_t leaf = BEGIN(LEAF);
        fake_counter += ns;
        module.end(leaf);
    }
}

static void the_timeline_starts_at_the_granularity(void **state)
{
    size_t events = 0;

    RUN(granular);
    assert_node("/leaf@", 2, MS - 1);
    for (size_t at = 0; at < profile->event_count; at++) {
        const struct profile_event *event = &profile->events[at];

        if (event->site == node_at("/leaf@")->site) {
            assert_int_equal(event->end_ns - event->start_ns, MS / 2);
            events++;
        }
    }
    assert_int_equal(events, 1);
}

static void a_newer_abi_is_refused_by_name(void **state)
{
    struct ttrace_module newer = {0};
    struct ttrace_slot slot = {0};
    struct ttrace_unit unit = {sizeof unit, 3, &newer, &slot, "t1\0f\0\0f.c\0\0", NULL, NULL, NULL};
    int own_stderr = dup(STDERR_FILENO), ends[2];
    char line[256] = "";

    (void)state;
    assert_int_equal(pipe(ends), 0);
    dup2(ends[1], STDERR_FILENO);
    ttrace_enroll(&unit, NULL);
    ttrace_enroll(&unit, NULL);
    dup2(own_stderr, STDERR_FILENO);
    close(ends[1]);
    assert_true(read(ends[0], line, sizeof line - 1) > 0);
    assert_string_equal(line,
                        "ttrace: code built for ABI 3 runs untraced: this runtime, " TTRACE_VERSION
                        ", knows only ABI 1 and 2; install a newer ttrace\n");
    assert_memory_equal(&newer, &(struct ttrace_module){0}, sizeof newer);
    assert_int_equal(slot.site, 0);
}

/* ---- Latency ---- */

enum { MEASURED_CALLS = 50000 };

static uint64_t lengths[MEASURED_CALLS];

/* Those of a few ticks and those of seconds take different ways through the hooks. */
static void call_with_lengths(uint32_t site)
{
    for (size_t call = 0; call < MEASURED_CALLS; call++) {
        uint64_t token = module.begin(site), leaf = BEGIN(LEAF);

        fake_counter += lengths[call] / 2;
        module.end(leaf);
        fake_counter += lengths[call] - lengths[call] / 2;
        module.end(token);
    }
}

SCOPES(measured)
{
    unsigned seed = 1;

    for (size_t call = 0; call < MEASURED_CALLS; call++)
        lengths[call] = 3 + (rand_r(&seed) >> (call % 100 ? 16 + call % 12 : call % 17));
    call_with_lengths(module.api->site("", "measured", "", 0));
}

static int descending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a < b) - (a > b);
}

static void every_call_is_counted_by_its_length(void **state)
{
    uint64_t slowest[MEASURED_CALLS];
    size_t latency = 0, slow_count = 0;

    RUN(measured);
    qsort(lengths, MEASURED_CALLS, sizeof *lengths, descending);
    while (profile->latencies[latency].site != node_at("/measured@")->site)
        assert_in_range(++latency, 0, profile->latency_count - 1);
    assert_int_equal(profile->latencies[latency].calls, MEASURED_CALLS);
    assert_int_equal(profile->latencies[latency].max_ns, lengths[0]);
    assert_int_equal(profile->latencies[latency].min_ns, lengths[MEASURED_CALLS - 1]);

    for (size_t at = 0; at < profile->bucket_count; at++) {
        const struct profile_bucket *bucket = &profile->buckets[at];
        uint64_t calls = 0;

        if (bucket->latency != latency)
            continue;
        for (size_t call = 0; call < MEASURED_CALLS; call++)
            calls += lengths[call] >= bucket->low_ns && lengths[call] < bucket->high_ns;
        assert_int_equal(bucket->calls, calls);
        assert_in_range(bucket->high_ns - bucket->low_ns, 1, 1 + bucket->low_ns / 8);
    }

    for (size_t at = 0; at < profile->slow_call_count; at++)
        if (profile->slow_calls[at].latency == latency)
            slowest[slow_count++] = profile->slow_calls[at].duration_ns;
    qsort(slowest, slow_count, sizeof *slowest, descending);
    assert_int_equal(slow_count, 10);
    assert_memory_equal(slowest, lengths, slow_count * sizeof *slowest);
}

static sem_t is_held, may_let_go;
static bool was_waited_for;

static void *hold_the_lock(void *unused)
{
    struct hold hold;

    lock_enter(&hold);
    sem_post(&is_held);
    was_waited_for = sem_timedwait(&may_let_go, &(struct timespec){time(NULL) + 60, 0}) != 0;
    lock_leave(&hold);
    return unused;
}

SCOPES(familiar)
{
    uint32_t site = module.api->site("", "familiar", "", 0);
    pthread_t holder;

    for (size_t call = 0; call < MEASURED_CALLS; call++)
        lengths[call] = 2 + call % 100 * (call % 7 ? 10 : 4000);
    call_with_lengths(site);
    sem_init(&is_held, 0, 0);
    sem_init(&may_let_go, 0, 0);
    pthread_create(&holder, NULL, hold_the_lock, NULL);
    sem_wait(&is_held);
    call_with_lengths(site);
    sem_post(&may_let_go);
    pthread_join(holder, NULL);
}

static void a_call_like_earlier_ones_takes_no_lock(void **state)
{
    RUN(familiar);
    assert_false(was_waited_for);
    assert_int_equal(node_at("/familiar@")->figures.calls, 2 * MEASURED_CALLS);
}

/* ---- Random nestings against the model ---- */

enum { SEEDS = 150, STEPS = 400, FIBERS = 3 };

static struct model model;

static struct fiber {
    struct model_stack stack;
    struct ttrace_position position;
    bool started;
} fibers[FIBERS];

/* Every hook is called from this one frame, as if all the functions had been inlined into it. */
static void *random_scopes(void *seed)
{
    static const char *const details[] = {"a", "b"};
    struct fiber *fiber = fibers;

    module.adopt();
    for (int step = 0; step < STEPS; step++) {
        struct model_stack *stack = &fiber->stack;
        int choice = rand_r(seed) % 100, number = rand_r(seed);

        if (choice < 35 && stack->depth < MODEL_DEPTH) {
            model_begin(&model, stack, number % FUNCTIONS, BEGIN(number % FUNCTIONS));
        } else if (choice < 57 && stack->depth) {
            size_t depth = choice < 53 ? stack->depth - 1 : number % stack->depth;
            module.end(stack->scopes[depth].token);
            model_end_above(&model, stack, depth);
        } else if (choice < 65 && stack->depth) {
            set_detail("%s", stack->scopes[stack->depth - 1].detail = details[number % 2]);
        } else if (choice < 72) {
            module.before(TTRACE_CALL_SWITCH, &fiber->position);
            model_settle(&model, stack);
            fiber->started = true;
            fiber = &fibers[number % FIBERS];
            if (fiber->started)
                module.after(TTRACE_CALL_SWITCH, &fiber->position);
        } else if (choice < (model.paused ? 80 : 74)) {
            (model.paused ? module.api->resume : module.api->pause)();
            model.paused = !model.paused;
        } else {
            uint64_t ticks = (uint64_t)number % (choice % 4 ? 100 : 2 * MS);
            fake_counter += ticks;
            model_pass_time(&model, stack, ticks);
        }
    }
    module.api->resume();
    model_end_above(&model, &fiber->stack, 0); /* as the thread's end will */
    return NULL;
}

static void random_nestings_agree_with_the_model(void **state)
{
    char path[PATH_SIZE];

    (void)state;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        memset(fibers, 0, sizeof fibers);
        model.row_count = model.lifetime = model.paused = 0;
        profile = fake_run_thread(random_scopes, &(unsigned){seed});
        for (size_t at = 0; at < profile->node_count; at++) {
            if (fake_run_owns(&profile->nodes[at])) {
                fake_run_path(&profile->nodes[at], path);
                model_row(&model, path)->self -= profile->nodes[at].figures.self_ns;
                model_row(&model, path)->calls -= profile->nodes[at].figures.calls;
            }
        }
        for (const struct model_row *row = model.rows; row < model.rows + model.row_count; row++)
            if (row->self || row->calls)
                fail_msg("seed %u: %s lacks %ld ns and %ld calls", seed, row->path, (long)row->self,
                         (long)row->calls);
        assert_int_equal(lifetime(), model.lifetime);
    }
}

/* ---- A counter that is not invariant ---- */

static uint64_t monotonic_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

SCOPES(erratic)
{
    for (int call = 0; call < 2; call++) {
        uint64_t emit = BEGIN(EMIT);
        fake_counter += call ? 1000 * SECOND : -SECOND;
        usleep(5000);
        module.end(emit);
    }
}

static void the_monotonic_clock_stands_in(void **state)
{
    uint64_t start = monotonic_ns();

    RUN(erratic);
    assert_int_equal(node_at("/emit@codegen")->figures.calls, 2);
    assert_in_range(node_at("/emit@codegen")->figures.self_ns, 10 * MS, monotonic_ns() - start);
}

/* A process chooses its clock once, so each kind of counter gets its own. */
int main(void)
{
    const struct CMUnitTest invariant[] = {
        cmocka_unit_test(ten_levels_of_parse_get_only_their_own_time),
        cmocka_unit_test(a_pause_is_in_no_figure),
        cmocka_unit_test(a_scope_counts_under_its_last_detail),
        cmocka_unit_test(a_clock_that_steps_back_gives_no_negative_time),
        cmocka_unit_test(the_timeline_starts_at_the_granularity),
        cmocka_unit_test(a_newer_abi_is_refused_by_name),
        cmocka_unit_test(every_call_is_counted_by_its_length),
        cmocka_unit_test(a_call_like_earlier_ones_takes_no_lock),
        cmocka_unit_test(random_nestings_agree_with_the_model),
    };
    const struct CMUnitTest not_invariant[] = {cmocka_unit_test(the_monotonic_clock_stands_in)};
    pid_t child = fork();
    int status = 0;

    if (child)
        waitpid(child, &status, 0);
    fake_run_start(child);

    int failures = child ? cmocka_run_group_tests(invariant, NULL, NULL)
                         : cmocka_run_group_tests(not_invariant, NULL, NULL);
    fake_run_end();
    fflush(NULL);
    _exit(failures || status);
}
