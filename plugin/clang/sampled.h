/* Sampled code: describes each optimised function to the planner, and inserts what it asks for.
 *
 *     void lex(void) { work(); }    becomes    saved = word.site;
 *                                              word.site = KEY;
 *                                              work();
 *                                              word.site = saved;
 */
#ifndef TTRACE_CLANG_SAMPLED_H
#define TTRACE_CLANG_SAMPLED_H

#include "plugin/clang/functions.h"

namespace ttrace
{

void sampleFunctions(Module &module, const Functions &functions);

} // namespace ttrace

#endif
