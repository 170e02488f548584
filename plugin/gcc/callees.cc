#include "plugin/plan/linkage.h"

#include "plugin/gcc/callees.h"

#include "plugin/gcc/tail_calls.h"
#include "plugin/gcc/trees.h"

namespace ttrace
{
namespace
{

/* What has been found or promised about a function so far. */
struct History {
    bool planned = false;
    plan_callee summary = {};
    bool jumped_to = false;          /* by a caller that has left, so it cannot be closed */
    bool has_foreign_caller = false; /* among those compiled, of which GCC keeps no record */
};

} // namespace

static History &history_of(tree decl)
{
    static std::map<unsigned, History> histories;

    return histories[DECL_UID(decl)];
}

static bool has_only_known_callers(cgraph_node *node)
{
    if (TREE_PUBLIC(node->decl) || !node->only_called_directly_p())
        return false;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (call->caller->thunk)
            return false;
    return true;
}

/* The category of the code that makes a call which is yet to be compiled, if that is certain. */
static int calling_category(cgraph_edge *call)
{
    for (; call && call->call_stmt;
         call = call->caller->inlined_to ? call->caller->callers : nullptr) {
        cgraph_node *host = call->caller->inlined_to ? call->caller->inlined_to : call->caller;

        if (has_scopes(host->decl) || has_scopes(call->caller->decl))
            break;
        for (tree block = gimple_block(call->call_stmt); block && TREE_CODE(block) == BLOCK;
             block = BLOCK_SUPERCONTEXT(block))
            if (tree inlined = inlined_function(block);
                inlined && numbers_of(inlined).site != PLAN_NONE)
                return numbers_of(inlined).category;
        if (numbers_of(call->caller->decl).site != PLAN_NONE)
            return numbers_of(call->caller->decl).category;
    }
    return PLAN_NONE;
}

static bool is_called_only_from(cgraph_node *node, int category)
{
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (calling_category(call) != category)
            return false;
    return !history_of(node->decl).has_foreign_caller;
}

/* A function that others must be able to jump to is open. Those are the ones that jump on. */
plan_function describe_function(function *fun)
{
    cgraph_node *node = cgraph_node::get(fun->decl);
    Numbers numbers = numbers_of(fun->decl);
    bool jumps = has_kept_jump(fun) || history_of(fun->decl).jumped_to || is_jump_target(fun->decl);
    bool is_local = numbers.site != PLAN_NONE && has_only_known_callers(node);
    linkage_facts facts = {numbers.site, numbers.category, is_local, jumps,
                           is_local && is_called_only_from(node, numbers.category)};

    return linkage_of_function(&facts);
}

/* A program may define these, and trace them. */
static bool is_allocator(tree builtin)
{
    return DECL_IS_MALLOC(builtin) || fndecl_built_in_p(builtin, BUILT_IN_FREE) ||
           fndecl_built_in_p(builtin, BUILT_IN_REALLOC) ||
           fndecl_built_in_p(builtin, BUILT_IN_POSIX_MEMALIGN);
}

static plan_callee describe_external(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    plan_callee described = {};

    described.category = PLAN_NONE;
    described.leaf = callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL) &&
                     (gimple_call_flags(call) & ECF_LEAF) && !is_allocator(callee);
    described.may_loop = keeps_jump(call);
    return described;
}

plan_callee describe_callee(gcall *call, int category)
{
    tree callee = gimple_call_fndecl(call);
    cgraph_node *node = callee ? definition_of(callee) : nullptr;

    if (!node)
        return describe_external(call);

    History &history = history_of(node->decl);
    bool jumps = keeps_jump(call);
    if (history.planned) {
        plan_callee described = history.summary;

        described.may_loop &= jumps;
        return described;
    }

    /* Its other callers are not known yet, so it may turn out to rely on all of them. */
    Numbers numbers = numbers_of(node->decl);
    history.jumped_to |= jumps;
    history.has_foreign_caller |= category != numbers.category;
    linkage_facts facts = {numbers.site, numbers.category,
                           !TREE_PUBLIC(node->decl) && !node->address_taken && !node->force_output,
                           history.jumped_to, true};
    plan_function function = linkage_of_function(&facts);
    plan_callee described = linkage_of_callee(&function);
    described.may_loop = jumps;
    return described;
}

void record_summary(tree decl, const plan_callee &summary)
{
    history_of(decl).planned = true;
    history_of(decl).summary = summary;
}

} // namespace ttrace
