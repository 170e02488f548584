/* Puts code around the body of a function that is not lowered yet. */
#ifndef TTRACE_GCC_WRAP_H
#define TTRACE_GCC_WRAP_H

#include "plugin/gcc/trees.h"

namespace ttrace
{

/* `token = enter; try { body } finally { leave }`, with the statements of common/abi/abi.h. */
void wrap_timed(function *fun, tree slot);

/* The same for the body of a coroutine. `slot` is NULL_TREE unless it is timed. */
void wrap_actor(function *fun, tree slot);

/* Puts a statement before all others. */
void prepend(function *fun, tree statement);

} // namespace ttrace

#endif
