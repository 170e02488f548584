/* Timed scopes: functions, those of ttrace.h's macros, and coroutines.
 *
 *     body        becomes        token = slot.site ? module.begin(slot.site) : 0;
 *                                try { body } finally { if (token) module.end(token); }
 */
#ifndef TTRACE_CLANG_TIMED_H
#define TTRACE_CLANG_TIMED_H

#include "plugin/clang/functions.h"

namespace ttrace
{

/* Runs before optimisation, so that the counts are the source's. It only marks coroutines. */
void timeFunctions(Module &module, const Functions &functions);

/* Runs once the marked coroutines have been split into their ramps and parts. */
void timeCoroutines(Module &module, const Functions &functions);

/* Puts a scope around one call, which it may replace by another. */
void timeCall(CallBase &call, const Site &site);

} // namespace ttrace

#endif
