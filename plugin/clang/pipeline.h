/* Where ttrace's passes stand among LLVM's. */
#ifndef TTRACE_CLANG_PIPELINE_H
#define TTRACE_CLANG_PIPELINE_H

namespace llvm
{
class PassBuilder;
}

namespace ttrace
{

/* Adds the passes for compilation(): one before optimisation, and one after. */
void addPasses(llvm::PassBuilder &builder);

} // namespace ttrace

#endif
