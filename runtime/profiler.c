#include "profiler.h"

#include "clock.h"
#include "common/base/array.h"
#include "fold.h"
#include "image.h"
#include "os.h"
#include "position.h"
#include "sampler.h"
#include "scope.h"
#include "text.h"
#include "tree.h"

#include <errno.h>
#include <pthread.h>
#include <sys/prctl.h>

enum {
    ROOM_SIZE = 1024,
    KEPT_THREADS = 4096,         /* finished threads that keep rows of their own */
    MOST_KEPT_THREADS = 1 << 16, /* including those that there was no room to fold */
};

static struct profiler blank;
_Thread_local struct profiler *this_profiler = &blank;
struct arena profiler_arena = {.wiped = true};

static _Thread_local struct ttrace_word own_word;
static int64_t word_offset;
static pthread_key_t ending_key;
static bool have_key;
static uint32_t serials;

static struct threads {
    struct profiler **live;
    size_t live_count, live_capacity, next_to_check;
    struct profiler *ended, *spare;
    size_t kept;
} threads;

struct ttrace_word *profiler_word(void)
{
    return (struct ttrace_word *)((char *)__builtin_thread_pointer() + profiler_word_offset());
}

bool profiler_lock(struct profiler *profiler, struct hold *hold)
{
    if (profiler->locked)
        return true;
    if (!lock_enter(hold))
        return false;
    if (profiler->thread)
        return true;
    lock_leave(hold); /* a signal handler has forked, and this is the child */
    return false;
}

void profiler_unlock(struct profiler *profiler, const struct hold *hold)
{
    if (!profiler->locked)
        lock_leave(hold);
}

void *profiler_take(struct profiler *profiler, size_t size)
{
    size = (size + 63) & ~(size_t)63;
    if (size > ROOM_SIZE / 2)
        return store_take(size);
    if (size > profiler->room_left) {
        char *room = store_take(ROOM_SIZE);
        if (!room)
            return NULL;
        profiler->room = room;
        profiler->room_left = ROOM_SIZE;
    }
    profiler->room += size;
    profiler->room_left -= size;
    return profiler->room - size;
}

void profiler_refresh_name(struct profiler *profiler)
{
    char name[32] = "", bytes[48];
    struct text path = TEXT_IN(bytes);

    if (!profiler->thread || profiler->named)
        return;
    if (profiler->tid == OS(gettid)) {
        OS(prctl, PR_GET_NAME, name);
    } else {
        text_add(&path, "/proc/self/task/");
        text_add_number(&path, profiler->tid);
        text_add(&path, "/comm");
        long length = os_read_file(bytes, name, sizeof name);
        name[length > 0 ? length - 1 : 0] = '\0';
    }
    if (name[0])
        text_fill(profiler->thread->name, sizeof profiler->thread->name, name);
}

bool profiler_make_record(struct profiler *profiler)
{
    struct recording_thread *thread;
    struct recording_node *root;

    if (!table_reserve(&profiler->nodes, &profiler_arena) ||
        !(thread = profiler_take(profiler, sizeof *thread)) ||
        !(root = profiler_take(profiler, sizeof *root)))
        return false;
    table_clear(profiler->nodes);
    root->kind = RECORDING_ROOT;
    profiler->root = thread->nodes = store_ref(root);
    profiler->root_frame = profiler->frame_count = 0;
    profiler->thread = thread;
    thread->previous = store.header->threads;
    store_publish(&store.header->threads, thread);
    return true;
}

static bool start_thread(struct profiler *profiler, uint64_t now)
{
    struct recording_thread *thread = profiler->thread;
    struct recording_frame *frame = profiler->root_frame ? store_at(profiler->root_frame)
                                                         : profiler_take(profiler, sizeof *frame);
    if (!frame)
        return false;

    *frame = (struct recording_frame){.start = now,
                                      .node = profiler->root,
                                      .bill = profiler->root,
                                      .above = frame->above,
                                      .stack_pointer = SCOPE_NO_STACK,
                                      .path = POSITION_NO_SCOPE};
    thread->state = profiler->root_frame = store_ref(frame);
    thread->last = now;
    thread->ended = thread->sampled = false;
    thread->tid = profiler->tid;
    profiler_refresh_name(profiler);
    __atomic_store_n(&thread->count, 1, __ATOMIC_RELEASE);
    return true;
}

bool profiler_attach(struct profiler *profiler)
{
    if (profiler->gate)
        return true;

    uint64_t now = profiler->inherited ? image.start : clock_now_bare();
    if (!store_open() ||
        (!profiler->thread &&
         (threads.kept >= MOST_KEPT_THREADS || !profiler_make_record(profiler))) ||
        !start_thread(profiler, now))
        return false;

    profiler->base = (char *)store.header;
    profiler->word->node = profiler->root;
    profiler->word->owner = profiler->serial;
    profiler->locked = true;
    if (profiler->inherited)
        position_reopen(profiler, profiler->inherited, now);
    profiler->locked = false;
    __atomic_store_n(&profiler->gate, profiler->thread, __ATOMIC_RELEASE);
    return true;
}

static void retire(struct profiler *profiler)
{
    static struct ttrace_word nobodys_word;

    threads.live[profiler->live_index] = threads.live[--threads.live_count];
    threads.live[profiler->live_index]->live_index = profiler->live_index;
    if (profiler->gate) {
        profiler->word = &nobodys_word;
        profiler->locked = true;
        scope_close_all(profiler, profiler->thread->last);
        profiler->thread->ended = true;
        /* A record that was folded is empty again, and serves the next thread. */
        if ((threads.kept < KEPT_THREADS && tree_has_room(TREE_OPTIONAL)) ||
            !fold_thread(profiler)) {
            profiler->thread = NULL;
            threads.kept++;
        }
        profiler->locked = false;
    }
    profiler->gate = NULL;
    profiler->next = threads.spare;
    threads.spare = profiler;
}

bool profiler_reap(struct profiler *profiler)
{
    if (os_thread_exists(image.pid, profiler->tid))
        return false;
    for (struct profiler **link = &threads.ended; *link; link = &(*link)->next) {
        if (*link == profiler) {
            *link = profiler->next;
            break;
        }
    }
    retire(profiler);
    return true;
}

/* Threads that have said that they are ending, and one other in turn: one that first ran traced
 * code after its last destructor says nothing. */
static void reap_some(void)
{
    for (struct profiler *profiler = threads.ended, *next; profiler; profiler = next) {
        next = profiler->next;
        profiler_reap(profiler);
    }
    for (int turn = 0; turn < 2 && threads.live_count; turn++)
        profiler_reap(threads.live[threads.next_to_check++ % threads.live_count]);
}

/* Closes what pthread_exit() or a cancellation left open. The profiler stays until the thread has
 * gone: later destructors, libc's last free() and even exit() may still run traced code on it. */
static void on_thread_end(void *unused)
{
    struct profiler *profiler = this_profiler;
    struct hold hold;

    (void)unused;
    if (!profiler->gate)
        return;

    uint64_t now = scope_time(profiler);
    scope_close_all(profiler, now);
    profiler->word->site = TTRACE_SITE_IDLE;
    profiler->word->context = 0;
    if (!profiler_lock(profiler, &hold))
        return;
    profiler_refresh_name(profiler);
    profiler->thread->last = now;
    if (!profiler->thread->ended) {
        profiler->thread->ended = true;
        profiler->next = threads.ended;
        threads.ended = profiler;
    }
    profiler_unlock(profiler, &hold);
}

/* A vfork() child runs on its parent's thread, whose id only libc still has. */
static uint32_t thread_id(void)
{
    long tid = image_is_ours() ? OS(gettid) : -1;
    clockid_t clock = 0;

    if (tid > 0)
        return (uint32_t)tid;
    pthread_getcpuclockid(pthread_self(), &clock);
    return ~(uint32_t)clock >> 3;
}

static struct profiler *create(void)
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
    profiler->serial = ++serials;
    profiler->thread_pointer = __builtin_thread_pointer();
    profiler->word = profiler_word();
    profiler->named = profiler->inbox_busy = false;
    profiler->inherited = 0;
    profiler->live_index = (uint32_t)threads.live_count;
    threads.live[threads.live_count++] = profiler;
    if (have_key) {
        int error = errno;
        pthread_setspecific(ending_key, profiler);
        errno = error;
    }
    return this_profiler = profiler;
}

struct profiler *profiler_adopt(void)
{
    struct profiler *profiler = NULL;
    struct ttrace_word *word = profiler_word();
    struct hold hold;

    if (word->site == TTRACE_SITE_NEW_THREAD)
        word->site = TTRACE_SITE_IDLE;
    if (store_error() || (this_profiler->serial && !store_has_room()) || !lock_enter(&hold))
        return NULL;
    if (this_profiler->serial) {
        profiler = this_profiler;
    } else {
        reap_some();
        profiler = create();
    }
    if (profiler && !profiler_attach(profiler))
        profiler = NULL;
    sampler_keep_running();
    lock_leave(&hold);
    return profiler;
}

struct profiler *const *profiler_live(size_t *count)
{
    *count = threads.live_count;
    return threads.live;
}

void profiler_set_up(void)
{
    word_offset = (char *)&own_word - (char *)__builtin_thread_pointer();
    have_key = pthread_key_create(&ending_key, on_thread_end) == 0;
}

int64_t profiler_word_offset(void)
{
    return __atomic_load_n(&word_offset, __ATOMIC_RELAXED);
}

void profiler_move_words(struct ttrace_word *program_word)
{
    int64_t offset = (char *)program_word - (char *)__builtin_thread_pointer();

    __atomic_store_n(&word_offset, offset, __ATOMIC_RELAXED);
    for (size_t at = 0; at < threads.live_count; at++) {
        struct profiler *profiler = threads.live[at];
        struct ttrace_word *word = (struct ttrace_word *)(profiler->thread_pointer + offset);

        if (!(profiler->gate && profiler->gate->ended) &&
            os_thread_exists(image.pid, profiler->tid)) {
            *word = *profiler->word;
            profiler->word = word;
        }
    }
}

void profiler_forget_all(void)
{
    /* Another thread may have been moving the array at the fork, so it is not even freed. */
    threads = (struct threads){0};
    profiler_arena = (struct arena){.wiped = true};
    this_profiler = &blank;
}

void profiler_inherit(uint32_t path)
{
    struct profiler *profiler = create();

    if (profiler)
        profiler->inherited = path ? path : POSITION_NO_SCOPE;
}
