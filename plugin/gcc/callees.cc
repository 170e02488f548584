#include "plugin/gcc/callees.h"

#include "plugin/gcc/tail_calls.h"

namespace ttrace
{
namespace
{

struct Linkage {
    bool planned = false;
    plan_callee summary = {};
    bool jumped_to = false;          /* by a caller that has left, so it cannot be closed */
    bool has_foreign_caller = false; /* among those compiled, of which GCC keeps no record */
};

} // namespace

static Linkage &linkage_of(tree decl)
{
    static std::map<unsigned, Linkage> linkages;

    return linkages[DECL_UID(decl)];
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
    return !linkage_of(node->decl).has_foreign_caller;
}

/* A function that others must be able to jump to is open. Those are the ones that jump on. */
plan_function describe_function(function *fun)
{
    cgraph_node *node = cgraph_node::get(fun->decl);
    Numbers numbers = numbers_of(fun->decl);
    bool jumps = has_kept_jump(fun) || linkage_of(fun->decl).jumped_to || is_jump_target(fun->decl);
    bool closed = numbers.site != PLAN_NONE && !jumps && has_only_known_callers(node);

    return {numbers.site, numbers.category, closed,
            closed && is_called_only_from(node, numbers.category)};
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

    Linkage &linkage = linkage_of(node->decl);
    if (linkage.planned)
        return linkage.summary;

    plan_callee described = {};
    described.category = numbers_of(node->decl).category;
    described.may_loop = keeps_jump(call);
    linkage.jumped_to |= described.may_loop;
    linkage.has_foreign_caller |= category != described.category;
    described.closed = described.trusts_context = described.category != PLAN_NONE &&
                                                  !linkage.jumped_to && !TREE_PUBLIC(node->decl) &&
                                                  !node->address_taken && !node->force_output;
    return described;
}

void record_summary(tree decl, const plan_callee &summary)
{
    linkage_of(decl).planned = true;
    linkage_of(decl).summary = summary;
}

} // namespace ttrace
