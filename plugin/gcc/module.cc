#include "plugin/gcc/plain_code.h"

#include "plugin/gcc/module.h"

namespace ttrace
{

/* Clang's objects have their own, so that neither back end depends on the other's. */
static const char enroller_symbol[] = "ttrace_gcc_enroll_2";

/* It has the shape of ttrace.h's, or link-time optimisation would warn of a mismatch. */
static tree module_type()
{
    tree hook = ptr_type_node;

    static_assert(sizeof(ttrace_module) == 11 * sizeof(uint64_t));
    return record_type("ttrace_module", {long_integer_type_node, hook, hook, hook, hook, hook, hook,
                                         hook, hook, hook, uint64_type_node});
}

/* At link time the compiler has defined it, though perhaps for another partition. */
static tree shared_symbol(const char *name, tree type)
{
    symtab_node *known = in_lto_p ? symtab_node::get_for_asmname(get_identifier(name)) : nullptr;

    if (known)
        return keep(known->decl);

    tree decl = in_lto_p ? external_symbol(name, type) : local_symbol(name, type);
    share_in_module(decl);
    return decl;
}

static tree module_variable;

/* It is defined at once. If all that refers to it turned out to be dead, GCC would drop the bare
 * declaration, and make it read-only in passing. */
static tree the_module()
{
    if (module_variable)
        return module_variable;

    tree module = module_variable = shared_symbol(TTRACE_MODULE_SYMBOL, module_type());
    if (!in_lto_p)
        define_variable(module, record_value(TREE_TYPE(module), {ssize_int(parked_offset)}));
    return module;
}

tree module_field(size_t offset, tree type)
{
    return part_of(the_module(), offset, type);
}

tree module_hook(size_t offset, tree result, Trees parameters)
{
    return module_field(offset, build_pointer_type(function_type(result, parameters)));
}

/* Without optimisation, ttrace.h reaches the module through copies of its address. */
static tree original(tree value)
{
    while (TREE_CODE(value) == SSA_NAME) {
        gimple *definition = SSA_NAME_DEF_STMT(value);

        if (!gimple_assign_single_p(definition) && !gimple_assign_cast_p(definition))
            break;
        value = gimple_assign_rhs1(definition);
    }
    return value;
}

static HOST_WIDE_INT offset_in_module(tree reference)
{
    HOST_WIDE_INT offset = 0;

    for (; TREE_CODE(reference) == COMPONENT_REF; reference = TREE_OPERAND(reference, 0)) {
        tree field = TREE_OPERAND(reference, 1);

        if (!tree_fits_shwi_p(DECL_FIELD_OFFSET(field)))
            return -1;
        offset += int_byte_position(field);
    }
    if (TREE_CODE(reference) == MEM_REF) {
        tree pointer = original(TREE_OPERAND(reference, 0));

        if (TREE_CODE(pointer) != ADDR_EXPR)
            return -1;
        offset += int_cst_value(TREE_OPERAND(reference, 1));
        reference = TREE_OPERAND(pointer, 0);
    }

    bool is_module = VAR_P(reference) && TREE_PUBLIC(reference) && DECL_NAME(reference) &&
                     id_equal(DECL_NAME(reference), TTRACE_MODULE_SYMBOL);
    return is_module ? offset : -1;
}

/* Where the optimiser has copied a load into several paths, the value is a phi of the copies. */
static HOST_WIDE_INT field_read(tree value, int depth)
{
    value = original(value);
    if (TREE_CODE(value) != SSA_NAME)
        return offset_in_module(value);

    gphi *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value));
    HOST_WIDE_INT offset = -1;
    for (unsigned i = 0; phi && depth > 0 && offset < 0 && i < gimple_phi_num_args(phi); i++)
        offset = field_read(gimple_phi_arg_def(phi, i), depth - 1);
    return offset;
}

HOST_WIDE_INT module_field_read(tree value)
{
    constexpr int max_nested_phis = 2;

    return field_read(value, max_nested_phis);
}

bool module_is_used()
{
    return module_variable || symtab_node::get_for_asmname(get_identifier(TTRACE_MODULE_SYMBOL));
}

tree module_enroller()
{
    static tree enroller = shared_symbol(
        enroller_symbol, function_type(void_type_node, {const_ptr_type_node, ptr_type_node}));

    return enroller;
}

void module_define()
{
    add_attribute(module_enroller(), "cold");
    define_function(module_enroller(), [](const std::vector<tree> &parameters) {
        PlainCode code(address_of(the_module()));

        Enrollment(code).enroll(fold_convert(ptr_type_node, parameters[0]), parameters[1]);
        return code.statements();
    });
}

/* The load is volatile so that it stays where it is: the late pass makes the word whole there. */
tree special_call_hook(size_t offset)
{
    tree field = module_hook(offset, void_type_node, {uint32_type_node, ptr_type_node});

    TREE_THIS_VOLATILE(field) = TREE_SIDE_EFFECTS(field) = true;
    return field;
}

tree call_special_hook(size_t offset, ttrace_call kind, tree position)
{
    tree field = special_call_hook(offset);
    tree hook = local_variable(TREE_TYPE(field));

    return sequence({
        assign(hook, field),
        when(is_set(hook), call(hook, {size_int(kind), position})),
    });
}

tree position_type()
{
    return build_array_type_nelts(uint64_type_node, sizeof(ttrace_position) / sizeof(uint64_t));
}

} // namespace ttrace
