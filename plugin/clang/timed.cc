#include "plugin/clang/timed.h"

#include "plugin/clang/abi.h"
#include "plugin/clang/pipeline.h"

#include <llvm/IR/InstIterator.h>

namespace ttrace
{

/* On a coroutine that has scopes. Its parts inherit it. */
static const char coroutineAttribute[] = "ttrace-coroutine";
/* A call that stands in the ramp, from where the frame exists, and has it as its argument. */
static const char frameMarker[] = "ttrace.frame";

static Value *callScopeHook(Builder &builder, Value *hook, Type *result,
                            ArrayRef<Value *> arguments)
{
    return markScopeHook(callPointer(builder, hook, result, arguments));
}

/* Emits `if (token) hook(token, ...)`; the token is the first argument. */
static void closeScope(Builder &builder, size_t field, ArrayRef<Value *> arguments)
{
    emitIf(builder, builder.CreateIsNotNull(arguments.front()), [&] {
        return callScopeHook(builder, loadHook(builder, field), builder.getVoidTy(), arguments);
    });
}

static void timeCalls(Function &function, const Site &site)
{
    Builder builder(entryPoint(function));
    builder.SetCurrentDebugLocation({}); /* so that a debugger's breakpoint comes after it */
    Value *id = loadSlotSite(builder, site);
    Value *token = emitIf(builder, builder.CreateIsNotNull(id), [&] {
        return callScopeHook(builder, loadHook(builder, MODULE_FIELD(begin)), builder.getInt64Ty(),
                             id);
    });
    for (Instruction *exit : exitPoints(function)) {
        builder.SetInsertPoint(exit);
        closeScope(builder, MODULE_FIELD(end), token);
    }
    markImpure(function);
}

/* ---- Before optimisation ---- */

/* One of ttrace.h's. In C++ its name is mangled. */
static bool isScopeHelper(const Function &function)
{
    return function.hasLocalLinkage() && function.hasFnAttribute(Attribute::AlwaysInline) &&
           function.getName().contains(TTRACE_SCOPE_PREFIX);
}

static void markScopeHooks(Function &helper)
{
    helper.setDoesNotThrow();
    for (Instruction &instruction : instructions(helper))
        if (auto *call = dyn_cast<CallBase>(&instruction); call && call->isIndirectCall())
            markScopeHook(call);
}

/* Returns the functions that use ttrace.h's scopes. */
static SmallPtrSet<const Function *, 8> findScopes(Module &module)
{
    SmallPtrSet<const Function *, 8> hosts;
    for (Function &helper : make_filter_range(module, isScopeHelper)) {
        markScopeHooks(helper);
        for (User *user : helper.users())
            if (auto *call = dyn_cast<CallBase>(user))
                hosts.insert(call->getFunction());
    }
    return hosts;
}

/* Null unless the function is a coroutine. */
static Instruction *coroutineFrame(Function &function)
{
    for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&instruction))
            if (call->getIntrinsicID() == Intrinsic::coro_begin)
                return call;
    return nullptr;
}

static void markCoroutine(Function &function, Instruction &frame)
{
    /* Neither the ramp nor a part may be inlined before it has its hooks. */
    function.removeFnAttr(Attribute::AlwaysInline);
    function.addFnAttr(Attribute::NoInline);
    function.addFnAttr(coroutineAttribute);
    Builder builder(frame.getNextNode());
    FunctionCallee marker = function.getParent()->getOrInsertFunction(
        frameMarker, builder.getVoidTy(), frame.getType());
    builder.CreateCall(marker, &frame)->setDoesNotThrow();
}

/* Sampled code takes the word that a scope hook left for that of the whole function. The scopes of
 * a function that has to be inlined end up in its callers. */
static void keepOutOfSampledCode(Function &function, SmallPtrSetImpl<const Function *> &kept)
{
    if (!selection_has_categories(compilation().choices) || !kept.insert(&function).second)
        return;
    if (!function.hasFnAttribute(Attribute::AlwaysInline) &&
        !function.hasAvailableExternallyLinkage()) {
        function.addFnAttr(Attribute::NoInline);
        return;
    }
    for (User *user : function.users())
        if (auto *call = dyn_cast<CallBase>(user))
            keepOutOfSampledCode(*call->getFunction(), kept);
}

/* Calls of a `const` or `pure` function would be merged before they are counted. */
static void keepCallsOfForeign(Function &declaration)
{
    if (!declaration.isIntrinsic() && declaration.onlyReadsMemory() &&
        describeForeign(declaration).kind == SELECTION_TIMED)
        markImpure(declaration);
}

void timeFunctions(Module &module, const Functions &functions)
{
    auto scopeHosts = findScopes(module);
    SmallPtrSet<const Function *, 8> kept;
    for (Function &function : module) {
        if (function.isDeclaration())
            keepCallsOfForeign(function);
        const Site *site = functions.siteOf(function);
        bool timed = site && site->timed();
        if (!timed && !scopeHosts.contains(&function))
            continue;
        keepOutOfSampledCode(function, kept);
        if (Instruction *frame = coroutineFrame(function))
            markCoroutine(function, *frame);
        else if (timed)
            timeCalls(function, *site);
    }
}

/* ---- After coroutines are split ---- */

/* Puts the coroutine's scopes back before `start`, and away again at every exit after it. */
static void resumeScopes(Function &function, Instruction *start, Value *frame, const Site *site)
{
    Builder builder(entryPoint(function));
    AllocaInst *token = addVariable(builder, builder.getInt64Ty());
    AllocaInst *address = addVariable(builder, pointerTo(builder.getInt8Ty()));
    for (AllocaInst *variable : {token, address})
        builder.CreateStore(Constant::getNullValue(variable->getAllocatedType()), variable);
    builder.SetInsertPoint(start);
    frame = builder.CreatePointerCast(frame, address->getAllocatedType());
    builder.CreateStore(frame, address);
    Value *enter = loadHook(builder, MODULE_FIELD(coroutine_enter));
    emitIf(builder, builder.CreateIsNotNull(enter), [&] {
        Value *id = site ? loadSlotSite(builder, *site) : builder.getInt32(0);
        return builder.CreateStore(callScopeHook(builder, enter, builder.getInt64Ty(), {id, frame}),
                                   token);
    });
    for (Instruction *exit : exitPoints(function)) {
        builder.SetInsertPoint(exit);
        closeScope(builder, MODULE_FIELD(coroutine_leave),
                   {builder.CreateLoad(token->getAllocatedType(), token),
                    builder.CreateLoad(address->getAllocatedType(), address)});
    }
    promoteVariables(function, {token, address});
    markImpure(function);
}

static std::vector<CallInst *> frameMarkers(Function &function)
{
    std::vector<CallInst *> markers;
    for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&instruction))
            if (call->getCalledOperand()->getName() == frameMarker)
                markers.push_back(call);
    return markers;
}

void timeCoroutines(Module &module, const Functions &functions)
{
    for (Function &function : module) {
        if (function.isDeclaration() || !function.hasFnAttribute(coroutineAttribute))
            continue;
        const Site *site = functions.siteOf(function);
        if (site && !site->timed())
            site = nullptr;
        std::vector<CallInst *> markers = frameMarkers(function);
        if (markers.empty()) {
            resumeScopes(function, entryPoint(function), function.getArg(0), site);
            continue;
        }
        /* The optimiser may have copied the marker, but only one copy runs. */
        for (CallInst *marker : markers) {
            resumeScopes(function, marker, marker->getArgOperand(0), nullptr);
            marker->eraseFromParent();
        }
        if (site)
            timeCalls(function, *site);
    }
}

} // namespace ttrace
