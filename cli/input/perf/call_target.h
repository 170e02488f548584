/* What a call instruction names. That can differ from the next frame on the stack: a function that
 * ends by jumping to another leaves no frame, and memcpy() runs as one of its nameless variants. */
#ifndef TTRACE_CALL_TARGET_H
#define TTRACE_CALL_TARGET_H

#include "cli/input/perf/symbols.h"

/* Both are NULL for a call through a pointer. */
struct call_target {
    const struct symbol *function; /* of the same binary */
    const char *imported;          /* or a symbol that the loader looks up */
};

struct call_target call_target_before(const struct binary *binary, const struct symbols *symbols,
                                      uint64_t return_address);

#endif
