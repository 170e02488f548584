/* Runs before inlining, so that what is timed is counted as the source has it. */
#include "plugin/enrollment.h"

#include "plugin/gcc/passes.h"

#include "plugin/gcc/choice.h"
#include "plugin/gcc/made_functions.h"
#include "plugin/gcc/module.h"
#include "plugin/gcc/openmp.h"
#include "plugin/gcc/special_calls.h"
#include "plugin/gcc/unit.h"
#include "plugin/gcc/wrap.h"

namespace ttrace
{
namespace
{

/* What a function's body holds. */
struct Survey {
    std::set<tree> labels; /* so far */
    bool loops = false;
    bool calls = false;
    bool opens_scopes = false;
    bool calls_own_body =
        false; /* that of the constructor or destructor of which it is a variant */
};

} // namespace

static bool finished;

static bool is_named(tree decl, const char *prefix)
{
    return DECL_NAME(decl) && starts_with(IDENTIFIER_POINTER(DECL_NAME(decl)), prefix);
}

/* Otherwise calls of a timed function would be merged or dropped. */
static void give_side_effects(tree decl)
{
    TREE_READONLY(decl) = DECL_PURE_P(decl) = DECL_LOOPING_CONST_OR_PURE_P(decl) = false;
}

void review_declaration(tree decl)
{
    if (decl && TREE_CODE(decl) == FUNCTION_DECL && (TREE_READONLY(decl) || DECL_PURE_P(decl)) &&
        !fndecl_built_in_p(decl) && guess_choice(decl) == SELECTION_TIMED)
        give_side_effects(decl);
}

static bool is_instruction(tree callee)
{
    return callee && (is_inexpensive_builtin(callee) || is_named(callee, "__atomic_") ||
                      is_named(callee, "__sync_"));
}

static void survey_call(Survey &survey, gcall *call)
{
    tree callee = gimple_call_fndecl(call);

    if (!gimple_call_internal_p(call) && !is_instruction(callee))
        survey.calls = true;
    if (!callee)
        return;
    if (is_named(callee, TTRACE_SCOPE_PREFIX))
        survey.opens_scopes = true;
    if (gimple_call_must_tail_p(call))
        note_jump_target(callee);
    if (is_named(callee, "__ct ") || is_named(callee, "__dt "))
        survey.calls_own_body = true;
}

static tree survey_statement(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk)
{
    Survey &survey = *static_cast<Survey *>(walk->info);
    gimple *statement = gsi_stmt(*at);
    auto jumps_to = [&](tree label) { survey.loops |= survey.labels.count(label) != 0; };

    if (gcall *call = dyn_cast<gcall *>(statement)) {
        survey_call(survey, call);
    } else if (glabel *label = dyn_cast<glabel *>(statement)) {
        survey.labels.insert(gimple_label_label(label));
    } else if (gcond *branch = dyn_cast<gcond *>(statement)) {
        jumps_to(gimple_cond_true_label(branch));
        jumps_to(gimple_cond_false_label(branch));
    } else if (gimple_code(statement) == GIMPLE_GOTO) {
        jumps_to(gimple_goto_dest(statement));
    } else if (gimple_code(statement) == GIMPLE_OMP_FOR) {
        survey.loops = true;
    }
    return NULL_TREE;
}

static Survey survey_body(tree decl)
{
    Survey survey;
    walk_stmt_info walk = {};

    walk.info = &survey;
    walk_gimple_seq(gimple_body(decl), survey_statement, nullptr, &walk);
    return survey;
}

/* Such a variant would count each construction or destruction twice. */
static bool only_delegates(tree decl, const Survey &survey)
{
    return survey.calls_own_body || is_named(decl, "__dt_del ");
}

static bool must_be_inlined(tree decl)
{
    return has_attribute(decl, "always_inline") || DECL_EXTERNAL(decl);
}

/* Inlined into sampled code, a scope would not find its caller's category in the word. */
static void host_scopes(tree decl)
{
    if (selection_has_categories(the_selection()) && !must_be_inlined(decl))
        DECL_UNINLINABLE(decl) = DECL_NO_INLINE_WARNING_P(decl) = true;
    note_scopes(decl);
}

/* The scopes of a function that has to be inlined end up in its callers. */
static void pass_scopes_on(cgraph_node *node)
{
    if (!has_scopes(node->decl) || !must_be_inlined(node->decl))
        return;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller) {
        if (!has_scopes(call->caller->decl)) {
            host_scopes(call->caller->decl);
            pass_scopes_on(call->caller);
        }
    }
}

unsigned early_pass(function *fun)
{
    tree decl = fun->decl;

    if (finished || has_attribute(decl, "naked"))
        return 0;

    Survey survey = survey_body(decl);
    bool trivial = DECL_DECLARED_INLINE_P(decl) && !survey.loops && !survey.calls;
    Choice choice = only_delegates(decl, survey) ? Choice() : choose(decl, trivial);
    tree slot = choice.kind == SELECTION_TIMED ? early_unit().slot_site(choice.site) : NULL_TREE;

    hook_special_calls(fun);
    add_openmp_origins(fun);
    if (!slot && !survey.opens_scopes)
        return 0;
    if (ramp_of_actor(decl))
        wrap_actor(fun, slot);
    else if (slot)
        wrap_timed(fun, slot);
    prepend(fun, early_unit().enroll_if_early());
    give_side_effects(decl);
    host_scopes(decl);
    return 0;
}

static tree declare_late_pass_check()
{
    static const char message[] =
        "ttrace: this program has sampled code or lib: calls, instrumented "
        "when it is linked; add -fplugin=ttrace.so to the link line";
    tree check = external_symbol(late_pass_check, function_type(void_type_node, {}));

    add_attribute(check, "error",
                  build_tree_list(NULL_TREE, build_string(sizeof message, message)));
    return check;
}

static void mark_own_allocator()
{
    symtab_node *allocator = symtab_node::get_for_asmname(get_identifier("malloc"));

    if (allocator && allocator->definition && !DECL_EXTERNAL(allocator->decl))
        define_marker(allocator_marker, Reach::Module);
}

void finish_early_passes()
{
    finished = true;
    if (in_lto_p || seen_error())
        return;
    mark_own_allocator();
    hook_openmp_calls();
    choose_library_calls();
    bool uses_module = module_is_used();
    if (!uses_module && !needs_late_pass() && !selection_matched_names(the_selection()).text)
        return;

    cgraph_node *node = nullptr;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    pass_scopes_on(node);
    protect_resolvers();
    if (needs_late_pass())
        keep_origins_in_made_functions();
    module_define();
    /* Code that is only sampled has the late unit alone. */
    if (uses_module || early_unit().is_needed() || !needs_late_pass() || flag_generate_lto) {
        early_unit().close();
        early_unit().define_constructor(null_pointer_node, flag_generate_lto && needs_late_pass()
                                                               ? declare_late_pass_check()
                                                               : NULL_TREE);
    }
    symtab->process_new_functions();
}

} // namespace ttrace
