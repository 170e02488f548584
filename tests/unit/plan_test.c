/* The planner of sampled stores: plans are run on a model of the word, along random paths through
 * random functions; and small functions get just the stores that they should. */
#include "common/abi/abi.h"
#include "plugin/plan/plan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_BLOCKS = 10, MAX_STEPS = 4, MAX_EDGES = 2, ORIGINS = 5, CATEGORIES = 3 };
enum { JUNK = 0xdead }; /* in a variable that was never set, or left by a callee */

struct edge {
    int to;
    enum plan_edge_kind kind;
    float probability;
};

/* The handles are the addresses of a block's `frequency`, steps and edges. */
struct block {
    float frequency;
    struct plan_step steps[MAX_STEPS];
    struct edge edges[MAX_EDGES];
    int step_count, edge_count;
};

/* The site of origin N is N. */
struct function {
    struct plan_function head;
    struct {
        int parent, category;
    } origins[ORIGINS];
    struct block blocks[MAX_BLOCKS];
    int block_count;
    bool has_hooks;
    struct plan *plan;
    struct plan_result result;
};

struct word {
    uint32_t site, context;
};

static const struct plan_callee unknown = {.category = PLAN_NONE};

static void solve(struct function *function)
{
    struct plan *plan = function->plan = plan_create(&function->head);

    for (int i = 1; i < ORIGINS; i++)
        assert_int_equal(i, plan_add_origin(plan, function->origins[i].parent, i,
                                            function->origins[i].category));
    for (int i = 0; i < function->block_count; i++) {
        struct block *block = &function->blocks[i];

        plan_add_block(plan, &block->frequency, block->frequency);
        for (int j = 0; j < block->step_count; j++) {
            block->steps[j].handle = &block->steps[j];
            plan_add_step(plan, &block->steps[j]);
        }
    }
    for (int i = 0; i < function->block_count; i++)
        for (int j = 0; j < function->blocks[i].edge_count; j++) {
            struct edge *edge = &function->blocks[i].edges[j];
            plan_add_edge(plan, i, edge->to, edge->kind, edge->probability, edge);
        }
    function->result = plan_solve(plan);
}

/* ---- The model ---- */

struct machine {
    const struct function *function;
    struct word word, saved, outer;
    struct word found, base;
    bool adopted;
    bool jumps;       /* at the last step */
    unsigned cleanup; /* likewise */
};

static uint32_t site_id(int site)
{
    return 100 + site;
}

static uint32_t category_id(const struct function *function, int site)
{
    return 1 + function->origins[site].category;
}

static struct word entered(const struct function *function, struct word outer, int site)
{
    return (struct word){site_id(site),
                         ttrace_context_enter(outer.context, category_id(function, site))};
}

static void operate(struct machine *m, enum plan_operation operation, int site, int caller)
{
    assert_true(m->adopted || operation == PLAN_ADOPT || operation == PLAN_NO_JUMP);
    switch (operation) {
    case PLAN_ADOPT:
        m->adopted = true;
        break;
    case PLAN_SAVE_SITE:
        m->saved.site = m->word.site;
        break;
    case PLAN_SAVE_CONTEXT:
        m->saved.context = m->word.context;
        break;
    case PLAN_RESTORE_SITE:
        m->word.site = m->saved.site;
        break;
    case PLAN_RESTORE_CONTEXT:
        m->word.context = m->saved.context;
        break;
    case PLAN_STORE_SITE:
        m->word.site = site_id(site);
        break;
    case PLAN_ENTER_CONTEXT:
        m->word.context = entered(m->function, m->saved, site).context;
        break;
    case PLAN_STORE_CONTEXT:
        m->word.context = category_id(m->function, site) | category_id(m->function, caller) << 16;
        break;
    case PLAN_OPEN:
        m->outer = m->word;
        m->word = m->base = entered(m->function, m->outer, site);
        break;
    case PLAN_CLOSE:
        m->word = m->outer;
        break;
    case PLAN_NO_JUMP:
        m->jumps = false;
        break;
    case PLAN_GUARD:
        break;
    }
}

static void act_at(struct machine *m, const void *handle)
{
    const struct plan_result *result = &m->function->result;

    m->cleanup = 0;
    for (size_t i = 0; i < result->action_count; i++)
        if (result->actions[i].handle == handle) {
            operate(m, result->actions[i].operation, result->actions[i].site,
                    result->actions[i].caller);
            m->cleanup |= result->actions[i].cleanup;
        }
}

/* The word of an origin's code, and its category if it has one of its own. */
static struct word word_of(const struct machine *m, int origin, int *category)
{
    const struct function *function = m->function;

    if (origin == 0) {
        *category = function->has_hooks ? PLAN_NONE : function->head.category;
        return *category == PLAN_NONE ? m->base : entered(function, m->base, 0);
    }

    struct word outer = word_of(m, function->origins[origin].parent, category);
    if (*category == function->origins[origin].category)
        return outer;
    *category = function->origins[origin].category;
    return entered(function, outer, origin);
}

static void check_left(const struct machine *m)
{
    assert_int_equal(m->word.context, m->found.context);
    if (!m->function->head.closed)
        assert_int_equal(m->word.site, m->found.site);
}

static void check_unwinding(struct machine m, bool closed_callee)
{
    if (closed_callee)
        m.word = (struct word){JUNK, JUNK};
    for (enum plan_operation operation = PLAN_ADOPT; operation <= PLAN_CLOSE; operation++)
        if (m.cleanup & 1U << operation)
            operate(&m, operation, PLAN_NONE, PLAN_NONE);
    if (!m.function->head.closed)
        check_left(&m);
}

static void check_word(const struct machine *m, const struct plan_step *step)
{
    int category = PLAN_NONE;
    struct word wanted = word_of(m, step->origin, &category);
    const struct plan_callee *callee = &step->callee;
    bool sampler_will_do = step->kind == PLAN_WORK || callee->leaf ||
                           (callee->category == category && !callee->trusts_context);
    uint32_t context = m->word.context;

    if (sampler_will_do && category != PLAN_NONE)
        context = ttrace_context_enter(context, 1 + category);
    assert_int_equal(context, wanted.context);
    if (callee->category == PLAN_NONE)
        assert_int_equal(m->word.site, wanted.site);
}

/* Returns false if the function has been left. */
static bool run_step(struct machine *m, const struct plan_step *step)
{
    m->jumps = step->tail != PLAN_NOT_TAIL;
    act_at(m, step);
    if (step->kind == PLAN_EXIT || (m->jumps && step->callee.may_loop)) {
        check_left(m);
        return false;
    }
    assert_false(step->tail != PLAN_NOT_TAIL && step->callee.may_loop);
    if (step->kind == PLAN_SCOPE_HOOK) {
        assert_memory_equal(&m->word, &m->base, sizeof m->word);
        m->word = m->base = (struct word){TTRACE_SITE_IDLE, 1 + random() % CATEGORIES};
        if (m->function->head.site == PLAN_NONE)
            m->found = m->base;
    } else if (step->kind == PLAN_CALL || step->weight >= PLAN_HEAVY) {
        check_word(m, step);
    }
    if (step->unwinding == PLAN_TO_CALLER && !m->jumps)
        check_unwinding(*m, step->callee.closed);
    if (step->callee.closed) {
        assert_true(m->adopted);
        m->word.site = JUNK;
    }
    if (m->jumps)
        check_left(m);
    return !m->jumps;
}

static void run_random_path(const struct function *function)
{
    uint32_t category = function->head.trusts_context ? category_id(function, 0) : random() % 5;
    struct word found = {77, category | 9 << 16};
    struct machine m = {function,
                        found,
                        {JUNK, JUNK},
                        {JUNK, JUNK},
                        found,
                        found,
                        .adopted = function->head.closed};
    const struct block *block = function->blocks;

    for (int length = 0; length < 3 * MAX_BLOCKS; length++) {
        act_at(&m, &block->frequency);
        for (int i = 0; i < block->step_count; i++)
            if (!run_step(&m, &block->steps[i]))
                return;

        const struct edge *edge = &block->edges[random() % block->edge_count];
        if (edge->kind == PLAN_EDGE_PLAIN)
            act_at(&m, edge);
        else if (edge->kind == PLAN_EDGE_UNWIND &&
                 block->steps[block->step_count - 1].callee.closed)
            m.word.context = JUNK;
        block = &function->blocks[edge->to];
    }
}

/* ---- Random functions ---- */

static bool one_in(int count)
{
    return random() % count == 0;
}

static struct plan_step random_call(void)
{
    struct plan_step step = {.kind = PLAN_CALL, .origin = random() % ORIGINS, .callee = unknown};

    if (one_in(2)) {
        step.callee.category = random() % CATEGORIES;
        step.callee.closed = one_in(2);
        step.callee.trusts_context = step.callee.closed && one_in(2);
    } else {
        step.callee.leaf = one_in(3);
    }
    step.unwinding = one_in(3) ? PLAN_TO_CALLER : PLAN_NO_THROW;
    return step;
}

static struct plan_step random_step(const struct function *function)
{
    if (function->has_hooks && one_in(5))
        return (struct plan_step){.kind = PLAN_SCOPE_HOOK, .callee = unknown};
    if (one_in(2))
        return random_call();
    return (struct plan_step){.kind = PLAN_WORK,
                              .origin = random() % ORIGINS,
                              .weight = one_in(3) ? PLAN_HEAVY : (float)(random() % 6),
                              .callee = unknown};
}

static void end_with_exit(struct block *block)
{
    if (one_in(2)) {
        struct plan_step *call = &block->steps[block->step_count++];

        *call = random_call();
        call->tail = PLAN_MAY_JUMP;
        call->callee.may_loop = !call->callee.closed && one_in(2);
    }
    block->steps[block->step_count++] = (struct plan_step){.kind = PLAN_EXIT, .callee = unknown};
}

static void end_with_edges(const struct function *function, struct block *block)
{
    enum plan_edge_kind kind = one_in(2) ? PLAN_EDGE_PLAIN : random() % 3;
    struct plan_step *last = &block->steps[block->step_count++];

    *last = (struct plan_step){.kind = PLAN_WORK, .weight = 1, .callee = unknown};
    if (kind == PLAN_EDGE_UNWIND) {
        *last = random_call();
        last->unwinding = PLAN_TO_LANDING_PAD;
    }
    block->edge_count = 1 + random() % MAX_EDGES;
    for (int i = 0; i < block->edge_count; i++)
        block->edges[i] = (struct edge){1 + random() % (function->block_count - 1),
                                        kind == PLAN_EDGE_UNWIND && i > 0 ? PLAN_EDGE_PLAIN : kind,
                                        one_in(4) ? -1 : 1.0F / (float)block->edge_count};
}

static void make_random(struct function *function)
{
    bool sampled = !one_in(3);
    bool closed = sampled && one_in(2);

    memset(function, 0, sizeof *function);
    for (int i = 0; i < ORIGINS; i++) {
        function->origins[i].parent = i > 0 ? random() % i : PLAN_NONE;
        function->origins[i].category = random() % CATEGORIES;
    }
    function->head = (struct plan_function){sampled ? 0 : PLAN_NONE,
                                            sampled ? function->origins[0].category : PLAN_NONE,
                                            closed, closed && one_in(2)};
    function->has_hooks = one_in(4);
    function->block_count = 2 + random() % (MAX_BLOCKS - 1);
    for (int i = 0; i < function->block_count; i++) {
        struct block *block = &function->blocks[i];

        block->frequency = (float)(1 + random() % 100) / 10;
        for (int count = random() % (MAX_STEPS - 1); block->step_count < count;)
            block->steps[block->step_count++] = random_step(function);
        if (i == 0 && function->has_hooks)
            block->steps[0] = (struct plan_step){.kind = PLAN_SCOPE_HOOK, .callee = unknown};
        if (i == 0 && function->has_hooks && block->step_count == 0)
            block->step_count = 1;
        if (i > 0 && one_in(4))
            end_with_exit(block);
        else
            end_with_edges(function, block);
    }
}

static void every_path_keeps_the_word_right(void **state)
{
    (void)state;
    srandom(1);
    for (int i = 0; i < 10000; i++) {
        struct function function;

        make_random(&function);
        solve(&function);
        for (int path = 0; path < 10; path++)
            run_random_path(&function);
        plan_destroy(function.plan);
    }
}

/* ---- Economy ---- */

#define WORK(origin_, weight_) {.kind = PLAN_WORK, .origin = (origin_), .weight = (weight_)}
#define CALL(...)                                                                                  \
    {                                                                                              \
        .kind = PLAN_CALL, .callee = { __VA_ARGS__ }                                               \
    }
#define UNKNOWN_CALL CALL(.category = PLAN_NONE)
#define EXIT {.kind = PLAN_EXIT}
#define TO(block, probability) {block, PLAN_EDGE_PLAIN, probability}

static const struct plan_function open_head = {0, 0, false, false};
static const struct plan_function closed_head = {0, 0, true, false};
static const struct plan_function plain_head = {PLAN_NONE, PLAN_NONE, false, false};

/* `wanted` has a letter for each action, block by block: A adopt, s/c save, S/C restore, = store
 * site, e enter context, p store context, N no jump. Origin 1 is of another category. */
static void expect_plan(struct plan_function head, const struct block *blocks, int count,
                        const char *wanted)
{
    static const char letters[] = "AscSC=ep()NG";
    struct function function = {.head = head, .block_count = count, .origins[1] = {0, 1}};
    char actual[64] = "";
    size_t length = 0;

    memcpy(function.blocks, blocks, count * sizeof *blocks);
    solve(&function);
    for (int i = 0; i < count; i++) {
        for (size_t j = 0; j < function.result.action_count; j++) {
            const struct plan_action *action = &function.result.actions[j];

            if (((char *)action->handle - (char *)function.blocks) / sizeof *blocks == (size_t)i)
                actual[length++] = letters[action->operation];
        }
        actual[length++] = i + 1 < count ? '|' : '\0';
    }
    assert_string_equal(actual, wanted);
    plan_destroy(function.plan);
}

static void a_leaf_stores_only_its_site(void **state)
{
    struct block leaf = {
        1, {WORK(0, 1), CALL(.category = PLAN_NONE, .leaf = true), EXIT}, {{0}}, 3, 0};

    (void)state;
    expect_plan(closed_head, &leaf, 1, "=");
    expect_plan(open_head, &leaf, 1, "As=S");
    expect_plan(plain_head, &leaf, 1, "");
}

static void a_wrapper_leaves_the_store_to_its_callee(void **state)
{
    struct block wrapper = {
        1, {WORK(0, 1), CALL(.category = 0, .closed = true), EXIT}, {{0}}, 3, 0};

    (void)state;
    expect_plan(closed_head, &wrapper, 1, "");
}

static void a_trusted_context_needs_no_code(void **state)
{
    struct block caller = {1, {UNKNOWN_CALL, EXIT}, {{0}}, 2, 0};

    (void)state;
    expect_plan((struct plan_function){0, 0, true, true}, &caller, 1, "=");
    expect_plan(closed_head, &caller, 1, "=ceC");
}

static void a_fast_path_leaves_the_context_alone(void **state)
{
    struct block blocks[] = {
        {1, {WORK(0, 9)}, {TO(1, 0.1F), TO(2, 0.9F)}, 1, 2},
        {0.1F, {UNKNOWN_CALL}, {TO(2, 1)}, 1, 1},
        {1, {EXIT}, {{0}}, 1, 0},
    };

    (void)state;
    expect_plan(closed_head, blocks, 3, "=|ceC|");
}

static void stores_stay_out_of_a_loop(void **state)
{
    struct block blocks[] = {
        {1, {WORK(0, 1)}, {TO(1, 1)}, 1, 1},
        {10, {WORK(0, 3), WORK(1, 2)}, {TO(2, 0.9F), TO(3, 0.1F)}, 2, 2},
        {9, {UNKNOWN_CALL}, {TO(1, 1)}, 1, 1},
        {1, {EXIT}, {{0}}, 1, 0},
    };

    (void)state;
    expect_plan(closed_head, blocks, 4, "=ce|||C");
}

static void a_light_loop_is_worth_a_store(void **state)
{
    struct block blocks[] = {
        {1, {WORK(0, 1)}, {TO(1, 1)}, 1, 1},
        {10, {WORK(1, 2)}, {TO(1, 0.9F), TO(2, 0.1F)}, 1, 2},
        {1, {EXIT}, {{0}}, 1, 0},
    };

    (void)state;
    expect_plan(plain_head, blocks, 3, "As=||S");
}

static void a_tail_call_stays_a_jump_where_that_is_free_or_vital(void **state)
{
    struct block block = {1, {UNKNOWN_CALL, EXIT}, {{0}}, 2, 0};

    (void)state;
    block.steps[0].tail = PLAN_MAY_JUMP;
    expect_plan((struct plan_function){0, 0, true, true}, &block, 1, "=");
    expect_plan(open_head, &block, 1, "As=ceNCS");
    block.steps[0].callee.may_loop = true;
    expect_plan(open_head, &block, 1, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_keeps_the_word_right),
        cmocka_unit_test(a_leaf_stores_only_its_site),
        cmocka_unit_test(a_wrapper_leaves_the_store_to_its_callee),
        cmocka_unit_test(a_trusted_context_needs_no_code),
        cmocka_unit_test(a_fast_path_leaves_the_context_alone),
        cmocka_unit_test(stores_stay_out_of_a_loop),
        cmocka_unit_test(a_light_loop_is_worth_a_store),
        cmocka_unit_test(a_tail_call_stays_a_jump_where_that_is_free_or_vital),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
