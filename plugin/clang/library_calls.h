/* The calls that `lib:` rules take. They are found after optimisation, which so folds and removes
 * them as it would without the plugin. The planner stores the word around a sampled one. */
#ifndef TTRACE_CLANG_LIBRARY_CALLS_H
#define TTRACE_CLANG_LIBRARY_CALLS_H

#include "plugin/clang/functions.h"

namespace ttrace
{

/* Gives each such call its site. One that is to be timed is no longer a tail call. */
void selectLibraryCalls(Module &module, Functions &functions);

/* It comes after the sampled stores: a call and its two hooks leave the word as any call does. */
void timeLibraryCalls(Module &module, const Functions &functions);

} // namespace ttrace

#endif
