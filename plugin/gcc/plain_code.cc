#include "plugin/gcc/plain_code.h"

namespace ttrace
{

static tree any_function_type()
{
    return build_varargs_function_type_list(ptr_type_node, ptr_type_node, NULL_TREE);
}

tree PlainCode::symbol(const char *name, Reference reference)
{
    bool is_function = reference == Reference::Function || reference == Reference::OptionalFunction;
    tree type = is_function ? any_function_type() : ptr_type_node;
    tree decl = reference == Reference::Function ? external_symbol(name, type)
                                                 : optional_symbol(name, type);

    if (reference == Reference::Marker && DECL_EXTERNAL(decl))
        share_in_module(decl);
    return fold_convert(ptr_type_node, address_of(decl));
}

void PlainCode::add(tree statement)
{
    statements_ = statements_ ? sequence({statements_, statement}) : statement;
}

tree PlainCode::computed(tree expression)
{
    tree result = local_variable(ptr_type_node);

    add(assign(result, expression));
    return result;
}

tree PlainCode::thread_pointer()
{
    return computed(ttrace::call(builtin_decl_explicit(BUILT_IN_THREAD_POINTER)));
}

/* It is of any type, as far as aliasing goes. */
static tree memory_at(tree base, size_t offset, size_t size)
{
    return build2(MEM_REF, size == sizeof(uint32_t) ? uint32_type_node : uint64_type_node, base,
                  build_int_cst(build_pointer_type(char_type_node), offset));
}

tree PlainCode::load(tree base, size_t offset, size_t size)
{
    return computed(fold_convert(uint64_type_node, memory_at(computed(base), offset, size)));
}

void PlainCode::store(tree base, size_t offset, size_t size, tree value)
{
    add(assign(memory_at(computed(base), offset, size), fold_convert(uint64_type_node, value)));
}

tree PlainCode::call(tree callee, Trees arguments)
{
    std::vector<tree> values(arguments);
    tree pointer = local_variable(build_pointer_type(any_function_type()));
    TREE_THIS_VOLATILE(pointer) = TREE_SIDE_EFFECTS(pointer) = true;

    tree expression = build_call_array(ptr_type_node, pointer, values.size(), values.data());

    TREE_NOTHROW(expression) = true;
    add(assign(pointer, callee));
    return computed(expression);
}

} // namespace ttrace
