#include "plugin/clang/ir.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace ttrace
{

Function *calleeOf(const CallBase &call)
{
    return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

std::string librarySymbol(const Function &function)
{
    if (!function.isIntrinsic())
        return function.isDeclarationForLinker() ? function.getName().str() : "";
    auto [name, types] = function.getName().drop_front(strlen("llvm.")).split('.');
    if (Intrinsic::ID id = function.getIntrinsicID();
        id == Intrinsic::memcpy || id == Intrinsic::memmove || id == Intrinsic::memset)
        return name.str();
    const StringRef mathematics[] = {"sin",  "cos", "tan",  "pow",  "exp",
                                     "exp2", "log", "log2", "log10"};
    if (!is_contained(mathematics, name) || (types != "f64" && types != "f32"))
        return "";
    return name.str() + (types == "f32" ? "f" : "");
}

bool isInlined(const DILocation *location, const Function &host)
{
    return location && (location->getInlinedAt() ||
                        location->getScope()->getSubprogram() != host.getSubprogram());
}

Constant *optionalVariable(Module &module, StringRef name)
{
    if (GlobalValue *existing = module.getNamedValue(name))
        return existing;
    return new GlobalVariable(module, Type::getInt64Ty(module.getContext()), false,
                              GlobalValue::ExternalWeakLinkage, nullptr, name);
}

void markImpure(Function &function)
{
    forgetMemoryEffects(function);
    for (User *user : function.users())
        if (auto *call = dyn_cast<CallBase>(user))
            forgetMemoryEffects(*call);
}

Instruction *entryPoint(Function &function)
{
    Instruction *first = nullptr;
    for (Instruction &instruction : make_early_inc_range(function.getEntryBlock())) {
        auto *slot = dyn_cast<AllocaInst>(&instruction);
        bool fixed = slot && slot->isStaticAlloca();
        if (fixed && first)
            slot->moveBefore(*first->getParent(), first->getIterator());
        else if (!fixed && !first)
            first = &instruction;
    }
    return first;
}

AllocaInst *addVariable(Builder &builder, Type *type)
{
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    return Builder(&entry, entry.begin()).CreateAlloca(type);
}

void promoteVariables(Function &function, ArrayRef<AllocaInst *> variables)
{
    DominatorTree dominators(function);
    PromoteMemToReg(variables, dominators);
}

Value *addressAt(Builder &builder, Value *base, uint64_t offset, Type *type)
{
    unsigned space = base->getType()->getPointerAddressSpace();
    Value *bytes = builder.CreatePointerCast(base, pointerTo(builder.getInt8Ty(), space));
    return builder.CreatePointerCast(builder.CreateConstGEP1_64(builder.getInt8Ty(), bytes, offset),
                                     pointerTo(type, space));
}

FunctionType *typeOfCall(Type *result, ArrayRef<Value *> arguments)
{
    SmallVector<Type *> parameters;
    for (Value *argument : arguments)
        parameters.push_back(argument->getType());
    return FunctionType::get(result, parameters, false);
}

bool keepsAllRegisters(const Function &function)
{
    CallingConv::ID convention = function.getCallingConv();
    return function.hasFnAttribute("no_caller_saved_registers") ||
           convention == CallingConv::X86_INTR || convention == CallingConv::PreserveMost ||
           convention == CallingConv::PreserveAll;
}

CallInst *callPointer(Builder &builder, Value *pointer, Type *result, ArrayRef<Value *> arguments)
{
    FunctionType *type = typeOfCall(result, arguments);
    CallInst *call =
        builder.CreateCall(type, builder.CreatePointerCast(pointer, pointerTo(type)), arguments);
    call->setDoesNotThrow();
    /* A jump would come after such a function has put back the registers that it has to keep. */
    if (keepsAllRegisters(*call->getFunction()))
        call->setTailCallKind(CallInst::TCK_NoTail);
    return call;
}

CallInst *callAssembly(Builder &builder, StringRef text, StringRef constraints, Type *result,
                       ArrayRef<Value *> arguments)
{
    Value *code = InlineAsm::get(typeOfCall(result, arguments), text, constraints, true);
    return callPointer(builder, code, result, arguments);
}

Value *emitIf(Builder &builder, Value *condition, function_ref<Value *()> body, Odds odds,
              Value *otherwise)
{
    DebugLoc location = builder.getCurrentDebugLocation();
    auto moveTo = [&](Instruction *instruction) {
        builder.SetInsertPoint(instruction);
        builder.SetCurrentDebugLocation(location);
    };
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *head = builder.GetInsertBlock();
    MDNode *weights = odds == Odds::Rare
                          ? MDBuilder(builder.getContext()).createBranchWeights(1, 1U << 20)
                          : nullptr;
    Instruction *last = SplitBlockAndInsertIfThen(condition, positionOf(next), false, weights);
    head->getTerminator()->setDebugLoc(location);
    last->setDebugLoc(location);
    moveTo(last);
    Value *value = body();
    moveTo(next);
    if (!value || value->getType()->isVoidTy())
        return nullptr;
    PHINode *result = builder.CreatePHI(value->getType(), 2);
    result->addIncoming(value, last->getParent());
    result->addIncoming(otherwise ? otherwise : Constant::getNullValue(value->getType()), head);
    return result;
}

Function *beginFunction(Builder &builder, Module &module, const Twine &name,
                        ArrayRef<Type *> parameters)
{
    Function *function =
        Function::createWithDefaultAttr(FunctionType::get(builder.getVoidTy(), parameters, false),
                                        GlobalValue::InternalLinkage, 0, name, &module);
    for (auto kind : {Attribute::NoUnwind, Attribute::NoInline, Attribute::OptimizeForSize,
                      Attribute::DisableSanitizerInstrumentation, Attribute::NoSanitizeCoverage})
        function->addFnAttr(kind);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
    builder.SetInsertPoint(builder.CreateRetVoid());
    return function;
}

Function *coldRoutine(Module &module, const Twine &name, function_ref<void(Builder &)> body)
{
    if (Function *existing = module.getFunction(name.str()))
        return existing;
    Builder builder(module.getContext());
    Function *routine = beginFunction(builder, module, name);
    routine->setCallingConv(CallingConv::PreserveMost);
    body(builder);
    return routine;
}

bool unwindsToCaller(const CallBase &call)
{
    return isa<CallInst>(call) && !call.doesNotThrow() && !call.isInlineAsm() &&
           !call.isMustTailCall() && !call.getFunction()->doesNotThrow();
}

/* That of the other functions, since a different one would block inlining. Failing that C's, which
 * runs cleanups for every language and needs no C++ library. */
static Constant *personalityFor(Module &module)
{
    if (Function *cxx = module.getFunction("__gxx_personality_v0"))
        return cxx;
    auto *type = FunctionType::get(Type::getInt32Ty(module.getContext()), true);
    return cast<Constant>(module.getOrInsertFunction("__gcc_personality_v0", type).getCallee());
}

Instruction *addCleanup(Function &function, ArrayRef<CallInst *> calls)
{
    Builder builder(BasicBlock::Create(function.getContext(), "", &function));
    PointerType *pointer = pointerTo(builder.getInt8Ty());
    if (!function.hasPersonalityFn()) {
        Constant *personality = personalityFor(*function.getParent());
        function.setPersonalityFn(ConstantExpr::getPointerCast(personality, pointer));
    }
    LandingPadInst *pad =
        builder.CreateLandingPad(StructType::get(pointer, builder.getInt32Ty()), 0);
    pad->setCleanup(true);
    Instruction *resume = builder.CreateResume(pad);
    /* Backwards, so that no instruction moves to a new block more than once. */
    for (CallInst *call : reverse(calls))
        changeToInvokeAndSplitBasicBlock(call, pad->getParent());
    return resume;
}

Instruction *afterReturnOf(CallBase &call)
{
    auto *invoke = dyn_cast<InvokeInst>(&call);
    if (!invoke)
        return call.getNextNode();
    return SplitBlockPredecessors(invoke->getNormalDest(), invoke->getParent(), "")
        ->getTerminator();
}

Instruction *afterThrowOf(CallBase &call)
{
    auto *invoke = dyn_cast<InvokeInst>(&call);
    if (!invoke)
        return unwindsToCaller(call) ? addCleanup(*call.getFunction(), cast<CallInst>(&call))
                                     : nullptr;
    invoke->getLandingPadInst()->setCleanup(true);
    return SplitBlockPredecessors(invoke->getUnwindDest(), invoke->getParent(), "")
        ->getTerminator();
}

void stopAtLandingPads(Function &function)
{
    for (BasicBlock &block : function)
        if (LandingPadInst *pad = block.getLandingPadInst())
            pad->setCleanup(true);
}

std::vector<Instruction *> exitPoints(Function &function)
{
    std::vector<Instruction *> points;
    std::vector<CallInst *> throwing;
    for (Instruction &instruction : instructions(function)) {
        auto *call = dyn_cast<CallInst>(&instruction);
        if (call && unwindsToCaller(*call)) {
            throwing.push_back(call);
        } else if (isa<ReturnInst, ResumeInst>(instruction)) {
            CallInst *jump = instruction.getParent()->getTerminatingMustTailCall();
            points.push_back(jump ? jump : &instruction);
        }
    }
    stopAtLandingPads(function);
    if (!throwing.empty())
        points.push_back(addCleanup(function, throwing));
    return points;
}

} // namespace ttrace
