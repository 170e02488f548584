/* The hooks of OpenMP's regions and tasks (common/abi/abi.h), for LLVM's OpenMP library.
 *
 * The library is given a wrapper, which calls the body between its hooks. A region's origin reaches
 * the wrapper as one more argument, and a task's at the end of the task's own memory.
 */
#ifndef TTRACE_CLANG_OPENMP_H
#define TTRACE_CLANG_OPENMP_H

#include "plugin/clang/compat.h"

namespace ttrace
{

/* Runs before optimisation. */
void hookOpenMP(Module &module);

} // namespace ttrace

#endif
