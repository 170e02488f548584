/* Small pieces of IR surgery that know nothing of tracing. */
#ifndef TTRACE_CLANG_IR_H
#define TTRACE_CLANG_IR_H

#include "plugin/clang/compat.h"

#include <vector>

namespace ttrace
{

using Builder = IRBuilder<>;

inline Module &moduleOf(const Builder &builder)
{
    return *builder.GetInsertBlock()->getModule();
}

/* What a call names, through casts and aliases, or null if it is indirect. */
Function *calleeOf(const CallBase &call);

/* Makes the optimiser take a function, and the calls of it, as having side effects. */
void markImpure(Function &function);

/* The first instruction after the function's fixed stack slots, which it gathers at the top. */
Instruction *entryPoint(Function &function);

/* A new stack slot in the function that the builder is in. */
AllocaInst *addVariable(Builder &builder, Type *type);

/* Turns those of addVariable() into registers. */
void promoteVariables(Function &function, ArrayRef<AllocaInst *> variables);

/* The address `offset` bytes from `base`, as that of a `type`. */
Value *addressAt(Builder &builder, Value *base, uint64_t offset, Type *type);

FunctionType *typeOfCall(Type *result, ArrayRef<Value *> arguments);

/* Calls what a pointer points at, a C function that does not throw. */
CallInst *callPointer(Builder &builder, Value *pointer, Type *result, ArrayRef<Value *> arguments);

/* The same for a piece of assembly that has side effects. */
CallInst *callAssembly(Builder &builder, StringRef text, StringRef constraints, Type *result,
                       ArrayRef<Value *> arguments = {});

/* Emits `if (condition) body()`, and leaves the builder after it. Where `body` returns a value,
 * the result is that or else `otherwise`, which defaults to zero. */
enum class Odds { Even, Rare };
Value *emitIf(Builder &builder, Value *condition, function_ref<Value *()> body,
              Odds odds = Odds::Even, Value *otherwise = nullptr);

/* Makes a local function that no sanitizer instruments, and puts the builder before its return. */
Function *beginFunction(Builder &builder, Module &module, const Twine &name,
                        ArrayRef<Type *> parameters = {});

/* The module's function of this name, which keeps all general registers but a scratch one, so that
 * a call of it costs the code around nothing. `body` emits it when it is first asked for. */
Function *coldRoutine(Module &module, const Twine &name, function_ref<void(Builder &)> body);

/* Whether an exception from this call leaves its function without meeting a landing pad. */
bool unwindsToCaller(const CallBase &call);

/* Replaces such calls by ones that share a new cleanup, and returns the cleanup's `resume`. */
Instruction *addCleanup(Function &function, ArrayRef<CallInst *> calls);

/* Makes every exception stop at the function's landing pads, also one that they do not catch. */
void stopAtLandingPads(Function &function);

/* The instructions before which code runs on every way out of the function, which gets a cleanup
 * if it needs one. A `musttail` call is such a way. */
std::vector<Instruction *> exitPoints(Function &function);

} // namespace ttrace

#endif
