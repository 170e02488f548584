#include "plugin/calls.h"

#include "plugin/gcc/special_calls.h"

#include "plugin/gcc/choice.h"
#include "plugin/gcc/module.h"

namespace ttrace
{

static const call_hooks *hooks_for(gcall *call)
{
    tree callee = gimple_call_fndecl(call);

    if (gimple_call_internal_p(call) || gimple_call_must_tail_p(call))
        return nullptr;
    bool may_be_libcs = callee && TREE_PUBLIC(callee);
    if (const call_hooks *hooks = may_be_libcs ? calls_find(symbol_of(callee)) : nullptr)
        return calls_is_openmp(hooks) ? nullptr : hooks;
    if (gimple_call_builtin_p(call, BUILT_IN_LONGJMP))
        return calls_of_kind(TTRACE_CALL_JUMP);
    if (gimple_call_builtin_p(call, BUILT_IN_SETJMP) ||
        (gimple_call_flags(call) & ECF_RETURNS_TWICE))
        return calls_of_kind(TTRACE_CALL_SETJMP);
    if (callee && yields(callee))
        return calls_of_kind(TTRACE_CALL_SWITCH);
    if (may_be_libcs && gimple_call_num_args(call) && tree_fits_uhwi_p(gimple_call_arg(call, 0)))
        return calls_find_by_number(symbol_of(callee), tree_to_uhwi(gimple_call_arg(call, 0)));
    return nullptr;
}

/* Only libc's jmp_buf means something to the runtime. */
static tree jump_buffer(gcall *call)
{
    tree buffer = gimple_call_num_args(call) > 0 ? gimple_call_arg(call, 0) : NULL_TREE;
    bool is_libcs = buffer && POINTER_TYPE_P(TREE_TYPE(buffer)) &&
                    !gimple_call_builtin_p(call, BUILT_IN_LONGJMP);

    return is_libcs ? buffer : null_pointer_node;
}

/* The statement that gives the position the call's CLONE_ flags, or NULL_TREE. */
static tree pass_flags(gcall *call, const call_hooks &hooks, tree position)
{
    unsigned number = hooks.flags_argument;
    tree flags = number && number <= gimple_call_num_args(call) ? gimple_call_arg(call, number - 1)
                                                                : NULL_TREE;

    if (!flags || !INTEGRAL_TYPE_P(TREE_TYPE(flags)))
        return NULL_TREE;
    return assign(part_of(position, 0, uint64_type_node),
                  build2(BIT_IOR_EXPR, uint64_type_node,
                         fold_convert(uint64_type_node, fold_convert(uint32_type_node, flags)),
                         build_int_cst(uint64_type_node, TTRACE_FLAGS_KNOWN)));
}

/* Its variables are declared in place, which makes them private in an OpenMP region. */
static gbind *hooked(gcall *original, const call_hooks &hooks)
{
    location_t location = gimple_location(original);
    gimple_seq body = nullptr;
    tree position = NULL_TREE;
    tree argument = hooks.call == TTRACE_CALL_JUMP ? jump_buffer(original) : null_pointer_node;

    if (hooks.before && hooks.after) {
        position = bound_variable(position_type(), "ttrace_position");
        argument = address_of(position);
        gimple_seq_add_stmt(
            &body, gimple_build_assign(position, build_constructor(TREE_TYPE(position), nullptr)));
        if (tree statement = pass_flags(original, hooks, position))
            gimple_seq_add_stmt(&body, gimplified(location, [&] { return statement; }));
    }

    auto hook = [&](size_t offset) {
        return gimplified(location,
                          [&] { return call_special_hook(offset, hooks.call, argument); });
    };
    if (hooks.before)
        gimple_seq_add_stmt(&body, hook(TTRACE_FIELD(before)));
    /* A scheduler may resume a fiber by throwing in it. */
    if (hooks.call == TTRACE_CALL_SWITCH && flag_exceptions && !gimple_call_nothrow_p(original))
        gimple_seq_add_stmt(&body, gimple_build_try(gimple_seq_alloc_with_stmt(original),
                                                    hook(TTRACE_FIELD(after)), GIMPLE_TRY_CATCH));
    else
        gimple_seq_add_stmt(&body, original);
    if (hooks.after)
        gimple_seq_add_stmt(&body, hook(TTRACE_FIELD(after)));
    return gimple_build_bind(position, body, NULL_TREE);
}

static tree visit(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *)
{
    gcall *call = dyn_cast<gcall *>(gsi_stmt(*at));

    if (const call_hooks *hooks = call ? hooks_for(call) : nullptr) {
        gsi_replace(at, gimple_build_nop(), false); /* frees the call to be moved */
        gsi_replace(at, hooked(call, *hooks), false);
        *handled = true;
    }
    return NULL_TREE;
}

void hook_special_calls(function *fun)
{
    walk_stmt_info walk = {};

    walk_gimple_seq(gimple_body(fun->decl), visit, nullptr, &walk);
}

} // namespace ttrace
