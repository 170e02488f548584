#include "plugin/clang/timed.h"

#include "plugin/clang/abi.h"
#include "plugin/clang/compilation.h"

#include <llvm/IR/InstIterator.h>

namespace ttrace
{

/* On a coroutine that has scopes. Its parts inherit it. */
static const char coroutineAttribute[] = "ttrace-coroutine";
/* A call that stands in the ramp, from where the frame exists, and has it as its argument. */
static const char frameMarker[] = "ttrace.frame";

/* Such a function is compiled without the vector registers, and so does not save them, though its
 * callers count on that and a hook may use them. This routine saves them in its place. */
static Value *callKeepingVectors(Builder &builder, Value *hook, Type *result, Value *argument)
{
    Type *whole = builder.getInt64Ty();
    Module &module = moduleOf(builder);
    Function *routine = module.getFunction("ttrace.keep_registers");
    if (!routine) {
        Builder inner(module.getContext());
        routine = beginFunction(inner, module, "ttrace.keep_registers",
                                {hook->getType(), pointerTo(whole)});
        routine->setCallingConv(CallingConv::PreserveAll);
        putOffLimits(*routine);
        Value *passed = inner.CreateLoad(whole, routine->getArg(1));
        inner.CreateStore(callPointer(inner, routine->getArg(0), whole, passed),
                          routine->getArg(1));
    }
    Value *variable = addVariable(builder, whole);
    builder.CreateStore(builder.CreateZExt(argument, whole), variable);
    markScopeHook(builder.CreateCall(routine, {hook, variable}))
        ->setCallingConv(routine->getCallingConv());
    return result->isVoidTy() ? nullptr : builder.CreateLoad(whole, variable);
}

static Value *callScopeHook(Builder &builder, Value *hook, Type *result,
                            ArrayRef<Value *> arguments)
{
    const Function &host = *builder.GetInsertBlock()->getParent();
    if (keepsAllRegisters(host) && targetsX86(*host.getParent()) && arguments.size() == 1)
        return callKeepingVectors(builder, hook, result, arguments.front());
    return markScopeHook(callPointer(builder, hook, result, arguments));
}

/* Emits `id ? begin(id) : 0`, which is the token. */
static Value *openScope(Builder &builder, Value *id)
{
    return emitIf(builder, builder.CreateIsNotNull(id), [&] {
        return callScopeHook(builder, loadHook(builder, MODULE_FIELD(begin)), builder.getInt64Ty(),
                             id);
    });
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
    Value *token = openScope(builder, loadSlotSite(builder, site));
    for (Instruction *exit : exitPoints(function)) {
        builder.SetInsertPoint(exit);
        closeScope(builder, MODULE_FIELD(end), token);
    }
    markImpure(function);
}

void timeCall(CallBase &call, const Site &site)
{
    Function &host = *call.getFunction();
    DebugLoc location = call.getDebugLoc();
    Builder builder(&call);
    /* The callee may turn out to be timed where it is defined. */
    Value *marker = optionalVariable(
        *host.getParent(), selection_timed_marker(compilation().choices, site.symbol.c_str()));
    Value *token =
        openScope(builder, builder.CreateSelect(builder.CreateIsNull(marker),
                                                loadSlotSite(builder, site), builder.getInt32(0)));
    Instruction *returned = afterReturnOf(call);
    for (Instruction *next : {returned, afterThrowOf(call)}) {
        if (!next || isa<UnreachableInst>(next))
            continue;
        builder.SetInsertPoint(next);
        builder.SetCurrentDebugLocation(location);
        closeScope(builder, MODULE_FIELD(end), token);
    }
    markImpure(host);
}

/* ---- Before optimisation ---- */

/* One of ttrace.h's. In C++ its name is mangled. */
static bool isScopeHelper(const Function &function)
{
    return function.hasFnAttribute(Attribute::AlwaysInline) &&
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

static void enrollFirst(Function &function)
{
    if (keepsAllRegisters(function) || isOffLimits(function) || isScopeHelper(function))
        return;
    Builder builder(entryPoint(function));
    builder.SetCurrentDebugLocation({});
    enrollIfEarly(builder);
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
        if (Instruction *frame = coroutineFrame(function)) {
            markCoroutine(function, *frame);
            continue;
        }
        if (timed)
            timeCalls(function, *site);
        enrollFirst(function);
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
        enrollFirst(function);
    }
}

} // namespace ttrace
