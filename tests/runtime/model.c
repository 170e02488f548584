#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct model_row *model_row(struct model *model, const char *path)
{
    for (size_t at = 0; at < model->row_count; at++)
        if (!strcmp(model->rows[at].path, path))
            return &model->rows[at];
    if (model->row_count == MODEL_ROWS)
        abort();

    struct model_row *row = &model->rows[model->row_count++];
    *row = (struct model_row){0};
    snprintf(row->path, sizeof row->path, "%s", path);
    return row;
}

void model_begin(struct model *model, struct model_stack *stack, enum function function,
                 uint64_t token)
{
    struct model_scope outer = {.function = FUNCTIONS, .category = ""};
    struct model_scope *scope = &stack->scopes[stack->depth];

    if (stack->depth++)
        outer = scope[-1];
    *scope = outer;
    scope->function = function;
    scope->detail = NULL;
    scope->token = token;
    scope->self = 0;
    scope->calls = !model->paused;
    if (*function_categories[function])
        scope->category = function_categories[function];

    size_t length = strlen(scope->path);
    if (function != outer.function)
        snprintf(scope->path + length, sizeof scope->path - length, "/%s@%s",
                 function_names[function], scope->category);
}

void model_pass_time(struct model *model, struct model_stack *stack, uint64_t ticks)
{
    if (model->paused)
        return;
    model->lifetime += ticks;
    if (stack->depth)
        stack->scopes[stack->depth - 1].self += ticks;
}

static void settle(struct model *model, struct model_scope *scope)
{
    char path[PATH_SIZE];

    snprintf(path, sizeof path, "%s%s%s", scope->path, scope->detail ? "#" : "",
             scope->detail ? scope->detail : "");

    struct model_row *row = model_row(model, path);
    row->self += scope->self;
    row->calls += scope->calls;
    scope->self = scope->calls = 0;
}

void model_end_above(struct model *model, struct model_stack *stack, size_t depth)
{
    while (stack->depth > depth)
        settle(model, &stack->scopes[--stack->depth]);
}

void model_settle(struct model *model, struct model_stack *stack)
{
    for (size_t at = 0; at < stack->depth; at++)
        settle(model, &stack->scopes[at]);
}
