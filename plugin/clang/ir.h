/* Small pieces of IR surgery that know nothing of tracing. */
#ifndef TTRACE_CLANG_IR_H
#define TTRACE_CLANG_IR_H

#include "plugin/clang/compat.h"

#include <llvm/IR/DebugInfoMetadata.h>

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

/* The symbol that a call of this function will name in a library, as llvm.memcpy may become one of
 * memcpy. Empty if the module defines the function, or it never becomes a call. */
std::string librarySymbol(const Function &function);

/* Whether the location is in another function than its instruction. Code that is inlined into a
 * function with no locations of its own, as a compiler makes them, keeps its own as they were. */
bool isInlined(const DILocation *location, const Function &host);

/* A variable of this name that the linker need not find, in which case its address is null. */
Constant *optionalVariable(Module &module, StringRef name);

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

/* Whether its callers, or the code that it interrupts, count on it to change no register. */
bool keepsAllRegisters(const Function &function);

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

/* The instructions before which code runs when a call has returned, and when it has thrown. The
 * second is null if it cannot throw, and may replace the call. */
Instruction *afterReturnOf(CallBase &call);
Instruction *afterThrowOf(CallBase &call);

/* Makes every exception stop at the function's landing pads, also one that they do not catch. */
void stopAtLandingPads(Function &function);

/* The instructions before which code runs on every way out of the function, which gets a cleanup
 * if it needs one. A `musttail` call is such a way. */
std::vector<Instruction *> exitPoints(Function &function);

} // namespace ttrace

#endif
