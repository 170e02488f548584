#include "runtime/threads/threads.h"

#include "common/base/array.h"
#include "runtime/base/clock.h"
#include "runtime/base/image.h"
#include "runtime/base/os/threads.h"
#include "runtime/base/proc.h"
#include "runtime/base/text.h"
#include "runtime/profiler/history.h"
#include "runtime/profiler/latency.h"
#include "runtime/profiler/saved_stack.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/suspended.h"
#include "runtime/profiler/timeline.h"
#include "runtime/profiler/tree.h"
#include "runtime/profiler/word.h"
#include "runtime/recording/rules.h"
#include "runtime/threads/fold.h"

#include <errno.h>
#include <pthread.h>

enum {
    KEPT_THREADS = 4096,         /* reaped threads that keep rows of their own */
    MOST_KEPT_THREADS = 1 << 16, /* including those that there was no room to fold */
    REAPED_AT_ONCE = 8,
};

static const struct thread_observer *observer;
static pthread_key_t ending_key;
static bool have_key;

static struct threads {
    struct profiler **live;
    size_t live_count, live_capacity, next_to_check;
    struct profiler *first_ending, *last_ending; /* a queue */
    struct profiler *spare;
    size_t kept;
    uint32_t readers;
    uint64_t created;
} threads;

void threads_refresh_name(struct profiler *profiler)
{
    char name[2 * OS_THREAD_NAME_SIZE] = "";

    ASSERT_LOCKED();
    if (!profiler->attached || profiler->named)
        return;
    if (profiler->tid == os_thread_id()) {
        os_get_thread_name(name);
    } else {
        long length = proc_read_thread(profiler->tid, "comm", name, sizeof name);
        name[length > 0 ? length - 1 : 0] = '\0';
    }
    if (name[0])
        text_fill(profiler->thread->name, sizeof profiler->thread->name, name);
}

static bool start_record(struct profiler *profiler, uint64_t now)
{
    struct recording_thread *thread = profiler->thread;
    struct recording_frame *frame = profiler->root_frame ? records_at(profiler->root_frame)
                                                         : profiler_take(profiler, sizeof *frame);
    if (!frame)
        return false;

    *frame = (struct recording_frame){.start = now,
                                      .node = profiler->root,
                                      .self_node = profiler->root,
                                      .above = frame->above,
                                      .stack_pointer = SCOPE_NO_STACK,
                                      .saved_stack = SAVED_STACK_EMPTY};
    thread->state = profiler->root_frame = records_ref(frame);
    thread->start = thread->last = thread->visited_at = now;
    thread->ended = false;
    thread->sampled = profiler->word->site != TTRACE_SITE_NEW_THREAD;
    thread->tid = profiler->tid;
    return true;
}

bool threads_attach(struct profiler *profiler)
{
    ASSERT_LOCKED();
    if (profiler->attached)
        return true;

    uint64_t now = profiler->inherited ? image.start : clock_now_bare();
    if (!records_open() ||
        (!profiler->thread && (threads.kept >= MOST_KEPT_THREADS || !tree_plant(profiler))) ||
        !start_record(profiler, now))
        return false;

    rules_publish();
    profiler->base = (char *)records.header;
    profiler->word->node = profiler->root;
    profiler->word->owner = profiler->owner;
    profiler->locked = true;
    if (profiler->inherited)
        saved_stack_reopen(profiler, profiler->inherited, now);
    profiler->locked = false;
    __atomic_store_n(&profiler->attached, profiler->thread, __ATOMIC_RELEASE);
    threads_refresh_name(profiler);
    __atomic_store_n(&profiler->thread->count, 1, __ATOMIC_RELEASE);
    observer->attached(profiler);
    return true;
}

/* Leaves all of the thread's time in its nodes, and its frames free for the next thread. */
static void close_record(struct profiler *profiler)
{
    static struct ttrace_word nobodys_word;
    struct recording_thread *thread = profiler->thread;
    const struct recording_frame *frame = records_at(profiler->root_frame);

    profiler->word = &nobodys_word;
    profiler->locked = true;
    if (!thread->ended)
        thread->last = larger_of(thread->last, thread->visited_at);
    scope_close_all(profiler, thread->last);
    profiler->locked = false;
    thread->ended = true;
    thread->state = 0;
    records_node(profiler->root)->ticks +=
        recording_elapsed(frame->start + frame->children, thread->last);
}

static void retire(struct profiler *profiler)
{
    threads.live[profiler->live_index] = threads.live[--threads.live_count];
    threads.live[profiler->live_index]->live_index = profiler->live_index;
    observer->reaped(profiler);
    if (profiler->attached) {
        profiler_begin_change(profiler);
        close_record(profiler);

        bool keep =
            threads.kept < KEPT_THREADS && tree_has_room(TREE_OPTIONAL) && history_has_room();
        /* A record that was folded is empty again, and serves the next thread. */
        keep = keep || !fold_thread(profiler);
        profiler_end_change(profiler);
        if (keep) {
            profiler->thread = NULL;
            threads.kept++;
        }
    }
    profiler->attached = NULL;
    profiler->owner = 0;
    profiler->next = threads.spare;
    threads.spare = profiler;
}

static bool has_gone(const struct profiler *profiler)
{
    return !threads.readers && !os_thread_exists(image.pid, profiler->tid);
}

static void queue_ending(struct profiler *profiler)
{
    profiler->next = NULL;
    *(threads.first_ending ? &threads.last_ending->next : &threads.first_ending) = profiler;
    threads.last_ending = profiler;
}

void threads_reap_ending(void)
{
    const struct profiler *last = threads.last_ending;

    ASSERT_LOCKED();
    for (int turn = 0; turn < REAPED_AT_ONCE && threads.first_ending; turn++) {
        struct profiler *profiler = threads.first_ending;

        threads.first_ending = profiler->next;
        if (has_gone(profiler))
            retire(profiler);
        else
            queue_ending(profiler);
        if (profiler == last)
            break;
    }
}

bool threads_reap(struct profiler *profiler)
{
    ASSERT_LOCKED();
    if (!has_gone(profiler))
        return false;
    if (profiler->attached && profiler->thread->ended) {
        struct profiler **link = &threads.first_ending, *before = NULL;

        for (; *link != profiler; link = &before->next)
            before = *link;
        *link = profiler->next;
        if (profiler == threads.last_ending)
            threads.last_ending = before;
    }
    retire(profiler);
    return true;
}

void threads_stop_reaping(void)
{
    ASSERT_LOCKED();
    threads.readers++;
}

void threads_resume_reaping(void)
{
    ASSERT_LOCKED();
    threads.readers -= threads.readers > 0; /* a forked child has forgotten its reader */
}

/* Closes what pthread_exit() or a cancellation left open. The profiler stays until the thread has
 * gone: later destructors, libc's last free() and even exit() may still run traced code on it. */
static void on_thread_end(void *unused)
{
    struct profiler *profiler = this_profiler;
    struct hold hold;

    (void)unused;
    if (!profiler->attached)
        return;

    uint64_t now = scope_time(profiler);
    scope_close_all(profiler, now);
    profiler->word->site = TTRACE_SITE_IDLE;
    profiler->word->context = 0;
    if (!profiler_lock(profiler, &hold))
        return;
    threads_refresh_name(profiler);
    profiler->thread->last = now;
    if (!profiler->thread->ended) {
        observer->ending(profiler);
        profiler->thread->ended = true;
        queue_ending(profiler);
    }
    profiler_unlock(profiler, &hold);
}

/* A vfork() child runs on its parent's thread, whose id only libc still has. */
static uint32_t thread_id(void)
{
    uint32_t tid = image_is_ours() ? os_thread_id() : 0;
    clockid_t clock = 0;

    if (tid)
        return tid;
    pthread_getcpuclockid(pthread_self(), &clock);
    return ~(uint32_t)clock >> 3;
}

/* No data that takes the place of a dead thread's word is likely to hold this. */
static uint32_t new_owner(void)
{
    return (uint32_t)((image.id + ++threads.created * 0x9e3779b97f4a7c15ULL) >> 32) | 0x40000001;
}

static struct profiler *create(uint32_t inherited)
{
    struct profiler *profiler = threads.spare;

    if (!array_reserve(&threads.live, &threads.live_capacity, threads.live_count + 1,
                       sizeof(struct profiler *)))
        return NULL;
    if (profiler)
        threads.spare = profiler->next;
    else if (!(profiler = arena_take(&profiler_arena, sizeof *profiler)))
        return NULL;

    profiler->tid = thread_id();
    profiler->owner = new_owner();
    profiler->thread_pointer = __builtin_thread_pointer();
    profiler->word = word_of_this_thread();
    profiler->named = profiler->inbox_busy = false;
    profiler->inherited = inherited;
    profiler->live_index = (uint32_t)threads.live_count;
    threads.live[threads.live_count++] = profiler;
    if (have_key) {
        int error = errno;
        pthread_setspecific(ending_key, profiler);
        errno = error;
    }
    this_profiler = profiler;
    observer->created(profiler);
    return profiler;
}

/* A thread that first runs traced code after its last destructor is never ending, so each new
 * thread also looks at two others in turn. */
static void reap_some(void)
{
    threads_reap_ending();
    for (int turn = 0; turn < 2 && threads.live_count; turn++)
        threads_reap(threads.live[threads.next_to_check++ % threads.live_count]);
}

/* This thread's profiler, made if need be. NULL on failure. */
static struct profiler *own_profiler(bool attached)
{
    struct hold hold;

    if (!lock_enter(&hold))
        return NULL;

    struct profiler *profiler = this_profiler;
    if (!profiler->owner) {
        reap_some();
        profiler = create(0);
    }
    if (profiler && attached && !threads_attach(profiler))
        profiler = NULL;
    lock_leave(&hold);
    return profiler;
}

struct profiler *threads_adopt(void)
{
    if (records_error() || (this_profiler->owner ? !records_has_room() : !own_profiler(false)))
        return NULL;
    observer->starting();

    struct profiler *profiler = own_profiler(true);
    if (profiler)
        observer->started();
    return profiler;
}

struct profiler *const *threads_live(size_t *count)
{
    ASSERT_LOCKED();
    *count = threads.live_count;
    return threads.live;
}

void threads_for_each(void (*visit)(struct profiler *profiler))
{
    for (size_t left = threads.live_count; left; left = smaller_of(left - 1, threads.live_count)) {
        visit(threads.live[left - 1]);
        lock_yield();
    }
}

void threads_set_up(const struct thread_observer *new_observer)
{
    observer = new_observer;
    have_key = pthread_key_create(&ending_key, on_thread_end) == 0;
}

void threads_move_words(struct ttrace_word *program_word)
{
    ASSERT_LOCKED();
    word_use_programs(program_word);
    for (size_t at = 0; at < threads.live_count; at++) {
        struct profiler *profiler = threads.live[at];
        struct ttrace_word *word = (void *)(profiler->thread_pointer + word_offset());

        if (profiler == this_profiler)
            *word = *profiler->word;
        else if (profiler->attached &&
                 (profiler->thread->ended || !os_thread_exists(image.pid, profiler->tid) ||
                  !word_move(profiler->word, word, profiler->owner)))
            continue;
        profiler->word = word;
    }
}

void threads_forget_all(void)
{
    /* Another thread may have been moving the array at the fork, so it is not even freed. */
    threads = (struct threads){0};
    profiler_forget_all();
    fold_forget_all();
    history_forget_all();
    tree_forget_all();
    timeline_forget();
    latency_forget_all();
    suspended_forget_all();
}

void threads_inherit(uint32_t stack)
{
    create(stack ? stack : SAVED_STACK_EMPTY);
}
