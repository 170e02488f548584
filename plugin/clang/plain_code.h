/* The `Code` of plugin/enrollment.h, as IR where a builder stands. */
#ifndef TTRACE_CLANG_PLAIN_CODE_H
#define TTRACE_CLANG_PLAIN_CODE_H

#include "plugin/clang/ir.h"
#include "plugin/enrollment.h"

namespace ttrace
{

/* A local constant with these bytes and a NUL, as a plain pointer. */
Constant *defineText(Module &module, StringRef bytes);

class PlainCode
{
public:
    using Value = llvm::Value *;

    explicit PlainCode(Builder &builder) : builder(builder) {}

    Value number(uint64_t value);
    Value text(const char *text) { return defineText(moduleOf(builder), text); }
    Value symbol(const char *name, Reference reference);
    Value module();
    Value thread_pointer();
    size_t parked_offset() const;
    Value load(Value base, size_t offset, size_t size);
    void store(Value base, size_t offset, size_t size, Value value);
    Value call(Value callee, ArrayRef<Value> arguments);
    Value choose(Value left, Value right, function_ref<Value()> ifEqual,
                 function_ref<Value()> otherwise);

private:
    FunctionType *anyFunction() const { return FunctionType::get(pointer, pointer, true); }

    Builder &builder;
    PointerType *pointer = pointerTo(builder.getInt8Ty());
};

} // namespace ttrace

#endif
