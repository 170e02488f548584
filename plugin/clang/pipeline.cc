#include "plugin/clang/pipeline.h"

#include "plugin/clang/compilation.h"
#include "plugin/clang/library_calls.h"
#include "plugin/clang/openmp.h"
#include "plugin/clang/sampled.h"
#include "plugin/clang/special_calls.h"
#include "plugin/clang/timed.h"
#include "plugin/clang/unit.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Coroutines/CoroSplit.h>

namespace ttrace
{
namespace
{

/* For the tests. Not every version of Clang has a way to turn the verifier on. */
cl::opt<bool> verifies("ttrace-verify", cl::Hidden, cl::desc("Verify the code that ttrace makes"));

void verifyIfAsked(const Module &module)
{
    if (verifies && verifyModule(module, &errs()))
        report_fatal_error("ttrace made invalid code");
}

/* From the early pass to the late one. With -ffat-lto-objects that comes twice, and finds it null.
 */
using Selected = std::shared_ptr<std::optional<Functions>>;

struct EarlyPass : PassInfoMixin<EarlyPass> {
    static bool isRequired() { return true; }

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const
    {
        Functions &functions = selected->emplace();
        functions.select(module);
        defineMarkers(module, functions);
        hookOpenMP(module);
        hookSpecialCalls(module);
        timeFunctions(module, functions);
        verifyIfAsked(module);
        return PreservedAnalyses::none();
    }

    Selected selected;
};

/* With LTO it runs at the end of the compilation too, so that linking needs no plugin. */
struct LatePass : PassInfoMixin<LatePass> {
    static bool isRequired() { return true; }

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const
    {
        if (!*selected)
            return PreservedAnalyses::all();
        Functions &functions = **selected;
        splitCoroutines(module, analyses);
        timeCoroutines(module, functions);
        selectLibraryCalls(module, functions);
        bool hasHooks = callsHooks(module);
        if (selection_has_categories(compilation().choices))
            sampleFunctions(module, functions);
        timeLibraryCalls(module, functions);
        emitUnits(module, functions, hasHooks);
        verifyIfAsked(module);
        if (compilation().ownLocations)
            StripDebugInfo(module);
        selected->reset();
        return PreservedAnalyses::none();
    }

    /* Newer versions of ThinLTO leave this to the link. */
    static void splitCoroutines(Module &module, ModuleAnalysisManager &analyses)
    {
        if (none_of(module,
                    [](const Function &function) { return function.isPresplitCoroutine(); }))
            return;
        ModulePassManager passes;
        passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass(true)));
        passes.run(module, analyses);
    }

    Selected selected;
};

} // namespace

void addPasses(PassBuilder &builder)
{
    auto selected = std::make_shared<std::optional<Functions>>();
    builder.registerPipelineStartEPCallback(
        [=](ModulePassManager &passes, auto...) { passes.addPass(EarlyPass{{}, selected}); });
    builder.registerOptimizerLastEPCallback(
        [=](ModulePassManager &passes, auto...) { passes.addPass(LatePass{{}, selected}); });
}

} // namespace ttrace

#if LLVM_VERSION_MAJOR < 18
#include <llvm/Passes/PassPlugin.h>

/* These versions take passes only from a file, so the front end names this one. */
extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "ttrace", TTRACE_VERSION, ttrace::addPasses};
}
#endif
