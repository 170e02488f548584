/* All that needs Clang's own headers: the options, the attributes, and what the source says about a
 * function. It is one file because reading those headers takes longer than the rest of the build.
 *
 * An ordinary plugin is not asked under -E, and on Clang 14 is asked after the code generator has
 * copied its options. So this one takes the place of the compiler's main action, sets the options,
 * and then runs that action itself.
 */
#include "common/abi/abi.h"
#include "plugin/back_end.h"
#include "plugin/clang/compilation.h"
#include "plugin/clang/pipeline.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/StmtCXX.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/FrontendTool/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>

using namespace clang;

namespace ttrace
{
namespace
{

/* ---- What differs between versions ---- */

#if LLVM_VERSION_MAJOR >= 17
namespace debug = llvm::codegenoptions;
#else
namespace debug = clang::codegenoptions;
#endif

char *demangle(const char *symbol)
{
#if LLVM_VERSION_MAJOR >= 17
    return llvm::itaniumDemangle(symbol);
#else
    return llvm::itaniumDemangle(symbol, nullptr, nullptr, nullptr);
#endif
}

void requestPasses(CodeGenOptions &options)
{
#if LLVM_VERSION_MAJOR >= 18
    options.PassBuilderCallbacks.emplace_back(addPasses);
#else
    options.PassPlugins.emplace_back(back_end_path());
#endif
}

bool usesLegacyPassManager([[maybe_unused]] const CodeGenOptions &options)
{
#if LLVM_VERSION_MAJOR >= 15
    return false;
#else
    return options.LegacyPassManager;
#endif
}

bool isOpenMPDevice(const LangOptions &language)
{
#if LLVM_VERSION_MAJOR >= 17
    return language.OpenMPIsTargetDevice;
#else
    return language.OpenMPIsDevice;
#endif
}

void reportError(DiagnosticsEngine &diagnostics, const Twine &message, SourceLocation place = {})
{
    unsigned id = diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "ttrace: %0");
    diagnostics.Report(place, id) << message.str();
}

/* ---- Attributes ----
 *
 * A plugin cannot add a kind of attribute to the syntax tree, so each of ours travels as a *mark*:
 * a swift_attr, which reaches template instances and precompiled headers and changes no code.
 */
constexpr llvm::StringLiteral timedMark = "ttrace:"; /* and the category, if there is one */
constexpr llvm::StringLiteral neverMark = "no_ttrace";

/* target_clones refuses to share a function with other attributes. So the marks that need not
 * travel are kept out of the tree. */
std::multimap<const Decl *, const SwiftAttrAttr *> marksAside;

void addMark(Sema &sema, FunctionDecl &function, const Twine &text)
{
    auto *mark = SwiftAttrAttr::CreateImplicit(sema.Context, text.str());
    if (function.isTemplated() || isa<CXXMethodDecl>(function) || sema.TUKind != TU_Complete ||
        function.getOwningModule())
        function.addAttr(mark);
    else
        marksAside.emplace(&function, mark);
}

/* Those of all declarations of a function, the latest first. */
SmallVector<StringRef> marksOf(const FunctionDecl &function)
{
    SmallVector<StringRef> marks;
    for (const FunctionDecl *declaration : function.getMostRecentDecl()->redecls()) {
        for (const auto *mark : declaration->specific_attrs<SwiftAttrAttr>())
            marks.push_back(mark->getAttribute());
        for (const auto &entry : llvm::make_range(marksAside.equal_range(declaration)))
            marks.push_back(entry.second->getAttribute());
    }
    return marks;
}

void readMarks(const FunctionDecl &function, selection_function &facts)
{
    static llvm::StringSet<> categories; /* gives each a NUL */
    for (StringRef mark : marksOf(function)) {
        facts.never |= mark == neverMark;
        if (!mark.consume_front(timedMark))
            continue;
        facts.annotated = true;
        if (mark.empty())
            continue;
        if (!facts.category)
            facts.category = categories.insert(mark).first->getKeyData();
        else if (mark != facts.category &&
                 function.getTemplateSpecializationKind() != TSK_ExplicitSpecialization)
            reportError(function.getASTContext().getDiagnostics(),
                        "'" + function.getNameAsString() + "' is declared in two categories, '" +
                            mark + "' and '" + facts.category + "'; keep one",
                        function.getLocation());
    }
}

class FunctionAttribute : public ParsedAttrInfo
{
public:
    explicit FunctionAttribute(const char *name) : spelling{ParsedAttr::AS_GNU, name}
    {
        Spellings = spelling;
        OptArgs = 15; /* the most there can be, so that the complaints are ours */
    }

    AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                     const ParsedAttr &attribute) const override
    {
        auto *function = dyn_cast<FunctionDecl>(declaration);
        std::string error = function
                                ? apply(sema, *function, attribute)
                                : std::string("the attribute '") + spelling.NormalizedFullName +
                                      "' applies only to functions";
        if (error.empty())
            return AttributeApplied;
        reportError(sema.getDiagnostics(), error, attribute.getLoc());
        return AttributeNotApplied;
    }

private:
    /* Returns an error, or an empty string. */
    virtual std::string apply(Sema &, FunctionDecl &, const ParsedAttr &) const = 0;

    Spelling spelling;
};

const StringLiteral *onlyStringArgument(const ParsedAttr &attribute)
{
    if (attribute.getNumArgs() != 1 || !attribute.isArgExpr(0) || !attribute.getArgAsExpr(0))
        return nullptr;
    const auto *literal = dyn_cast<StringLiteral>(attribute.getArgAsExpr(0)->IgnoreParenImpCasts());
    return literal && literal->getCharByteWidth() == 1 ? literal : nullptr;
}

struct TimedAttribute : FunctionAttribute {
    TimedAttribute() : FunctionAttribute("ttrace") {}

    std::string apply(Sema &sema, FunctionDecl &function,
                      const ParsedAttr &attribute) const override
    {
        StringRef category;
        if (attribute.getNumArgs() > 0) {
            const StringLiteral *literal = onlyStringArgument(attribute);
            if (!literal)
                return SELECTION_BAD_ARGUMENTS;
            category = literal->getString();
            if (const char *error = selection_check_category(category.data(), category.size()))
                return error;
        }
        addMark(sema, function, timedMark + category);
        return "";
    }
};

struct NeverAttribute : FunctionAttribute {
    NeverAttribute() : FunctionAttribute("no_ttrace") {}

    std::string apply(Sema &sema, FunctionDecl &function,
                      const ParsedAttr &attribute) const override
    {
        if (attribute.getNumArgs() > 0)
            return SELECTION_NEEDLESS_ARGUMENT;
        addMark(sema, function, neverMark);
        return "";
    }
};

/* ---- What the source says about a function ---- */

/* Whether `symbol` is a variant of a constructor or destructor that leaves the body to another. */
bool delegates(CodeGenerator &generator, const FunctionDecl &function, StringRef symbol)
{
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
        return symbol != generator.GetMangledName(GlobalDecl(constructor, Ctor_Base)) &&
               constructor->getParent()->getNumVBases() == 0 && !constructor->isVariadic() &&
               !constructor->isDelegatingConstructor();
    if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&function))
        return isa_and_nonnull<CXXTryStmt>(destructor->getBody())
                   ? symbol == generator.GetMangledName(GlobalDecl(destructor, Dtor_Deleting))
                   : symbol != generator.GetMangledName(GlobalDecl(destructor, Dtor_Base));
    return false;
}

void readPlace(CompilerInstance &compiler, const FunctionDecl &function, Declaration &declaration)
{
    const SourceManager &sources = compiler.getSourceManager();
    SourceLocation location = sources.getExpansionLoc(function.getLocation());
    PresumedLoc place = sources.getPresumedLoc(location);
    if (place.isInvalid())
        return;
    declaration.facts.file = place.getFilename();
    declaration.facts.line = place.getLine();
    declaration.facts.system = sources.isInSystemHeader(location);
    SmallString<256> path(place.getFilename());
    compiler.getLangOpts().remapPathPrefix(path);
    declaration.reportedFile = path.str();
}

std::optional<Declaration> describe(CompilerInstance &compiler, CodeGenerator &generator,
                                    StringRef symbol)
{
    const auto *function = dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(symbol));
    if (!function)
        return std::nullopt;
    Declaration declaration;
    readPlace(compiler, *function, declaration);
    readMarks(*function, declaration.facts);
    if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern())
        readMarks(*pattern, declaration.facts);
    declaration.facts.generated = function->isImplicit() || function->isDefaulted();
    declaration.facts.always_inline = function->hasAttr<AlwaysInlineAttr>();
    declaration.declaredInline = function->isInlined();
    declaration.declaredBySystem =
        function->getBuiltinID() || llvm::any_of(function->redecls(), [&](const Decl *other) {
            return other->isImplicit() ||
                   compiler.getSourceManager().isInSystemHeader(other->getLocation());
        });
    declaration.delegates = delegates(generator, *function, symbol);
    return declaration;
}

/* ---- The action ---- */

/* Puts back the main action that the command line asks for, which loading this plugin overwrote. */
void restoreMainAction(CompilerInstance &compiler)
{
    std::vector<const char *> arguments;
    for (const std::string &argument : compiler.getCodeGenOpts().CommandLineArgs)
        arguments.push_back(argument.c_str());
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    CompilerInvocation original;
    diagnostics.setSuppressAllDiagnostics(true); /* they have been printed once */
    CompilerInvocation::CreateFromArgs(original, arguments, diagnostics);
    diagnostics.setSuppressAllDiagnostics(false);
    compiler.getFrontendOpts().ProgramAction = original.getFrontendOpts().ProgramAction;
    compiler.getFrontendOpts().ActionName = original.getFrontendOpts().ActionName;
}

/* Whether this run turns source into code. Bitcode was traced, or not, when it was made. */
bool generatesCode(const FrontendOptions &options)
{
    const frontend::ActionKind generators[] = {frontend::EmitAssembly,    frontend::EmitBC,
                                               frontend::EmitLLVM,        frontend::EmitLLVMOnly,
                                               frontend::EmitCodeGenOnly, frontend::EmitObj};
    return llvm::is_contained(generators, options.ProgramAction) &&
           options.DashX.getLanguage() != Language::LLVM_IR;
}

/* A file with GPU code is compiled once for the host, and once for each device. */
bool compilesForDevice(const CompilerInstance &compiler)
{
    const LangOptions &language = compiler.getLangOpts();
    return language.CUDAIsDevice || language.SYCLIsDevice || isOpenMPDevice(language);
}

/* With OpenMP devices, the host's code is made in two steps, and only the first sees the source. It
 * has to run the passes then, which the second runs again, as link-time optimisation would. */
void runPassesBeforeOffloading(CompilerInstance &compiler)
{
    if (!compiler.getLangOpts().OMPTargetTriples.empty())
        compiler.getCodeGenOpts().DisableLLVMPasses = false;
}

/* Why code cannot be traced with these options, or an empty string. */
std::string obstacle(CompilerInstance &compiler)
{
    llvm::Triple target(compiler.getTargetOpts().Triple);
    bool knownProcessor =
        target.getArch() == llvm::Triple::x86_64 || target.getArch() == llvm::Triple::aarch64;
    if (!knownProcessor || !target.isOSLinux() || target.getEnvironment() != llvm::Triple::GNU)
        return "cannot trace code for " + target.str() +
               "; the targets are x86-64 and aarch64 Linux with glibc";
    if (compiler.getCodeGenOpts().DisableLLVMPasses)
        return "cannot trace with -save-temps or -disable-llvm-passes, which "
               "keep a plugin's passes from running; leave the option out";
    if (usesLegacyPassManager(compiler.getCodeGenOpts()))
        return "cannot trace with the legacy pass manager; leave out -flegacy-pass-manager";
    return "";
}

/* Whether ttrace.h has been read with its macros defined as nothing. */
bool hasIdleHeader(Preprocessor &preprocessor)
{
    const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("TTRACE_IN"));
    return macro && macro->tokens_empty();
}

/* As if the source had asked for it last, with __has_include. */
void addFilterToDependencies(CompilerInstance &compiler)
{
    const char *filter = selection_filter_path(compilation().choices);
    if (!filter || !compiler.hasPreprocessor())
        return;
    if (PPCallbacks *listeners = compiler.getPreprocessor().getPPCallbacks())
        listeners->HasInclude({}, filter, false,
                              compiler.getFileManager().getOptionalFileRef(filter), SrcMgr::C_User);
}

/* For compiler caches: see selection_filter_stamp(). */
void markFilterInOutput(CompilerInstance &compiler)
{
    const selection *choices = compilation().choices;
    if (!selection_filter_path(choices) || compiler.getLangOpts().AsmPreprocessor ||
        compiler.getFrontendOpts().ProgramAction != frontend::PrintPreprocessedInput)
        return;
    std::string text = compiler.getPreprocessor().getPredefines();
    for (const char *name : {selection_filter_path(choices), selection_filter_stamp(choices)})
        text += "# 1 \"" + Lexer::Stringify(name) + "\" 1\n# 1 \"\" 2\n";
    compiler.getPreprocessor().setPredefines(text);
}

class Action : public PluginASTAction
{
    ActionType getActionType() override { return ReplaceAction; }

    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &given) override
    {
        arguments = given;
        return true;
    }

    bool PrepareToExecuteAction(CompilerInstance &compiler) override
    {
        restoreMainAction(compiler);
        if (!readArguments(compiler))
            return false;
        if (!compilesForDevice(compiler) && !prepareToTrace(compiler))
            return false;
        mainAction = CreateFrontendAction(compiler);
        return mainAction && mainAction->PrepareToExecute(compiler);
    }

    /* Runs the main action on the input, and then declines the input, which is not an error. */
    bool BeginInvocation(CompilerInstance &compiler) override
    {
        if (!mainAction->BeginSourceFile(compiler, getCurrentInput()))
            return false;
        const std::string &header = compiler.getPreprocessorOpts().ImplicitPCHInclude;
        if (!header.empty() && compiler.hasASTContext() && !compilesForDevice(compiler) &&
            hasIdleHeader(compiler.getPreprocessor()))
            reportError(compiler.getDiagnostics(),
                        header + " has ttrace.h in it, but was precompiled without the plugin; "
                                 "precompile it with the same -fplugin");
        markFilterInOutput(compiler);
        llvm::consumeError(mainAction->Execute());
        addFilterToDependencies(compiler);
        mainAction->EndSourceFile();
        return false;
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override
    {
        return nullptr;
    }

    bool readArguments(CompilerInstance &compiler)
    {
        selection *choices = compilation().choices = selection_create(demangle);
        for (const std::string &argument : arguments) {
            if (const char *error = selection_set_argument(choices, argument.c_str())) {
                reportError(compiler.getDiagnostics(), error);
                return false;
            }
        }
        return true;
    }

    bool prepareToTrace(CompilerInstance &compiler)
    {
        compiler.getPreprocessorOpts().addMacroDef(TTRACE_MACRO "=" + std::to_string(TTRACE_ABI));
        return !generatesCode(compiler.getFrontendOpts()) || prepareCodeGeneration(compiler);
    }

    bool prepareCodeGeneration(CompilerInstance &compiler)
    {
        runPassesBeforeOffloading(compiler);
        if (std::string error = obstacle(compiler); !error.empty()) {
            reportError(compiler.getDiagnostics(), error);
            return false;
        }
        CodeGenOptions &options = compiler.getCodeGenOpts();
        options.ClearASTBeforeBackend = false;
        /* Only its location tells where an inlined instruction came from. */
        if (selection_has_categories(compilation().choices) &&
            options.getDebugInfo() == debug::NoDebugInfo) {
            options.setDebugInfo(debug::LocTrackingOnly);
            options.DebugColumnInfo = false;
            compilation().ownLocations = true;
        }
        requestPasses(options);
        compilation().describe = [this, &compiler](const std::string &symbol) {
            auto &action = static_cast<CodeGenAction &>(*mainAction);
            return describe(compiler, *action.getCodeGenerator(), symbol);
        };
        return true;
    }

    std::vector<std::string> arguments;
    std::unique_ptr<FrontendAction> mainAction;
};

const FrontendPluginRegistry::Add<Action> action("ttrace", "self time by component");
const ParsedAttrInfoRegistry::Add<TimedAttribute> timed("ttrace", "time this function");
const ParsedAttrInfoRegistry::Add<NeverAttribute> never("no_ttrace", "never trace this function");

} // namespace
} // namespace ttrace
