/* The hooks around calls that switch stacks or change the process (plugin/calls.h).
 *
 *     swapcontext(a, b);    becomes    struct ttrace_position position = {0};
 *                                      if (module.before) module.before(SWITCH, &position);
 *                                      swapcontext(a, b);
 *                                      if (module.after) module.after(SWITCH, &position);
 */
#ifndef TTRACE_CLANG_SPECIAL_CALLS_H
#define TTRACE_CLANG_SPECIAL_CALLS_H

#include "plugin/clang/compat.h"

namespace ttrace
{

void hookSpecialCalls(Module &module);

} // namespace ttrace

#endif
