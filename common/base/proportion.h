#ifndef TTRACE_PROPORTION_H
#define TTRACE_PROPORTION_H

#include <stdint.h>

/* `amount` times `part` over `whole`, rounded down. `whole` is above 0, and at least `part`. */
static inline uint64_t proportion_of(uint64_t amount, uint64_t part, uint64_t whole)
{
    return (uint64_t)((unsigned __int128)amount * part / whole);
}

#endif
