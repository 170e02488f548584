/* The `Code` of plugin/enrollment.h, as statements of the function that is being defined. */
#ifndef TTRACE_GCC_PLAIN_CODE_H
#define TTRACE_GCC_PLAIN_CODE_H

#include "plugin/enrollment.h"

#include "plugin/gcc/trees.h"

namespace ttrace
{

class PlainCode
{
public:
    using Value = tree;

    explicit PlainCode(tree module) : module_(module) {}

    tree statements() const { return statements_ ? statements_ : sequence({}); }

    static tree number(uint64_t value) { return build_int_cst(ptr_type_node, value); }
    static tree text(const char *text) { return fold_convert(ptr_type_node, text_literal(text)); }
    static tree symbol(const char *name, Reference reference);
    static size_t parked_offset() { return ttrace::parked_offset; }
    tree module() const { return module_; }
    tree thread_pointer();
    tree load(tree base, size_t offset, size_t size);
    void store(tree base, size_t offset, size_t size, tree value);
    tree call(tree callee, Trees arguments);

    template <typename IfEqual, typename Otherwise>
    tree choose(tree left, tree right, IfEqual if_equal, Otherwise otherwise)
    {
        tree result = local_variable(ptr_type_node);
        tree first = arm(result, if_equal);

        add(when(build2(EQ_EXPR, boolean_type_node, left, right), first, arm(result, otherwise)));
        return result;
    }

private:
    template <typename Body>
    tree arm(tree result, Body body)
    {
        tree outer = std::exchange(statements_, NULL_TREE);

        add(assign(result, body()));
        return std::exchange(statements_, outer);
    }

    void add(tree statement);
    tree computed(tree expression);

    tree module_;
    tree statements_ = NULL_TREE;
};

} // namespace ttrace

#endif
