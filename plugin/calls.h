/* The callees that switch stacks or change the process, and so need hooks (common/abi/abi.h). */
#ifndef TTRACE_CALLS_H
#define TTRACE_CALLS_H

#include "common/abi/abi.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct call_hooks {
    enum ttrace_call call;
    bool before, after; /* only a call with both gets a position */
    int flags_argument; /* which one, from 1, has the CLONE_ flags for the position; or 0 */
};

/* The hooks around a direct call to this assembler name, or NULL if it needs none. */
const struct call_hooks *calls_find(const char *symbol);

/* As calls_find(), for a call whose first argument is this constant, as in syscall(SYS_fork). */
const struct call_hooks *calls_find_by_number(const char *symbol, uint64_t number);

/* Whether a back end has to hook such a call where it lowers OpenMP, and not with the others. */
bool calls_is_openmp(const struct call_hooks *hooks);

/* Whether a `lib:` rule may put anything around a call of this. It may not where the call leaves
 * the stack or returns twice, nor where the runtime accounts for it, nor if it is ttrace's own. */
bool calls_may_be_traced(const char *symbol);

/* The hooks of one kind of call, such as TTRACE_CALL_SETJMP for any other that returns twice. */
const struct call_hooks *calls_of_kind(enum ttrace_call call);

#ifdef __cplusplus
}
#endif

#endif
