#include "samples.h"

#include "image.h"
#include "names.h"
#include "os.h"
#include "text.h"
#include "tree.h"

#include <errno.h>
#include <sys/uio.h>

enum { BATCH = 256 };

static void credit(struct profiler *profiler, const struct ttrace_word *word, uint64_t now,
                   uint64_t weight)
{
    struct recording_thread *thread = profiler->thread;
    bool idle = !names_is_site(word->site);
    recording_ref node = word->node;

    if (word->owner != profiler->serial || (thread->ended && idle && node == profiler->root))
        return;
    if (thread->ended && now > thread->last)
        thread->last = now;
    if (!idle)
        node = tree_child_locked(profiler, node, RECORDING_SAMPLED, word->site,
                                 ttrace_context_enter(word->context, names_category_of(word->site)),
                                 TREE_SITE);
    if (!node) {
        profiler_count_loss(profiler, PROFILE_LOST_SAMPLES);
        node = word->node;
    }
    ((struct recording_node *)store_at(node))->samples += weight;
}

/* A word goes with its thread's stack, and not every thread says when it ends. So the kernel does
 * the reading, which cannot fault. Returns how many words it read, or -1 if it may not. */
static long read_safely(struct profiler *const *profilers, size_t count, struct ttrace_word *words)
{
    static struct iovec remote[BATCH];
    struct iovec local = {words, count * sizeof *words};

    for (size_t at = 0; at < count; at++)
        remote[at] = (struct iovec){profilers[at]->word, sizeof *words};

    long bytes = OS(process_vm_readv, OS(gettid), &local, 1, remote, count, 0);
    return bytes >= 0 ? bytes / (long)sizeof *words : bytes == -EFAULT ? 0 : -1;
}

/* The node is read on both sides, so that it is never paired with another scope's site. */
static void read_directly(const struct profiler *profiler, struct ttrace_word *word)
{
    const volatile struct ttrace_word *source = profiler->word;

    word->owner = 0;
    if (!profiler->gate || profiler->thread->ended || !os_thread_exists(image.pid, profiler->tid))
        return;
    word->node = __atomic_load_n(&source->node, __ATOMIC_ACQUIRE);
    word->site = __atomic_load_n(&source->site, __ATOMIC_ACQUIRE);
    word->context = __atomic_load_n(&source->context, __ATOMIC_ACQUIRE);
    if (word->node == source->node)
        word->owner = source->owner;
}

/* Returns how many it has dealt with. */
static size_t sample_batch(struct profiler *const *profilers, size_t count, uint64_t now,
                           uint64_t weight)
{
    static struct ttrace_word words[BATCH];
    long read = read_safely(profilers, count, words);
    size_t known = read < 0 ? count : (size_t)read;

    for (size_t at = 0; at < known; at++) {
        if (read < 0)
            read_directly(profilers[at], &words[at]);
        if (profilers[at]->gate)
            credit(profilers[at], &words[at], now, weight);
    }
    return known < count ? known + 1 : count;
}

void samples_take(uint64_t now, uint64_t weight)
{
    size_t count;
    struct profiler *const *live = profiler_live(&count);

    if (count && live[0]->inherited)
        profiler_attach(live[0]);
    if (!store.header)
        return;
    for (size_t at = 0; at < count;)
        at += sample_batch(live + at, count - at < BATCH ? count - at : BATCH, now, weight);
    __atomic_store_n(&store.header->heartbeat, now, __ATOMIC_RELAXED);
}

bool samples_leader_has_gone(void)
{
    char byte = 0, status[256];
    struct iovec one = {&byte, 1};
    long result = OS(process_vm_readv, image.pid, &one, 1, &one, 1, 0);

    if (result >= 0 || result == -ESRCH)
        return result == -ESRCH;
    os_read_file("/proc/self/status", status, sizeof status);
    return text_after(status, "\nState:\tZ");
}
