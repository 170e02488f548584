/* What the runtime should record, worked out in the plainest way: stacks of names, and a list of
 * paths that each tick is added to. */
#ifndef TTRACE_MODEL_H
#define TTRACE_MODEL_H

#include "fake_run.h"

enum { MODEL_DEPTH = 12, MODEL_ROWS = 4096 };

struct model_scope {
    enum function function;
    const char *category, *detail;
    char path[PATH_SIZE / 2];
    uint64_t token, self, calls;
};

struct model_stack {
    struct model_scope scopes[MODEL_DEPTH];
    size_t depth;
};

struct model {
    struct model_row {
        char path[PATH_SIZE];
        uint64_t self, calls;
    } rows[MODEL_ROWS];
    size_t row_count;
    uint64_t lifetime;
    bool paused;
};

void model_begin(struct model *model, struct model_stack *stack, enum function function,
                 uint64_t token);
void model_pass_time(struct model *model, struct model_stack *stack, uint64_t ticks);

/* Ends the scopes above the first `depth`. */
void model_end_above(struct model *model, struct model_stack *stack, size_t depth);

/* Books the open scopes' figures so far, as when their stack is suspended. */
void model_settle(struct model *model, struct model_stack *stack);

/* The row of that path, which is added if need be. */
struct model_row *model_row(struct model *model, const char *path);

#endif
