/* Finds where tail calls may lead, for the rules of plugin/plan/linkage.h. */
#ifndef TTRACE_GCC_TAIL_CALLS_H
#define TTRACE_GCC_TAIL_CALLS_H

#include "plugin/gcc/host.h"

namespace ttrace
{

/* Whether a call of the function in hand is a tail call that has to stay a jump. */
bool keeps_jump(gcall *call);

/* Whether the function in hand has any such call. Its jumps are noted for its callers. */
bool has_kept_jump(function *fun);

} // namespace ttrace

#endif
