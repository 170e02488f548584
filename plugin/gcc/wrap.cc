/*     body                                enter
 *     ... return x; ...          =>       try { body ... goto out; ... } on unwinding { leave }
 *                                    out: leave; return x;
 *
 * GCC's own try/finally would do, but for two things. Without optimisation it joins all exits in a
 * switch, which draws false warnings of a missing return. And it cannot let a tail call out.
 */
#include "plugin/gcc/wrap.h"

#include "plugin/gcc/module.h"

namespace ttrace
{
namespace
{

class Wrapper
{
public:
    Wrapper(function *fun, tree leave) : fun_(fun), leave_(leave) {}

    void wrap(tree enter)
    {
        gbind *bind = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(fun_->decl)));
        gimple_seq body = gimple_bind_body(bind);
        bool falls_off = gimple_seq_may_fallthru(body);
        tree end = create_artificial_label(UNKNOWN_LOCATION);
        gimple_seq wrapped = nullptr;
        walk_stmt_info walk = {};

        walk.info = this;
        walk_gimple_seq_mod(&body, redirect, nullptr, &walk);
        gimple_seq_add_stmt(&wrapped, at(DECL_SOURCE_LOCATION(fun_->decl), enter));
        if (flag_exceptions)
            gimple_seq_add_stmt(&wrapped, gimple_build_try(body, leaving(), GIMPLE_TRY_CATCH));
        else
            gimple_seq_add_seq(&wrapped, body);
        gimple_seq_add_stmt(&wrapped, gimple_build_goto(end));
        gimple_seq_add_seq(&wrapped, exits_);
        gimple_seq_add_stmt(&wrapped, gimple_build_label(end));
        if (falls_off)
            gimple_seq_add_stmt(&wrapped, leaving());
        gimple_bind_set_body(bind, wrapped);
    }

private:
    static gbind *at(location_t location, tree statement)
    {
        return gimplified(location, [&] { return statement; });
    }

    gbind *leaving() const { return at(fun_->function_end_locus, leave_); }

    /* Returns the label of a new exit, whose last statements are the caller's to add. */
    tree begin_exit()
    {
        tree label = create_artificial_label(UNKNOWN_LOCATION);

        gimple_seq_add_stmt(&exits_, gimple_build_label(label));
        /* Where there is no token, GCC would turn recursion into a loop. It does that after it has
         * lowered vector operations, and makes new ones that it cannot compile. */
        if (VECTOR_TYPE_P(TREE_TYPE(DECL_RESULT(fun_->decl))))
            gimple_seq_add_stmt(&exits_, barrier());
        gimple_seq_add_stmt(&exits_, leaving());
        return label;
    }

    static void replace_with_jump(gimple_stmt_iterator *at, tree label)
    {
        gimple *jump = gimple_build_goto(label);

        gimple_set_location(jump, gimple_location(gsi_stmt(*at)));
        gsi_replace(at, jump, false);
    }

    void redirect_return(gimple_stmt_iterator *at, greturn *statement)
    {
        tree &label = returns_[gimple_return_retval(statement)];

        if (!label) {
            label = begin_exit();
            gimple_seq_add_stmt(&exits_, gimple_copy(statement));
        }
        replace_with_jump(at, label);
    }

    /* What an operand names may go out of scope on the way to the exit. */
    static tree copied(gimple_stmt_iterator *at, tree operand)
    {
        if (is_gimple_min_invariant(operand) || TREE_ADDRESSABLE(TREE_TYPE(operand)))
            return operand;

        tree copy = local_variable(TREE_TYPE(operand));
        gsi_insert_before(at, gimple_build_assign(copy, operand), GSI_SAME_STMT);
        return copy;
    }

    static bool must_jump(gcall *call)
    {
        return gimple_call_must_tail_p(call) || gimple_call_tail_p(call);
    }

    static greturn *return_after(gimple_stmt_iterator at)
    {
        do
            gsi_next(&at);
        while (!gsi_end_p(at) &&
               (is_gimple_debug(gsi_stmt(at)) || gimple_code(gsi_stmt(at)) == GIMPLE_PREDICT));
        return gsi_end_p(at) ? nullptr : dyn_cast<greturn *>(gsi_stmt(at));
    }

    /* A `musttail` call, or a coroutine's transfer to the next. */
    void redirect_tail_call(gimple_stmt_iterator *at, gcall *original, greturn *then)
    {
        gcall *call = as_a<gcall *>(gimple_copy(original));

        gimple_call_set_fn(call, copied(at, gimple_call_fn(call)));
        for (unsigned i = 0; i < gimple_call_num_args(call); i++)
            gimple_call_set_arg(call, i, copied(at, gimple_call_arg(call, i)));
        replace_with_jump(at, begin_exit());
        gimple_seq_add_stmt(&exits_, call);
        gimple_seq_add_stmt(&exits_, gimple_copy(then));
    }

    static tree redirect(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk)
    {
        auto *wrapper = static_cast<Wrapper *>(walk->info);
        gcall *call = dyn_cast<gcall *>(gsi_stmt(*at));

        if (greturn *statement = dyn_cast<greturn *>(gsi_stmt(*at)))
            wrapper->redirect_return(at, statement);
        else if (greturn *then = call && must_jump(call) ? return_after(*at) : nullptr)
            wrapper->redirect_tail_call(at, call, then);
        return NULL_TREE;
    }

    function *fun_;
    tree leave_;
    gimple_seq exits_ = nullptr;
    std::map<tree, tree> returns_; /* from the value to its exit's label */
};

} // namespace

void wrap_timed(function *fun, tree slot)
{
    tree begin = module_hook(TTRACE_FIELD(begin), uint64_type_node, {uint32_type_node});
    tree end = module_hook(TTRACE_FIELD(end), void_type_node, {uint64_type_node});
    tree site = local_variable(uint32_type_node);
    tree token = local_variable(uint64_type_node);

    Wrapper(fun, when(is_set(token), call(end, {token})))
        .wrap(sequence({
            assign(site, slot),
            assign(token, integer_zero_node),
            when(is_set(site), assign(token, call(begin, {site}))),
        }));
}

void wrap_actor(function *fun, tree slot)
{
    tree enter = module_hook(TTRACE_FIELD(coroutine_enter), uint64_type_node,
                             {uint32_type_node, const_ptr_type_node});
    tree leave = module_hook(TTRACE_FIELD(coroutine_leave), void_type_node,
                             {uint64_type_node, const_ptr_type_node});
    tree frame = DECL_ARGUMENTS(fun->decl);
    tree token = local_variable(uint64_type_node);

    Wrapper(fun, when(is_set(token), call(leave, {token, frame})))
        .wrap(sequence({
            assign(token, integer_zero_node),
            when(is_set(enter),
                 assign(token, call(enter, {slot ? slot : integer_zero_node, frame}))),
        }));
}

void prepend(function *fun, tree statement)
{
    gbind *bind = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(fun->decl)));
    gimple_stmt_iterator first = gsi_start(*gimple_bind_body_ptr(bind));

    gsi_insert_before_without_update(
        &first, gimplified(DECL_SOURCE_LOCATION(fun->decl), [&] { return statement; }),
        GSI_SAME_STMT);
}

} // namespace ttrace
