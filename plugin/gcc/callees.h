/* What sampled functions and their callers may assume of each other (plugin/plan/plan.h).
 *
 * GCC compiles a callee before its callers, except within a cycle and without optimisation. A
 * caller that comes first assumes the worst, and leaves word of what it needs.
 */
#ifndef TTRACE_GCC_CALLEES_H
#define TTRACE_GCC_CALLEES_H

#include "plugin/gcc/sites.h"

namespace ttrace
{

/* Call it once for the function in hand, before its calls are described. */
plan_function describe_function(function *fun);

/* `category` is that of the code that makes the call, or PLAN_NONE. */
plan_callee describe_callee(gcall *call, int category);

void record_summary(tree decl, const plan_callee &summary);

} // namespace ttrace

#endif
