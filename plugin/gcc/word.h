/* The instructions of the planner's operations on the thread's word. */
#ifndef TTRACE_GCC_WORD_H
#define TTRACE_GCC_WORD_H

#include "plugin/plan/plan.h"

#include "plugin/gcc/host.h"

namespace ttrace
{

/* The thread-local word's address, or a null pointer in code that finds it through the module. */
tree program_word();

/* Writes the stub that PLAN_ADOPT calls, if any does, at the end of the assembly. */
void write_adoption_stub();

/* The variables of plugin/plan/plan.h, for one function. They are left for GCC to put into SSA
 * form. */
struct WordVariables {
    WordVariables();

    tree saved_site, saved_context, outer_site, outer_context;
};

/* Statements that run in one stretch, with no call between them. */
class WordCode
{
public:
    explicit WordCode(const WordVariables &variables) : variables_(variables) {}

    /* Any operation but those that change a call. PLAN_ADOPT is what follows the test for a new
     * thread, and leaves the site in saved_site. */
    void add(plan_operation operation, int site = PLAN_NONE, int caller = PLAN_NONE);

    gimple_seq statements() const { return statements_; }

private:
    tree compute(tree type, tree_code code, tree first, tree second = NULL_TREE,
                 tree third = NULL_TREE);
    tree load(tree source);
    void copy(tree target, tree source);
    tree assemble(tree type, const char *constraint, const char *text);
    tree find_word();
    tree half(size_t offset);
    tree site_half() { return half(offsetof(ttrace_word, site)); }
    tree context_half() { return half(offsetof(ttrace_word, context)); }
    void adopt();
    void store_site(int site);
    tree with_caller(tree category, tree caller);
    void enter_context(tree found, int site);

    const WordVariables &variables_;
    gimple_seq statements_ = nullptr;
    tree word_ = NULL_TREE; /* its address, once that is known */
};

} // namespace ttrace

#endif
