#include "plugin/gcc/made_functions.h"

namespace ttrace
{

/* A thunk has no statements until something is inlined into it, so it stays a jump. */
static void keep_origin(cgraph_edge *call)
{
    tree outermost = DECL_INITIAL(call->caller->decl);

    if (call->caller->thunk)
        call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
    else if (call->call_stmt && !gimple_block(call->call_stmt) && outermost &&
             TREE_CODE(outermost) == BLOCK)
        gimple_set_block(call->call_stmt, outermost);
}

void keep_origins_in_made_functions()
{
    cgraph_node *node = nullptr;

    FOR_EACH_DEFINED_FUNCTION(node)
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        keep_origin(call);
}

} // namespace ttrace
