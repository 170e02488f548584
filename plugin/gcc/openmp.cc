#include "plugin/calls.h"

#include "plugin/gcc/openmp.h"

#include "plugin/gcc/choice.h"
#include "plugin/gcc/flow.h"
#include "plugin/gcc/module.h"

namespace ttrace
{

static const char origin_name[] = "ttrace.origin";

/* Code for another processor cannot call the hooks. */
static bool may_be_offloaded(tree decl)
{
    return has_attribute(decl, "omp declare target") ||
           has_attribute(decl, "omp target entrypoint");
}

static bool starts_threads_or_task(gimple *statement)
{
    return gimple_code(statement) == GIMPLE_OMP_PARALLEL ||
           (gimple_code(statement) == GIMPLE_OMP_TASK && !gimple_omp_task_taskwait_p(statement));
}

/* A complex number is the one scalar of a position's size, and so is passed by value. */
static gbind *with_origin(gimple *construct)
{
    tree origin = bound_variable(build_complex_type(uint64_type_node), origin_name);
    tree clause = build_omp_clause(gimple_location(construct), OMP_CLAUSE_FIRSTPRIVATE);
    tree *clauses = gimple_omp_taskreg_clauses_ptr(construct);
    gimple_seq body = nullptr;

    OMP_CLAUSE_DECL(clause) = origin;
    *clauses = chainon(*clauses, clause);
    gimple_seq_add_stmt(&body, gimple_build_assign(origin, build_zero_cst(TREE_TYPE(origin))));
    gimple_seq_add_stmt(&body, construct);
    return gimple_build_bind(origin, body, NULL_TREE);
}

static tree add_origin(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *)
{
    gimple *statement = gsi_stmt(*at);

    *handled = gimple_code(statement) == GIMPLE_OMP_TARGET || starts_threads_or_task(statement);
    if (starts_threads_or_task(statement)) {
        walk_stmt_info inner = {};

        walk_gimple_seq_mod(gimple_omp_body_ptr(statement), add_origin, nullptr, &inner);
        gsi_replace(at, gimple_build_nop(), false); /* frees the construct to be moved */
        gsi_replace(at, with_origin(statement), false);
    }
    return NULL_TREE;
}

void add_openmp_origins(function *fun)
{
    walk_stmt_info walk = {};

    if (flag_openmp && !may_be_offloaded(fun->decl))
        walk_gimple_seq(gimple_body(fun->decl), add_origin, nullptr, &walk);
}

/* The origin's field in what a pointer points at, or NULL_TREE. */
static tree origin_field(tree pointer_type)
{
    tree record = TREE_TYPE(pointer_type);

    if (TREE_CODE(record) != RECORD_TYPE)
        return NULL_TREE;
    for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field))
        if (DECL_NAME(field) && id_equal(DECL_NAME(field), origin_name))
            return tree_fits_shwi_p(DECL_FIELD_OFFSET(field)) ? field : NULL_TREE;
    return NULL_TREE;
}

static tree define_wrapper(tree body, tree field, ttrace_call kind)
{
    tree wrapper = local_symbol((std::string(symbol_of(body)) + ".ttrace").c_str(),
                                function_type(void_type_node, {ptr_type_node}));

    put_off_limits(wrapper);
    cgraph_node::get(body)->mark_force_output(); /* so that it counts as called by unknown code */
    define_function(wrapper, [&](const std::vector<tree> &parameters) {
        tree position = local_variable(position_type());
        tree origin =
            build2(MEM_REF, TREE_TYPE(position), parameters[0],
                   build_int_cst(build_pointer_type(char_type_node), int_byte_position(field)));

        return sequence({
            assign(position, origin),
            call_special_hook(TTRACE_FIELD(before), kind, address_of(position)),
            call(body, {parameters[0]}),
            call_special_hook(TTRACE_FIELD(after), kind, address_of(position)),
        });
    });
    return wrapper;
}

static void insert_hook(edge way, size_t offset, ttrace_call kind, tree position, gcall *beside)
{
    tree field = special_call_hook(offset);
    tree hook = create_tmp_reg(TREE_TYPE(field), "ttrace");
    gimple *load = gimple_build_assign(hook, field);
    gcall *call = gimple_build_call(hook, 2, build_int_cst(uint32_type_node, kind),
                                    address_of(unshare_expr(position)));

    gimple_call_set_nothrow(call, true);
    gimple_set_location(load, gimple_location(beside));
    gimple_set_location(call, gimple_location(beside));
    insert_if(way, load, hook, NE_EXPR, call, profile_probability::likely());
}

static void hook(gcall *call, ttrace_call kind, tree position)
{
    insert_hook(edge_before(call), TTRACE_FIELD(before), kind, position, call);
    for (edge way : edges_after(call))
        insert_hook(way, TTRACE_FIELD(after), kind, position, call);
}

static void hook_wait(gcall *call)
{
    tree position = create_tmp_var(position_type(), "ttrace_position");
    gimple_stmt_iterator at = gsi_for_stmt(call);

    TREE_ADDRESSABLE(position) = true;
    gsi_insert_before(
        &at, gimple_build_assign(position, build_constructor(TREE_TYPE(position), nullptr)),
        GSI_SAME_STMT);
    hook(call, TTRACE_CALL_OPENMP_WAIT, position);
}

/* What the address of a declaration names, or NULL_TREE. */
static tree named_by(tree argument)
{
    bool names = TREE_CODE(argument) == ADDR_EXPR && DECL_P(TREE_OPERAND(argument, 0));

    return names ? TREE_OPERAND(argument, 0) : NULL_TREE;
}

/* A task that has a copying function gets its data in another layout than it was sent in. */
static void hook_start(gcall *call, ttrace_call kind)
{
    tree body = gimple_call_num_args(call) >= 2 ? named_by(gimple_call_arg(call, 0)) : NULL_TREE;
    tree data = body ? named_by(gimple_call_arg(call, 1)) : NULL_TREE;
    tree sent = data ? origin_field(TREE_TYPE(gimple_call_arg(call, 1))) : NULL_TREE;
    tree received = sent ? origin_field(TREE_TYPE(DECL_ARGUMENTS(body))) : NULL_TREE;

    if (!received)
        return;

    ttrace_call inner = kind == TTRACE_CALL_TEAM ? TTRACE_CALL_REGION_BODY : TTRACE_CALL_TASK_BODY;
    gimple_call_set_arg(call, 0, address_of(define_wrapper(body, received, inner)));
    hook(call, kind, build3(COMPONENT_REF, TREE_TYPE(sent), data, sent, NULL_TREE));
}

static const call_hooks *openmp_hooks(tree callee)
{
    const call_hooks *hooks = TREE_PUBLIC(callee) ? calls_find(symbol_of(callee)) : nullptr;

    return hooks && calls_is_openmp(hooks) ? hooks : nullptr;
}

static void hook_calls_of(function *fun)
{
    push_cfun(fun);
    free_dominance_info(CDI_DOMINATORS);
    for (gcall *call : calls_of(fun)) {
        tree callee = gimple_call_fndecl(call);
        const call_hooks *hooks = callee ? openmp_hooks(callee) : nullptr;

        if (hooks && hooks->call == TTRACE_CALL_OPENMP_WAIT)
            hook_wait(call);
        else if (hooks)
            hook_start(call, hooks->call);
    }
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

void hook_openmp_calls()
{
    std::vector<cgraph_node *> callers;
    cgraph_node *node = nullptr;

    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    {
        cgraph_edge *call = node->callees;

        while (call && !openmp_hooks(call->callee->decl))
            call = call->next_callee;
        if (call && !may_be_offloaded(node->decl) && !node->offloadable)
            callers.push_back(node);
    }
    for (cgraph_node *caller : callers)
        hook_calls_of(DECL_STRUCT_FUNCTION(caller->decl));
}

} // namespace ttrace
