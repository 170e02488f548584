/* Tells the planner of an optimised function. The handles are its blocks, statements and edges. */
#ifndef TTRACE_GCC_DESCRIBE_H
#define TTRACE_GCC_DESCRIBE_H

#include "plugin/plan/plan.h"

#include "plugin/gcc/host.h"

namespace ttrace
{

/* The caller destroys the plan. */
plan *describe_to_planner(function *fun);

/* Whether it calls begin, end, coroutine_enter or coroutine_leave. */
bool is_scope_hook(gcall *call);

} // namespace ttrace

#endif
