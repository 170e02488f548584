#include "plugin/gcc/attributes.h"

#include "plugin/gcc/trees.h"

namespace ttrace
{

static tree category_literal(tree arguments)
{
    return tree_strip_any_location_wrapper(TREE_VALUE(arguments));
}

static const char *check_arguments(tree arguments)
{
    if (!arguments)
        return nullptr;

    tree literal = category_literal(arguments);
    if (TREE_CHAIN(arguments) || TREE_CODE(literal) != STRING_CST ||
        TYPE_PRECISION(TREE_TYPE(TREE_TYPE(literal))) != CHAR_BIT)
        return SELECTION_BAD_ARGUMENTS;
    return selection_check_category(TREE_STRING_POINTER(literal), TREE_STRING_LENGTH(literal) - 1);
}

/* GCC's own checks of where an attribute stands are only warnings, so these are made here. */
static tree handle_attribute(tree *node, tree name, tree arguments, int flags, bool *dropped)
{
    *dropped = true;
    if (!DECL_P(*node) && (flags & (ATTR_FLAG_DECL_NEXT | ATTR_FLAG_FUNCTION_NEXT)))
        return tree_cons(name, arguments, NULL_TREE); /* as in `char *TTRACE f(void)` */

    location_t location = DECL_P(*node) ? DECL_SOURCE_LOCATION(*node) : input_location;
    const char *problem = check_arguments(arguments);
    if (TREE_CODE(*node) != FUNCTION_DECL)
        error_at(location, "ttrace: the attribute %qE applies only to functions", name);
    else if (arguments && is_attribute_p("no_ttrace", name))
        error_at(location, "ttrace: %s", SELECTION_NEEDLESS_ARGUMENT);
    else if (problem)
        error_at(location, "ttrace: %s", problem);
    else
        *dropped = false;
    return NULL_TREE;
}

void register_attributes()
{
    static const attribute_spec attributes[] = {
        {"ttrace", 0, -1, false, false, false, false, handle_attribute, nullptr},
        {"no_ttrace", 0, -1, false, false, false, false, handle_attribute, nullptr},
    };

    for (const attribute_spec &attribute : attributes)
        register_attribute(&attribute);
}

void read_attributes(tree decl, selection_function *function)
{
    function->never = has_attribute(decl, "no_ttrace");
    for (tree found = DECL_ATTRIBUTES(decl); (found = lookup_attribute("ttrace", found));
         found = TREE_CHAIN(found)) {
        function->annotated = true;
        if (!TREE_VALUE(found))
            continue;

        const char *category = TREE_STRING_POINTER(category_literal(TREE_VALUE(found)));
        if (function->category && strcmp(function->category, category) != 0)
            error_at(DECL_SOURCE_LOCATION(decl),
                     "ttrace: %qD is declared in two categories, %qs and %qs; keep one", decl,
                     category, function->category);
        function->category = category;
    }
}

} // namespace ttrace
