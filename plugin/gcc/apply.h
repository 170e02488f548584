/* Carries out a plan that was made from describe_to_planner(). */
#ifndef TTRACE_GCC_APPLY_H
#define TTRACE_GCC_APPLY_H

#include "plugin/plan/plan.h"

#include "plugin/gcc/host.h"

namespace ttrace
{

/* Every exception must stop at the function's landing pads. Afterwards its SSA form needs updating.
 */
void apply_plan(function *fun, const plan_result &result);

} // namespace ttrace

#endif
