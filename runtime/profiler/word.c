#include "runtime/profiler/word.h"

#include "runtime/base/os/memory.h"
#include "runtime/base/os/threads.h"

#include <errno.h>

static _Thread_local struct ttrace_word own_word;
static int64_t offset;

void word_use_programs(struct ttrace_word *word)
{
    __atomic_store_n(&offset, (char *)word - (char *)__builtin_thread_pointer(), __ATOMIC_RELAXED);
}

void word_set_up(void)
{
    word_use_programs(&own_word);
}

int64_t word_offset(void)
{
    return __atomic_load_n(&offset, __ATOMIC_RELAXED);
}

bool word_read(uint32_t reader, const struct ttrace_word *word, bool is_there,
               struct ttrace_word *copy)
{
    int error = os_read_safely(reader, copy, word, sizeof *copy);
    if (!error || error == -EFAULT || !is_there)
        return !error;

    /* The node is read on both sides, so that it is never paired with another scope's site. */
    do {
        copy->node = __atomic_load_n(&word->node, __ATOMIC_ACQUIRE);
        copy->site = __atomic_load_n(&word->site, __ATOMIC_ACQUIRE);
        copy->context = __atomic_load_n(&word->context, __ATOMIC_ACQUIRE);
        copy->owner = __atomic_load_n(&word->owner, __ATOMIC_ACQUIRE);
    } while (copy->node != __atomic_load_n(&word->node, __ATOMIC_ACQUIRE));
    return true;
}

bool word_move(const struct ttrace_word *from, struct ttrace_word *to, uint32_t owner)
{
    uint32_t tid = os_thread_id();
    struct ttrace_word copy;

    if (!word_read(tid, from, true, &copy) || copy.owner != owner)
        return false;

    int error = os_write_safely(tid, to, &copy, sizeof copy);
    if (error && error != -EFAULT)
        *to = copy;
    return error != -EFAULT;
}
