/* Registration (common/abi/abi.h): the translation unit's sites, and the constructor that enrolls
 * them.
 */
#ifndef TTRACE_CLANG_UNIT_H
#define TTRACE_CLANG_UNIT_H

#include "plugin/clang/functions.h"

namespace ttrace
{

/* Defines the symbols by which other object files learn what this one has: timed functions that
 * `lib:` rules take too, and malloc(). */
void defineMarkers(Module &module, const Functions &functions);

/* Whether the code so far refers to the module. */
bool callsHooks(Module &module);

/* Defines the module and the slots that the finished code refers to, and enrolls them. Sampled
 * sites have a unit of their own. `hasHooks` is what callsHooks() said before they were added. Code
 * that refers to neither, and matches none of the filter's literal names, gets nothing. */
void emitUnits(Module &module, const Functions &functions, bool hasHooks);

} // namespace ttrace

#endif
