#include "plugin/clang/plain_code.h"

#include "plugin/clang/word.h"

namespace ttrace
{

Constant *defineText(Module &module, StringRef bytes)
{
    Constant *array = ConstantDataArray::getString(module.getContext(), bytes);
    auto *variable = new GlobalVariable(module, array->getType(), true, GlobalValue::PrivateLinkage,
                                        array, "ttrace.text");
    variable->setAlignment(Align(1));
    variable->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    return ConstantExpr::getPointerCast(variable,
                                        pointerTo(array->getType()->getArrayElementType()));
}

Value *PlainCode::number(uint64_t value)
{
    return builder.CreateIntToPtr(builder.getInt64(value), pointer);
}

/* A static of the program's that has the name makes way. A reference of its own stays as strong. */
Value *PlainCode::symbol(const char *name, Reference reference)
{
    Module &module = moduleOf(builder);
    if (GlobalValue *known = module.getNamedValue(name); known && known->hasLocalLinkage())
        known->setName(Twine(name) + ".static");
    if (!module.getNamedValue(name)) {
        if (reference == Reference::Function || reference == Reference::OptionalFunction)
            Function::Create(anyFunction(),
                             reference == Reference::Function ? GlobalValue::ExternalLinkage
                                                              : GlobalValue::ExternalWeakLinkage,
                             name, module);
        else
            optionalVariable(module, name);
        if (reference == Reference::Marker)
            module.getNamedValue(name)->setVisibility(GlobalValue::HiddenVisibility);
    }
    return builder.CreatePointerCast(module.getNamedValue(name), pointer);
}

Value *PlainCode::module()
{
    return moduleVariable(moduleOf(builder));
}

Value *PlainCode::thread_pointer()
{
    return threadPointer(builder);
}

size_t PlainCode::parked_offset() const
{
    return parkedOffset(moduleOf(builder));
}

Value *PlainCode::load(Value base, size_t offset, size_t size)
{
    Type *type = builder.getIntNTy(size * CHAR_BIT);
    return builder.CreateIntToPtr(
        builder.CreateLoad(type, addressAt(builder, base, offset, type), true), pointer);
}

void PlainCode::store(Value base, size_t offset, size_t size, Value value)
{
    Type *type = builder.getIntNTy(size * CHAR_BIT);
    builder.CreateStore(builder.CreatePtrToInt(value, type), addressAt(builder, base, offset, type),
                        true);
}

Value *PlainCode::call(Value callee, ArrayRef<Value> arguments)
{
    callee = callAssembly(builder, "", "=r,0", pointer, builder.CreatePointerCast(callee, pointer));
    CallInst *call = builder.CreateCall(
        anyFunction(), builder.CreatePointerCast(callee, pointerTo(anyFunction())), arguments);
    call->setDoesNotThrow();
    return call;
}

Value *PlainCode::choose(Value left, Value right, function_ref<Value()> ifEqual,
                         function_ref<Value()> otherwise)
{
    Value equal = builder.CreateICmpEQ(left, right);
    Value first = emitIf(builder, equal, ifEqual);
    return emitIf(builder, builder.CreateNot(equal), otherwise, Odds::Even, first);
}

} // namespace ttrace
