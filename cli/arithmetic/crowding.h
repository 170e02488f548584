/* A thread does one thing at a time. Say that old samples were put together, and tell only that it
 * was idle for 9 of some 10 seconds; and others, that a slow request filled the third of those. An
 * even spread would give that second 1.9 seconds. The idle time belongs in the other nine. */
#ifndef TTRACE_CROWDING_H
#define TTRACE_CROWDING_H

#include "cli/arithmetic/portions.h"

/* The spread of one thread's sampled portions that is as even as it can be, while no moment gets
 * more than it has room for. Those that are not from samples stay as they are, and take up room. */
struct spread crowding_spread(const struct portion *portions, size_t count);

#endif
