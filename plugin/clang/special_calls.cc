#include "plugin/clang/special_calls.h"

#include "plugin/clang/abi.h"
#include "plugin/clang/compilation.h"

namespace ttrace
{

static const call_hooks *hooksFor(const Function &callee)
{
    if (callee.getIntrinsicID() == Intrinsic::eh_sjlj_longjmp)
        return calls_of_kind(TTRACE_CALL_JUMP);
    const call_hooks *hooks = calls_find(callee.getName().str().c_str());
    if (hooks && !callee.hasLocalLinkage()) /* a static is only a namesake */
        return hooks->call == TTRACE_CALL_TEAM || hooks->call == TTRACE_CALL_TASK ? nullptr : hooks;
    if (callee.hasFnAttribute(Attribute::ReturnsTwice) ||
        callee.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp)
        return calls_of_kind(TTRACE_CALL_SETJMP);
    if (!callee.isIntrinsic() && !callee.use_empty() &&
        selection_yields(compilation().choices, callee.getName().str().c_str()))
        return calls_of_kind(TTRACE_CALL_SWITCH);
    return nullptr;
}

static const call_hooks *hooksByNumber(const Function &callee, const CallBase &call)
{
    const auto *number = call.arg_size() ? dyn_cast<ConstantInt>(call.getArgOperand(0)) : nullptr;
    return number ? calls_find_by_number(callee.getName().str().c_str(), number->getLimitedValue())
                  : nullptr;
}

/* `callee` is the function, or a cast of it. */
static void findCalls(Value &callee, std::vector<CallBase *> &calls)
{
    for (Use &use : callee.uses()) {
        auto *call = dyn_cast<CallBase>(use.getUser());
        if (call && call->isCallee(&use) && !call->isMustTailCall() &&
            !isOffLimits(*call->getFunction()))
            calls.push_back(call);
        else if (isa<ConstantExpr>(use.getUser()))
            findCalls(*use.getUser(), calls);
    }
}

std::vector<CallBase *> hookableCallsOf(Function &callee)
{
    std::vector<CallBase *> calls;
    findCalls(callee, calls);
    return calls;
}

static void passFlags(Builder &builder, CallBase &call, const call_hooks &hooks, Value *position)
{
    unsigned number = hooks.flags_argument;
    Value *flags = number && number <= call.arg_size() ? call.getArgOperand(number - 1) : nullptr;
    Type *whole = builder.getInt64Ty();
    if (flags && flags->getType()->isIntegerTy(32))
        builder.CreateStore(builder.CreateOr(builder.CreateZExt(flags, whole), TTRACE_FLAGS_KNOWN),
                            addressAt(builder, position, 0, whole));
}

Value *hookCall(CallBase &call, const call_hooks &hooks)
{
    Builder builder(&call);
    Value *position = ConstantPointerNull::get(pointerTo(builder.getInt8Ty()));
    if (hooks.before && hooks.after) {
        position = addPosition(builder);
        passFlags(builder, call, hooks, position);
    } else if (hooks.call == TTRACE_CALL_JUMP &&
               call.getIntrinsicID() == Intrinsic::not_intrinsic && call.arg_size() > 0 &&
               call.getArgOperand(0)->getType()->isPointerTy()) {
        position = call.getArgOperand(0); /* glibc's jmp_buf */
    }
    if (hooks.before)
        callSpecialHook(builder, MODULE_FIELD(before), hooks.call, position);
    if (!hooks.after)
        return position;
    DebugLoc location = call.getDebugLoc();
    Instruction *returned = afterReturnOf(call);
    /* A scheduler may resume a fiber by throwing in it. */
    Instruction *thrown = hooks.call == TTRACE_CALL_SWITCH ? afterThrowOf(call) : nullptr;
    for (Instruction *next : {returned, thrown}) {
        if (!next)
            continue;
        builder.SetInsertPoint(next);
        builder.SetCurrentDebugLocation(location);
        callSpecialHook(builder, MODULE_FIELD(after), hooks.call, position);
    }
    return position;
}

void hookSpecialCalls(Module &module)
{
    for (Function &callee : module) {
        const call_hooks *hooks = hooksFor(callee);
        if (!hooks && !callee.isVarArg())
            continue;
        for (CallBase *call : hookableCallsOf(callee))
            if (const call_hooks *own = hooks ? hooks : hooksByNumber(callee, *call))
                hookCall(*call, *own);
    }
}

} // namespace ttrace
