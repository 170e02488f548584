/* Which of a translation unit's functions are traced, and as what. It is decided before
 * optimisation, and can still be asked after it: of a function, its clones and its inlined code. */
#ifndef TTRACE_CLANG_FUNCTIONS_H
#define TTRACE_CLANG_FUNCTIONS_H

#include "plugin/clang/compat.h"
#include "plugin/selection.h"
#include "plugin/site_table.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include <deque>
#include <map>

namespace ttrace
{

struct Site {
    int number;   /* from 0 */
    int category; /* from 0; equal for equal names */
    selection_choice choice;
    std::string symbol;
    std::string file;
    unsigned line;

    bool timed() const { return choice.kind == SELECTION_TIMED; }
    bool sampled() const { return choice.kind == SELECTION_SAMPLED; }
};

class Functions
{
public:
    /* Decides for every function that the module defines. */
    void select(Module &module);

    const std::deque<Site> &sites() const { return all; }

    /* Null where it is not traced. */
    const Site *siteOf(const Function &function) const;
    const Site *siteOf(const DISubprogram &subprogram) const;

    /* The innermost traced function, inlined or not, that an instruction is part of, or null. */
    const Site *originOf(const Instruction &instruction) const;

    /* Decides on a call of a library's function, after optimisation. */
    void selectCall(CallBase &call, const std::string &symbol);
    const Site *siteOfCall(const CallBase &call) const;

private:
    using Place = std::tuple<const MDString *, const DIFile *, unsigned>;

    void selectOne(Function &function);
    const Site *add(const selection_choice &choice, const selection_function &facts,
                    const std::string &file);
    const Site *numbered(Attribute attribute) const;
    void assign(Function &function, const Site &site);

    std::deque<Site> all;
    StringMap<const Site *> byCallee;
    DenseMap<const char *, int> categories;
    DenseMap<const DISubprogram *, const Site *> bySubprogram;
    std::map<Place, const Site *> byPlace; /* for a clone, which has a new subprogram */
};

/* Whether no code at all may be put into the function. */
bool isOffLimits(const Function &function);
void putOffLimits(Function &function);

/* Whether it has the attribute `no_ttrace`, which also keeps `lib:` rules off its calls. */
bool isNeverTraced(const Function &function);

/* What the declaration of a function that is defined elsewhere tells about it. */
struct Foreign {
    selection_kind kind = SELECTION_NONE; /* likely, not certain; none for the system's */
    bool system = true;                   /* or made up by the compiler */
};
Foreign describeForeign(const Function &declaration);

} // namespace ttrace

#endif
