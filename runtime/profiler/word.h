/* Where the threads' words are, and reading one that is another thread's. A word is in the
 * program's memory, and goes with its thread's stack. So what is read there may be anything. */
#ifndef TTRACE_WORD_H
#define TTRACE_WORD_H

#include "common/abi/abi.h"

#include <stdbool.h>

/* Once, at the runtime's start. Until the program's own word is known, the runtime's serves. */
void word_set_up(void);
void word_use_programs(struct ttrace_word *word);

/* From a thread's pointer to its word. */
int64_t word_offset(void);

static inline struct ttrace_word *word_of_this_thread(void)
{
    return (struct ttrace_word *)((char *)__builtin_thread_pointer() + word_offset());
}

/* In such an order that the sampler never finds a site with another's context. */
static inline void word_set(struct ttrace_word *word, uint32_t site, uint32_t context)
{
    __atomic_store_n(&word->site, TTRACE_SITE_IDLE, __ATOMIC_RELEASE);
    __atomic_store_n(&word->context, context, __ATOMIC_RELEASE);
    __atomic_store_n(&word->site, site, __ATOMIC_RELEASE);
}

/* Copies a word through the kernel, which cannot fault. Where that is forbidden, and if `is_there`,
 * it copies directly. `reader` is the calling thread's id. */
bool word_read(uint32_t reader, const struct ttrace_word *word, bool is_there,
               struct ttrace_word *copy);

/* Copies the word of the thread that `owner` stands for to its new place, unless it has gone. */
bool word_move(const struct ttrace_word *from, struct ttrace_word *to, uint32_t owner);

#endif
