#include "plugin/clang/special_calls.h"

#include "plugin/calls.h"
#include "plugin/clang/abi.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ttrace
{

static const call_hooks *hooksFor(const Function &callee)
{
    if (callee.getIntrinsicID() == Intrinsic::eh_sjlj_longjmp)
        return calls_of_kind(TTRACE_CALL_JUMP);
    const call_hooks *hooks = calls_find(callee.getName().str().c_str());
    if (hooks && !callee.hasLocalLinkage()) /* a static is only a namesake */
        return hooks;
    if (callee.hasFnAttribute(Attribute::ReturnsTwice) ||
        callee.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp)
        return calls_of_kind(TTRACE_CALL_SETJMP);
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

static Instruction *afterReturnOf(CallBase &call)
{
    auto *invoke = dyn_cast<InvokeInst>(&call);
    if (!invoke)
        return call.getNextNode();
    return SplitBlockPredecessors(invoke->getNormalDest(), invoke->getParent(), "")
        ->getTerminator();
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

static void hookCall(CallBase &call, const call_hooks &hooks)
{
    Builder builder(&call);
    PointerType *pointer = pointerTo(builder.getInt8Ty());
    Value *position = ConstantPointerNull::get(pointer);
    if (hooks.before && hooks.after) {
        auto *type =
            ArrayType::get(builder.getInt64Ty(), sizeof(ttrace_position) / sizeof(uint64_t));
        position = addVariable(builder, type);
        builder.CreateStore(Constant::getNullValue(type), position);
        passFlags(builder, call, hooks, position);
    } else if (hooks.call == TTRACE_CALL_JUMP &&
               call.getIntrinsicID() == Intrinsic::not_intrinsic && call.arg_size() > 0 &&
               call.getArgOperand(0)->getType()->isPointerTy()) {
        position = call.getArgOperand(0); /* glibc's jmp_buf */
    }
    auto callIfSet = [&](Value *hook) {
        emitIf(builder, builder.CreateIsNotNull(hook), [&] {
            return callPointer(
                builder, hook, builder.getVoidTy(),
                {builder.getInt32(hooks.call), builder.CreatePointerCast(position, pointer)});
        });
    };
    if (hooks.before)
        callIfSet(loadBeforeHook(builder));
    if (hooks.after) {
        builder.SetInsertPoint(afterReturnOf(call));
        builder.SetCurrentDebugLocation(call.getDebugLoc());
        callIfSet(loadHook(builder, MODULE_FIELD(after)));
    }
}

void hookSpecialCalls(Module &module)
{
    for (Function &callee : module) {
        const call_hooks *hooks = hooksFor(callee);
        if (!hooks && !callee.isVarArg())
            continue;
        std::vector<CallBase *> calls;
        findCalls(callee, calls);
        for (CallBase *call : calls)
            if (const call_hooks *own = hooks ? hooks : hooksByNumber(callee, *call))
                hookCall(*call, *own);
    }
}

} // namespace ttrace
