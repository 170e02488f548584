/* The tracer's own cost: the calls of each timed scope, times what the runtime measured for one. */
#ifndef TTRACE_OVERHEAD_H
#define TTRACE_OVERHEAD_H

#include "cli/analysis/tree.h"
#include "cli/base/key_set.h"

/* Its strings are interned; all but the name may be NULL. */
struct costly_scope {
    const char *name, *symbol, *file;
    const char *category; /* the one that all its calls had */
    uint64_t calls;
    double cost_ns;
    bool is_function; /* a filter has no say in other scopes */
};

/* All zeros is empty. */
struct overhead {
    struct key_set keys;
    struct costly_scope *scopes;
    double cost_ns;
};

void overhead_add(struct overhead *overhead, const struct tree *tree);
void overhead_free(struct overhead *overhead);

struct advice {
    double cost_ns, share;       /* of all scopes, and that over the traced time */
    struct costly_scope *scopes; /* those behind it, dearest first; none up to a share of 2% */
    size_t scope_count;
};

/* A cost has no bound of its own, since a trace may state any. */
static inline uint64_t cost_as_count(double ns)
{
    return ns < 0x1p63 ? (uint64_t)ns : 1ULL << 63;
}

struct advice overhead_advise(const struct overhead *overhead, uint64_t traced_ns);
void advice_free(struct advice *advice);

#endif
