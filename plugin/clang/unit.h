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

/* Defines the module and the slots that the finished code refers to, and enrolls them. Code that
 * refers to neither, and matches none of the filter's literal names, gets nothing. */
void emitUnit(Module &module, const Functions &functions);

} // namespace ttrace

#endif
