/* The hooks around calls that switch stacks or change the process (common/abi/abi.h). */
#ifndef TTRACE_GCC_SPECIAL_CALLS_H
#define TTRACE_GCC_SPECIAL_CALLS_H

#include "plugin/gcc/host.h"

namespace ttrace
{

/* Inserts them throughout a function that is not lowered yet. */
void hook_special_calls(function *fun);

} // namespace ttrace

#endif
