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

private:
    using Place = std::tuple<const MDString *, const DIFile *, unsigned>;

    void selectOne(Function &function);
    void assign(Function &function, const Site &site);

    std::deque<Site> all;
    DenseMap<const char *, int> categories;
    DenseMap<const DISubprogram *, const Site *> bySubprogram;
    std::map<Place, const Site *> byPlace; /* for a clone, which has a new subprogram */
};

/* Whether no code at all may be put into the function. */
bool isOffLimits(const Function &function);

/* What the declaration of a function that is defined elsewhere tells about it. */
struct Foreign {
    selection_kind kind = SELECTION_NONE; /* likely, not certain */
    bool system = true;                   /* or made up by the compiler */
};
Foreign describeForeign(const Function &declaration);

} // namespace ttrace

#endif
