#include "cli/export/stacks.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"

#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_OF_A_PATH = 3, /* at most: one for callers that are left out, its category and its own */
    KEPT_CALLERS = STACK_DEPTH_LIMIT - FRAMES_OF_A_PATH,
};

struct builder {
    struct stack_list list;
    struct key_set keys;
    unsigned flags;
    bool left_out;
};

/* The index of the stack that has `frame` below `parent`. */
static uint32_t find_stack(struct builder *builder, uint32_t parent, struct stack frame)
{
    struct stack_list *list = &builder->list;
    struct key key = {{frame.name}, parent};

    if (!(builder->flags & STACKS_BY_NAME))
        key = (struct key){{frame.name, frame.file, frame.category},
                           (uint64_t)frame.kind << 32 | parent};

    uint32_t index = key_set_add(&builder->keys, &key);
    if (index == list->count) {
        frame.parent = parent;
        frame.depth = parent == STACK_NO_PARENT ? 1 : list->stacks[parent].depth + 1;
        frame.figures.calls = frame.kind == STACK_TIMED ? 0 : PROFILE_UNKNOWN;
        list->stacks[list->count++] = frame;
    }
    return index;
}

/* What a callee of `caller` stands below. */
static uint32_t limit_depth(struct builder *builder, uint32_t caller)
{
    const struct stack *stacks = builder->list.stacks;

    if (!(builder->flags & STACKS_LIMITED) || caller == STACK_NO_PARENT ||
        stacks[caller].depth <= KEPT_CALLERS)
        return caller;
    while (stacks[caller].depth > KEPT_CALLERS)
        caller = stacks[caller].parent;
    builder->left_out = true;
    return find_stack(builder, caller,
                      (struct stack){.name = name_intern("[deeper calls]"),
                                     .file = NAME_NONE,
                                     .category = NAME_NONE,
                                     .kind = STACK_LEFT_OUT});
}

static struct stack category_frame(const struct call_path *path, enum stack_kind kind)
{
    return (struct stack){.name = name_printf("[%s]", path->category),
                          .file = NAME_NONE,
                          .category = path->category,
                          .kind = kind};
}

/* Time in the OpenMP library has the name of the function that called the library. Below that
 * function's own frame, the name would read as recursion. */
static bool is_callers_openmp(const struct builder *builder, uint32_t caller,
                              const struct call_path *path)
{
    const struct stack *stacks = builder->list.stacks;

    return caller != STACK_NO_PARENT && !path->sampled && stacks[caller].name == path->name &&
           strcmp(path->category, PROFILE_OPENMP) == 0;
}

static uint32_t add_path(struct builder *builder, uint32_t caller, const struct call_path *path)
{
    uint32_t parent = limit_depth(builder, caller);
    struct stack frame = {.name = path->name,
                          .file = path->file,
                          .category = path->category,
                          .line = path->line,
                          .kind = path->sampled ? STACK_SAMPLED : STACK_TIMED};

    if (path->sampled)
        parent = find_stack(builder, parent, category_frame(path, STACK_CATEGORY));
    else if (is_callers_openmp(builder, caller, path))
        frame = category_frame(path, STACK_TIMED);

    uint32_t index = find_stack(builder, parent, frame);
    figures_add(&builder->list.stacks[index].figures, &path->figures);
    return index;
}

struct stack_list stacks_of(const struct call_paths *paths, unsigned flags)
{
    struct builder builder = {
        .list.stacks = allocate(FRAMES_OF_A_PATH * paths->count, sizeof(struct stack)),
        .flags = flags,
    };
    uint32_t *stack_of = builder.list.of_paths = allocate(paths->count, sizeof *stack_of);

    for (size_t i = 0; i < paths->count; i++) {
        const struct call_path *path = &paths->paths[i];
        bool outermost = path->parent == CALL_PATH_NO_PARENT;

        stack_of[i] = STACK_NO_PARENT;
        if (path->total_ns)
            stack_of[i] =
                add_path(&builder, outermost ? STACK_NO_PARENT : stack_of[path->parent], path);
    }
    if (builder.left_out)
        message_warn(
            "some stacks keep only their outermost %d callers; --to html shows every frame",
            KEPT_CALLERS);
    key_set_free(&builder.keys);
    return builder.list;
}

void stacks_free(struct stack_list *list)
{
    free(list->stacks);
    free(list->of_paths);
}
