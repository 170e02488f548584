/* The hooks around calls that switch stacks or change the process (plugin/calls.h).
 *
 *     swapcontext(a, b);    becomes    struct ttrace_position position = {0};
 *                                      if (module.before) module.before(SWITCH, &position);
 *                                      swapcontext(a, b);
 *                                      if (module.after) module.after(SWITCH, &position);
 */
#ifndef TTRACE_CLANG_SPECIAL_CALLS_H
#define TTRACE_CLANG_SPECIAL_CALLS_H

#include "plugin/calls.h"
#include "plugin/clang/compat.h"

namespace ttrace
{

/* All but those that start OpenMP's regions and tasks, which need more. */
void hookSpecialCalls(Module &module);

/* The direct calls of a function around which code may go. */
std::vector<CallBase *> hookableCallsOf(Function &callee);

/* Returns the position. Only a call that switches stacks may be replaced by another. */
Value *hookCall(CallBase &call, const call_hooks &hooks);

} // namespace ttrace

#endif
