/* The names of common/abi/abi.h, as IR: the module, its hooks and the slots.
 *
 * Code refers to the module and to each slot through a declaration, so the optimiser assumes
 * nothing about them. emitUnits() defines those that are still in use at the end.
 */
#ifndef TTRACE_CLANG_ABI_H
#define TTRACE_CLANG_ABI_H

#include "common/abi/abi.h"
#include "plugin/clang/functions.h"
#include "plugin/clang/ir.h"

#include <cstddef>

#define MODULE_FIELD(name) offsetof(ttrace_module, name)

namespace ttrace
{

/* The variable of this name, which is declared as hidden bytes if there is none. */
GlobalVariable *declareHidden(Module &module, StringRef name, size_t size, Align alignment);

LoadInst *loadAt(Builder &builder, Value *base, size_t offset, Type *type);

GlobalVariable *moduleVariable(Module &module);

/* A pointer among the module's fields. */
LoadInst *loadHook(Builder &builder, size_t field);

/* A *scope hook* is a call of begin, end, coroutine_enter or coroutine_leave. The mark outlasts
 * optimisation, and keeps the call from being merged with another. */
CallBase *markScopeHook(CallBase *call);
bool isScopeHook(const CallBase &call);

/* The load of `before` stays where it was put, and is known again after optimisation. */
bool isBeforeHookLoad(const Instruction &instruction);

/* Emits `if (hook) hook(call, position)`, for the field `before` or `after`. */
void callSpecialHook(Builder &builder, size_t field, ttrace_call call, Value *position);

/* A new `struct ttrace_position` of the builder's function, set to zeros where the builder is. */
Value *addPosition(Builder &builder);
void copyPosition(Builder &builder, Value *to, Value *from);

/* Emits a call of the unit's constructor if that has not run yet, as when a library's initialiser
 * calls into the program. emitUnit() defines the flag and the function. */
constexpr char enrolledFlag[] = "ttrace.enrolled";
constexpr char earlyConstructor[] = "ttrace.early";
void enrollIfEarly(Builder &builder);

::site tableEntry(const Site &site);

/* The constant that a sampled site stores in the word. It declares the site's slot, by which
 * emitUnits() knows that the site is in use. */
Value *keyOf(Builder &builder, const Site &site);

std::string slotName(const Site &site);
Value *loadSlotSite(Builder &builder, const Site &site);
Value *loadSlotCategory(Builder &builder, const Site &site);

/* Keeps the sanitizers off an access of ours. */
template <typename Access>
Access *unsanitized(Access *access)
{
    access->setMetadata("nosanitize", MDNode::get(access->getContext(), {}));
    return access;
}

} // namespace ttrace

#endif
