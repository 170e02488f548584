#include "common/filter/symbol_name.h"

#include "plugin/gcc/trees.h"

namespace ttrace
{

static tree kept;

const ggc_root_tab kept_trees[] = {
    {&kept, 1, sizeof(void *), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB,
};

tree keep(tree node)
{
    kept = tree_cons(NULL_TREE, node, kept);
    return node;
}

const char *symbol_of(tree decl)
{
    return name_symbol(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

bool has_attribute(tree decl, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

void add_attribute(tree decl, const char *name, tree arguments)
{
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), arguments, DECL_ATTRIBUTES(decl));
}

tree function_type(tree result, Trees parameters)
{
    std::vector<tree> types(parameters);

    return build_function_type_array(result, types.size(), types.data());
}

tree record_type(const char *name, Trees field_types)
{
    tree type = make_node(RECORD_TYPE);
    tree reversed = NULL_TREE;

    for (tree field_type : field_types)
        reversed =
            chainon(build_decl(BUILTINS_LOCATION, FIELD_DECL, NULL_TREE, field_type), reversed);
    finish_builtin_struct(type, name, reversed, NULL_TREE);
    return type;
}

tree local_variable(tree type)
{
    return create_tmp_var(type, "ttrace");
}

tree bound_variable(tree type, const char *name)
{
    tree variable = create_tmp_var_raw(type);

    DECL_NAME(variable) = get_identifier(name);
    DECL_CONTEXT(variable) = current_function_decl;
    DECL_SEEN_IN_BIND_EXPR_P(variable) = true;
    return variable;
}

tree local_symbol(const char *name, tree type)
{
    bool is_function = TREE_CODE(type) == FUNCTION_TYPE;
    tree decl = build_decl(BUILTINS_LOCATION, is_function ? FUNCTION_DECL : VAR_DECL,
                           get_identifier(name), type);

    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_STATIC(decl) = TREE_USED(decl) = TREE_ADDRESSABLE(decl) = true;
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = true;
    TREE_NOTHROW(decl) = is_function;
    return keep(decl);
}

void share_in_module(tree decl)
{
    TREE_PUBLIC(decl) = true;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = true;
    if (DECL_EXTERNAL(decl))
        return;
    DECL_PRESERVE_P(decl) = true;
    add_attribute(decl, "externally_visible");
    make_decl_one_only(decl, DECL_ASSEMBLER_NAME(decl));
}

tree external_symbol(const char *name, tree type)
{
    tree decl = local_symbol(name, type);

    TREE_STATIC(decl) = false;
    TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = true;
    return decl;
}

/* `.weak` holds for a whole object file, so it must not weaken a reference of the user's. */
tree optional_symbol(const char *name, tree type)
{
    if (symtab_node *known = symtab_node::get_for_asmname(get_identifier(name)))
        return known->decl;

    tree decl = external_symbol(name, type);
    declare_weak(decl);
    /* Else, without -fPIE, the linker would decide for good whether the function is there. */
    if (TREE_CODE(decl) == FUNCTION_DECL)
        add_attribute(decl, "noplt");
    return decl;
}

void define_marker(const char *name, Reach reach)
{
    tree marker = local_symbol(name, ptr_type_node);

    TREE_READONLY(marker) = true;
    share_in_module(marker);
    if (reach == Reach::Process)
        DECL_VISIBILITY(marker) = VISIBILITY_DEFAULT;
    define_variable(marker, null_pointer_node);
}

tree text_variable(const char *name, const char *bytes, size_t size)
{
    tree text = build_string(size, bytes);
    TREE_TYPE(text) = build_array_type_nelts(char_type_node, size);
    TREE_STATIC(text) = TREE_READONLY(text) = true;

    tree variable = local_symbol(name, TREE_TYPE(text));
    TREE_READONLY(variable) = DECL_USER_ALIGN(variable) = true;
    DECL_INITIAL(variable) = text;
    return variable;
}

void define_variable(tree variable, tree initial)
{
    DECL_INITIAL(variable) = initial;
    varpool_node::finalize_decl(variable);

    varpool_node *node = varpool_node::get(variable);
    if (symtab->state > CONSTRUCTION && !node->analyzed)
        node->analyze();
}

std::vector<tree> begin_function(tree decl)
{
    std::vector<tree> parameters;

    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(decl)); type != void_list_node;
         type = TREE_CHAIN(type)) {
        tree parameter = build_decl(BUILTINS_LOCATION, PARM_DECL, NULL_TREE, TREE_VALUE(type));

        DECL_ARG_TYPE(parameter) = TREE_VALUE(type);
        DECL_CONTEXT(parameter) = decl;
        DECL_ARTIFICIAL(parameter) = true;
        DECL_ARGUMENTS(decl) = chainon(DECL_ARGUMENTS(decl), parameter);
        parameters.push_back(parameter);
    }
    DECL_RESULT(decl) = build_decl(BUILTINS_LOCATION, RESULT_DECL, NULL_TREE, void_type_node);
    DECL_CONTEXT(DECL_RESULT(decl)) = decl;
    DECL_INITIAL(decl) = make_node(BLOCK);
    BLOCK_SUPERCONTEXT(DECL_INITIAL(decl)) = decl;
    TREE_USED(DECL_INITIAL(decl)) = true;
    DECL_UNINLINABLE(decl) = DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = true;
    for (const char *name : {"no_ttrace", "noipa", "noinline", "noclone", "no_icf",
                             "no_profile_instrument_function", "no_sanitize_coverage"})
        add_attribute(decl, name);
    add_attribute(decl, "no_sanitize", build_all_ones_cst(uint64_type_node));
    push_struct_function(decl);
    init_tree_ssa(cfun);
    return parameters;
}

void end_function(tree decl, gbind *body)
{
    gimple_set_body(decl, body);
    cfun->curr_properties |= PROP_gimple_any;
    pop_cfun();
    cgraph_node::add_new_function(decl, false);
}

cgraph_node *definition_of(tree callee)
{
    cgraph_node *node = cgraph_node::get(callee);

    if (node)
        node = node->ultimate_alias_target();
    if (!node || !node->definition || node->thunk || node->ifunc_resolver)
        return nullptr;
    return DECL_EXTERNAL(node->decl) ? nullptr : node;
}

tree inlined_function(tree block)
{
    tree origin = BLOCK_ABSTRACT_ORIGIN(block);

    return origin && TREE_CODE(origin) == FUNCTION_DECL ? origin : NULL_TREE;
}

bool is_work(gcall *call)
{
    return gimple_call_internal_p(call) || is_inexpensive_builtin(gimple_call_fndecl(call));
}

tree address_of(tree object)
{
    TREE_ADDRESSABLE(object) = true;
    return build_fold_addr_expr(object);
}

tree text_literal(const char *text)
{
    return build_string_literal(strlen(text) + 1, text);
}

tree part_of(tree variable, size_t offset, tree type)
{
    return build2(MEM_REF, type, build_fold_addr_expr(variable),
                  build_int_cst(build_pointer_type(type), offset));
}

tree record_value(tree type, Trees values)
{
    vec<constructor_elt, va_gc> *elements = nullptr;
    tree field = TYPE_FIELDS(type);

    for (tree value : values) {
        CONSTRUCTOR_APPEND_ELT(elements, field, fold_convert(TREE_TYPE(field), value));
        field = DECL_CHAIN(field);
    }

    tree record = build_constructor(type, elements);
    TREE_STATIC(record) = true;
    return record;
}

tree call(tree callee, Trees arguments)
{
    tree pointer = TREE_CODE(callee) == FUNCTION_DECL ? build_fold_addr_expr(callee) : callee;
    tree type = TREE_TYPE(TREE_TYPE(pointer));
    tree parameter = TYPE_ARG_TYPES(type);
    std::vector<tree> converted;

    for (tree argument : arguments) {
        converted.push_back(fold_convert(TREE_VALUE(parameter), argument));
        parameter = TREE_CHAIN(parameter);
    }

    tree expression =
        build_call_array(TREE_TYPE(type), pointer, converted.size(), converted.data());
    TREE_NOTHROW(expression) = true;
    return expression;
}

tree assign(tree target, tree value)
{
    return build2(MODIFY_EXPR, void_type_node, target, fold_convert(TREE_TYPE(target), value));
}

tree is_zero(tree value)
{
    return build2(EQ_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

tree is_set(tree value)
{
    return build2(NE_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

tree when(tree condition, tree then, tree otherwise)
{
    return build3(COND_EXPR, void_type_node, condition, then, otherwise);
}

tree sequence(Trees statements)
{
    tree all = build_empty_stmt(UNKNOWN_LOCATION);

    for (tree statement : statements)
        all = build2(COMPOUND_EXPR, void_type_node, all, statement);
    return all;
}

gasm *barrier()
{
    gasm *assembly = gimple_build_asm_vec("", nullptr, nullptr, nullptr, nullptr);

    gimple_asm_set_volatile(assembly, true);
    return assembly;
}

gbind *end_gimplifying(location_t location, tree statement)
{
    gimple_seq body = nullptr;
    location_t outer = input_location;

    input_location = location;
    /* The gimplifier works in place, and the builders above use a tree more than once. */
    gimplify_and_add(unshare_expr(statement), &body);
    input_location = outer;

    gbind *bind = gimple_build_bind(NULL_TREE, body, NULL_TREE);
    pop_gimplify_context(bind);
    return bind;
}

} // namespace ttrace
