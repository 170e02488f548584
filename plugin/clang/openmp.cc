#include "plugin/clang/openmp.h"

#include "plugin/clang/abi.h"
#include "plugin/clang/special_calls.h"

namespace ttrace
{

/* The wrapper takes the body's parameters, and then `more`. `findOrigin` is given it. */
static Function *wrapBody(Function &body, ttrace_call kind, ArrayRef<Type *> more,
                          function_ref<Value *(Builder &, Function &)> findOrigin)
{
    SmallVector<Type *> parameters(body.getFunctionType()->param_begin(),
                                   body.getFunctionType()->param_end());
    append_range(parameters, more);
    Builder builder(body.getContext());
    Function *wrapper =
        beginFunction(builder, *body.getParent(), body.getName() + ".ttrace", parameters);
    putOffLimits(*wrapper);
    SmallVector<Value *> arguments;
    for (unsigned i = 0; i < body.arg_size(); i++)
        arguments.push_back(wrapper->getArg(i));

    Value *position = addPosition(builder);
    copyPosition(builder, position, findOrigin(builder, *wrapper));
    callSpecialHook(builder, MODULE_FIELD(before), kind, position);
    /* Inlined here, it would get no stores. */
    body.removeFnAttr(Attribute::AlwaysInline);
    builder.CreateCall(&body, arguments)->addFnAttr(Attribute::NoInline);
    callSpecialHook(builder, MODULE_FIELD(after), kind, position);
    return wrapper;
}

static Function *functionIn(const CallBase &call, unsigned argument)
{
    return dyn_cast<Function>(call.getArgOperand(argument)->stripPointerCasts());
}

static Value *asArgument(Function *function, const CallBase &call, unsigned argument)
{
    return ConstantExpr::getPointerCast(function, call.getArgOperand(argument)->getType());
}

/* __kmpc_fork_call(location, count, body, ...) calls body(thread, bound, ...). */
static void hookRegion(CallBase &fork)
{
    enum { Count = 1, Body = 2 };
    Function *body =
        isa<CallInst>(fork) && fork.arg_size() > Body ? functionIn(fork, Body) : nullptr;
    if (!body || body->arg_size() + 1 != fork.arg_size())
        return;
    Value *position = hookCall(fork, *calls_of_kind(TTRACE_CALL_TEAM));
    Function *wrapper =
        wrapBody(*body, TTRACE_CALL_REGION_BODY, position->getType(),
                 [&](Builder &, Function &own) { return own.getArg(body->arg_size()); });
    Builder builder(&fork);
    SmallVector<Value *> arguments(fork.args());
    arguments[Count] = builder.CreateAdd(arguments[Count], builder.getInt32(1));
    arguments[Body] = asArgument(wrapper, fork, Body);
    arguments.push_back(position);
    builder.CreateCall(fork.getFunctionType(), fork.getCalledOperand(), arguments);
    fork.eraseFromParent();
}

static bool isKind(const Function *callee, ttrace_call kind)
{
    const call_hooks *hooks = callee ? calls_find(callee->getName().str().c_str()) : nullptr;
    return hooks && hooks->call == kind && callee->getName().contains("__kmpc_");
}

/* __kmpc_omp_task_alloc(location, thread, flags, size, shared size, body) returns the task, which
 * another call submits. The library calls body(thread, task). */
static void hookTask(CallBase &allocation)
{
    enum { Size = 3, Body = 5 };
    if (!isa<CallInst>(allocation) || allocation.arg_size() <= Body)
        return;
    const auto *size = dyn_cast<ConstantInt>(allocation.getArgOperand(Size));
    Function *body = functionIn(allocation, Body);
    if (!size || !body || body->arg_size() != 2)
        return;
    uint64_t offset = alignTo(size->getZExtValue(), alignof(ttrace_position));
    auto originIn = [&](Builder &builder, Value *task) {
        return addressAt(builder, task, offset, builder.getInt8Ty());
    };
    Function *wrapper =
        wrapBody(*body, TTRACE_CALL_TASK_BODY, {},
                 [&](Builder &inner, Function &own) { return originIn(inner, own.getArg(1)); });
    allocation.setArgOperand(Size,
                             ConstantInt::get(size->getType(), offset + sizeof(ttrace_position)));
    allocation.setArgOperand(Body, asArgument(wrapper, allocation, Body));

    SmallVector<CallBase *> submissions;
    for (User *user : allocation.users())
        if (auto *call = dyn_cast<CallBase>(user);
            call && isKind(calleeOf(*call), TTRACE_CALL_TASK))
            submissions.push_back(call);
    Builder builder(allocation.getNextNode());
    copyPosition(builder, originIn(builder, &allocation), addPosition(builder));
    for (CallBase *submission : submissions) {
        Value *position = hookCall(*submission, *calls_of_kind(TTRACE_CALL_TASK));
        builder.SetInsertPoint(submission);
        copyPosition(builder, originIn(builder, &allocation), position);
    }
}

void hookOpenMP(Module &module)
{
    for (Function &callee : module)
        if (isKind(&callee, TTRACE_CALL_TEAM))
            for (CallBase *call : hookableCallsOf(callee))
                hookRegion(*call);
    if (Function *allocator = module.getFunction("__kmpc_omp_task_alloc"))
        for (CallBase *call : hookableCallsOf(*allocator))
            hookTask(*call);
}

} // namespace ttrace
