/* Absorbs the differences between the versions of LLVM's IR library. */
#ifndef TTRACE_CLANG_COMPAT_H
#define TTRACE_CLANG_COMPAT_H

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace ttrace
{

using namespace llvm;

/* LLVM 14's pointers have types. The casts that they need come to nothing on later versions. */
inline PointerType *pointerTo(Type *pointee, unsigned addressSpace = 0)
{
#if LLVM_VERSION_MAJOR >= 17
    return PointerType::get(pointee->getContext(), addressSpace);
#else
    return PointerType::get(pointee, addressSpace);
#endif
}

inline bool targetsX86(const Module &module)
{
#if LLVM_VERSION_MAJOR >= 21
    return module.getTargetTriple().isX86();
#else
    return StringRef(module.getTargetTriple()).substr(0, 7) != "aarch64" &&
           StringRef(module.getTargetTriple()).substr(0, 5) != "arm64";
#endif
}

/* Where the builder is about to insert, in the form that LLVM's utilities take. */
inline auto positionOf(Instruction *instruction)
{
#if LLVM_VERSION_MAJOR >= 19
    return instruction->getIterator();
#else
    return instruction;
#endif
}

/* Drops what a function or a call claims about the memory that it touches. */
template <typename FunctionOrCall>
void forgetMemoryEffects(FunctionOrCall &code)
{
#if LLVM_VERSION_MAJOR >= 16
    code.removeFnAttr(Attribute::Memory);
#else
    for (auto kind :
         {Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly, Attribute::ArgMemOnly,
          Attribute::InaccessibleMemOnly, Attribute::InaccessibleMemOrArgMemOnly})
        code.removeFnAttr(kind);
#endif
    code.removeFnAttr(Attribute::Speculatable);
}

} // namespace ttrace

#endif
