#include "runtime/sampling/rota.h"

#include "runtime/base/image.h"
#include "runtime/base/mutex.h"
#include "runtime/base/os/time.h"
#include "runtime/sampling/lull.h"

enum {
    FEW = 16,
    NS_PER_RESTING_VISIT = 220000,
    FEWEST_RESTING_VISITS = 2,
    SLOWER_IN_A_LULL = 16,
    REST_AFTER_NS = 50000000
};

/* A ring, with whoever is next at its head. */
struct queue {
    struct watch *head;
    size_t count, visits_left;
};

static struct queue queues[2]; /* by `is_resting` */
static struct lull lull;

static void push(struct watch *watch, bool is_resting)
{
    struct queue *queue = &queues[is_resting];

    ASSERT_LOCKED();
    watch->is_resting = is_resting;
    if (!queue->count++)
        queue->head = watch->previous = watch;
    watch->next = queue->head;
    watch->previous = queue->head->previous;
    watch->previous->next = watch->next->previous = watch;
}

/* A program that starts threads by the thousand cannot keep them all at work. */
void rota_add(struct watch *watch)
{
    watch->reviewed_cpu_ns = watch->last.cpu_ns;
    push(watch, rota_working() >= FEW);
}

void rota_remove(struct watch *watch)
{
    struct queue *queue = &queues[watch->is_resting];

    ASSERT_LOCKED();
    watch->previous->next = watch->next;
    watch->next->previous = watch->previous;
    if (queue->head == watch)
        queue->head = watch->next;
    queue->visits_left = smaller_of(queue->visits_left, --queue->count);
}

size_t rota_working(void)
{
    return queues[false].count;
}

size_t rota_resting(void)
{
    return queues[true].count;
}

static uint64_t cycle_ns(void)
{
    return rota_resting() * NS_PER_RESTING_VISIT;
}

/* A thread that has never been found waiting may have worked before the lull. */
static bool is_lull(void)
{
    return lull_lasts(&lull, cycle_ns()) && queues[true].head->profiler->thread->waiting;
}

void rota_begin_round(uint64_t interval_ns)
{
    uint64_t slower = is_lull() ? SLOWER_IN_A_LULL : 1;
    uint64_t visits = interval_ns / NS_PER_RESTING_VISIT / slower;

    queues[false].visits_left = queues[false].count;
    queues[true].visits_left =
        smaller_of(queues[true].count, larger_of(visits, FEWEST_RESTING_VISITS));
}

void rota_end_round(void)
{
    uint64_t now_ns = clock_ns(recording_elapsed(image.start, clock_now_bare()));

    if (!lull_wants_look(&lull, now_ns, cycle_ns()))
        return;

    uint32_t id = mutex_lend();
    uint64_t own_ns = os_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t all_ns = os_clock_ns(CLOCK_PROCESS_CPUTIME_ID);

    mutex_take_back(id);
    lull_look(&lull, now_ns, recording_elapsed(own_ns, all_ns));
}

struct watch *rota_next(bool is_resting)
{
    struct queue *queue = &queues[is_resting];
    struct watch *watch = queue->head;

    if (!queue->visits_left)
        return NULL;
    queue->visits_left--;
    queue->head = watch->next;
    return watch;
}

void rota_review(struct watch *watch, uint64_t now)
{
    bool is_blocked = watch->profiler->thread->waiting;
    bool rests = is_blocked && (now > watch->moved_at + clock_ticks(REST_AFTER_NS) ||
                                (watch->is_resting && rota_working() >= FEW));

    if (!watch->is_resting)
        lull_note_work(&lull, recording_elapsed(watch->reviewed_cpu_ns, watch->last.cpu_ns));
    watch->reviewed_cpu_ns = watch->last.cpu_ns;
    if (rests != watch->is_resting) {
        rota_remove(watch);
        push(watch, rests);
    }
}

void rota_forget_all(void)
{
    queues[false] = queues[true] = (struct queue){0};
    lull = (struct lull){0};
}
