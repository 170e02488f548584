/* The calls that `lib:` rules take. They are found after optimisation, which so folds and removes
 * them as it would without the plugin. The planner stores the word around a sampled one. */
#ifndef TTRACE_GCC_LIBRARY_CALLS_H
#define TTRACE_GCC_LIBRARY_CALLS_H

#include "plugin/gcc/choice.h"

namespace ttrace
{

/* What a call of the function in hand gets. */
Choice library_call_choice(gcall *call);

/* Returns the calls that are to be timed, which are no longer tail calls. */
std::vector<gcall *> find_timed_calls(function *fun);

/*     call    =>    token = slot.site ? module.begin(slot.site) : 0;
 *                   try { call } finally { if (token) module.end(token); }
 *
 * It comes after the plan is applied: the three leave the word as any call does. */
void time_calls(function *fun, const std::vector<gcall *> &calls);

} // namespace ttrace

#endif
