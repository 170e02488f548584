#include "plugin/back_end.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#include "plugin/gcc/bootstrap.h"

namespace ttrace
{

/* `.weak` holds for a whole object file, so it must not weaken a reference of the user's. */
static tree optional_function(const char *name, tree type)
{
    bool is_needed = symtab_node::get_for_asmname(get_identifier(name));
    tree decl = external_symbol(name, type);

    if (!is_needed)
        declare_weak(decl);
    return build_fold_addr_expr(decl);
}

static tree libc_call(const char *name, tree result, Trees parameters = {}, Trees arguments = {})
{
    return call(external_symbol(name, function_type(result, parameters)), arguments);
}

/* dlsym() is weak for the sake of a libc that keeps it in libdl, and of static programs. */
static tree load_runtime(tree found)
{
    tree text = const_ptr_type_node;
    tree dlsym = optional_function("dlsym", function_type(ptr_type_node, {ptr_type_node, text}));
    tree dlerror = optional_function("dlerror", function_type(ptr_type_node, {}));
    tree open =
        local_variable(build_pointer_type(function_type(ptr_type_node, {text, integer_type_node})));
    tree library = local_variable(ptr_type_node);
    auto try_open = [&](const char *path, int flags) {
        tree opened = call(open, {text_literal(path), build_int_cst(integer_type_node, flags)});
        return when(is_zero(library), assign(library, opened));
    };
    tree search = sequence({
        assign(library, null_pointer_node),
        try_open(TTRACE_SONAME, RTLD_NOW | RTLD_NOLOAD),
        try_open(back_end_runtime_path(), RTLD_NOW),
        try_open(TTRACE_SONAME, RTLD_NOW),
        when(is_set(library),
             assign(found, call(dlsym, {library, text_literal(TTRACE_ENROLL_SYMBOL)}))),
    });

    return when(is_set(dlsym),
                sequence({
                    assign(open, call(dlsym, {null_pointer_node, text_literal("dlopen")})),
                    when(is_set(open), search),
                    when(is_set(dlerror), call(dlerror)),
                }));
}

static tree warn_once()
{
    tree thread = call(builtin_decl_explicit(BUILT_IN_THREAD_POINTER));
    tree pointer = local_variable(build_pointer_type(uint32_type_node));
    tree flag =
        build2(MEM_REF, uint32_type_node, pointer,
               build_int_cst(TREE_TYPE(pointer), parked_offset + offsetof(ttrace_word, context)));
    tree warned = build_int_cst(uint32_type_node, TTRACE_WARNED);
    tree write = libc_call(
        TTRACE_WRITE_SYMBOL, long_integer_type_node,
        {integer_type_node, const_ptr_type_node, size_type_node},
        {size_int(STDERR_FILENO), text_literal(TTRACE_MISSING), size_int(strlen(TTRACE_MISSING))});

    return sequence({
        assign(pointer, thread),
        when(build2(NE_EXPR, boolean_type_node, flag, warned),
             sequence({assign(flag, warned), write})),
    });
}

tree find_runtime(tree enroll)
{
    tree linked = optional_function(TTRACE_ENROLL_SYMBOL, TREE_TYPE(TREE_TYPE(enroll)));
    tree found = local_variable(ptr_type_node);
    tree errno_pointer = local_variable(integer_ptr_type_node);
    tree errno_value = build_simple_mem_ref(errno_pointer);
    tree old_errno = local_variable(integer_type_node);
    tree secure = libc_call(TTRACE_GETAUXVAL_SYMBOL, long_unsigned_type_node,
                            {long_unsigned_type_node}, {size_int(AT_SECURE)});
    tree search = sequence({load_runtime(found), when(is_zero(found), warn_once())});

    return sequence({
        assign(errno_pointer, libc_call("__errno_location", integer_ptr_type_node)),
        assign(old_errno, errno_value),
        libc_call(TTRACE_ANCHOR_SYMBOL, const_ptr_type_node),
        assign(found, linked),
        when(is_zero(found), when(is_zero(secure), search)),
        assign(enroll, found),
        assign(errno_value, old_errno),
    });
}

} // namespace ttrace
