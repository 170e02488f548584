/* From a sample to the places in the code of its frames. */
#ifndef TTRACE_UNWINDER_H
#define TTRACE_UNWINDER_H

#include "cli/input/perf/address_space.h"

enum { MOST_FRAMES = 4096 };

/* What is beyond a stack's outermost frame. */
enum stack_root {
    ROOT_THREAD,    /* nothing: the stack is whole */
    ROOT_CUT,       /* frames that are not known */
    ROOT_KERNEL,    /* the same, for time in the kernel; there may be no frame at all */
    ROOT_UNSAMPLED, /* there is no frame */
};

struct stack {
    struct code_place frames[MOST_FRAMES]; /* innermost first */
    size_t depth;
    enum stack_root root;
    bool is_too_deep; /* it is cut because it is larger than perf's copy */
};

/* The binaries must outlive it. */
struct unwinder *unwinder_create(struct binaries *binaries);
void unwinder_free(struct unwinder *unwinder);

/* The stack is valid until the next call. */
struct stack *unwinder_unwind(struct unwinder *unwinder, const struct address_space *space,
                              const struct perf_record *sample);

#endif
