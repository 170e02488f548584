/* Call paths as every export shows them. Sampled functions have no paths among themselves, so each
 * stands below a frame for its category, named "[CATEGORY]". */
#ifndef TTRACE_STACKS_H
#define TTRACE_STACKS_H

#include "cli/analysis/call_paths.h"

#define STACK_NO_PARENT UINT32_MAX

/* A format that spells out each stack grows with the square of the depth, so it gets no more frames
 * than this. One frame then stands for the callers that are left out, just above the innermost. */
enum { STACK_DEPTH_LIMIT = 2048 };

enum stack_kind { STACK_TIMED, STACK_SAMPLED, STACK_CATEGORY, STACK_LEFT_OUT };

/* A stack is its innermost frame, and its parent. The strings are interned (names.h). */
struct stack {
    const char *name, *file, *category;
    uint32_t line;
    uint32_t parent; /* an earlier stack, or STACK_NO_PARENT */
    uint32_t depth;  /* its number of frames */
    enum stack_kind kind;
    struct figures figures; /* the calls are unknown unless it is timed */
};

enum stacks_flag {
    STACKS_BY_NAME = 1, /* frames that differ only in file or category are one */
    STACKS_LIMITED = 2, /* keep to STACK_DEPTH_LIMIT, and say on stderr if that matters */
};

struct stack_list {
    struct stack *stacks;
    size_t count;
    uint32_t *of_paths; /* each call path's stack, or STACK_NO_PARENT if it is left out */
};

/* Leaves out paths with no time in or below them. The self times add up to the traced time. */
struct stack_list stacks_of(const struct call_paths *paths, unsigned flags);
void stacks_free(struct stack_list *list);

#endif
