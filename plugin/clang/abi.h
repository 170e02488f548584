/* The names of common/abi.h, as IR: the module and its hooks, the slots and the word.
 *
 * Code refers to the module and to each slot through a declaration, so the optimiser assumes
 * nothing about them. emitUnit() defines those that are still in use at the end.
 */
#ifndef TTRACE_CLANG_ABI_H
#define TTRACE_CLANG_ABI_H

#include "common/abi.h"
#include "plugin/clang/functions.h"
#include "plugin/clang/ir.h"

#include <cstddef>

#define MODULE_FIELD(name) offsetof(ttrace_module, name)

namespace ttrace
{

GlobalVariable *moduleVariable(Module &module);

/* A pointer among the module's fields. */
LoadInst *loadHook(Builder &builder, size_t field);

/* A *scope hook* is a call of begin, end, coroutine_enter or coroutine_leave. The mark outlasts
 * optimisation, and keeps the call from being merged with another. */
CallBase *markScopeHook(CallBase *call);
bool isScopeHook(const CallBase &call);

/* The load of `before` stays where it was put, and is known again after optimisation. */
LoadInst *loadBeforeHook(Builder &builder);
bool isBeforeHookLoad(const Instruction &instruction);

std::string slotName(const Site &site);
Value *loadSlotSite(Builder &builder, const Site &site);
Value *loadSlotCategory(Builder &builder, const Site &site);

/* The program's own word, or null if this code has not used it. */
GlobalVariable *programWord(Module &module);

/* The address of the thread's word, and that of the parked one. A fiber may go on in another
 * thread, so these hold only until the next call. */
Value *wordAddress(Builder &builder);
Value *parkedWordAddress(Builder &builder);

uint64_t parkedOffset(const Module &module);

/* Calls `module.adopt` if there is one, at the least cost to the registers around. */
void callAdopt(Builder &builder);

/* Keeps the sanitizers off an access of ours. */
template <typename Access>
Access *unsanitized(Access *access)
{
    access->setMetadata("nosanitize", MDNode::get(access->getContext(), {}));
    return access;
}

} // namespace ttrace

#endif
