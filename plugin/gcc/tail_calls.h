/* Which tail calls have to stay jumps.
 *
 * A jump hides the function that made it, so sampled code would rather call. But a chain of tail
 * calls that never ends fits on the stack only as jumps. Such a chain goes round a cycle of this
 * file, through other traced files, or through a table of like functions.
 */
#ifndef TTRACE_GCC_TAIL_CALLS_H
#define TTRACE_GCC_TAIL_CALLS_H

#include "plugin/gcc/host.h"

namespace ttrace
{

/* The definition that this compilation will emit for a callee, or null. */
cgraph_node *definition_of(tree callee);

/* Whether a call of the function in hand is a tail call that may be part of such a chain. */
bool keeps_jump(gcall *call);

/* Whether the function in hand has any such call. The answer is kept for its callers. */
bool has_kept_jump(function *fun);

} // namespace ttrace

#endif
