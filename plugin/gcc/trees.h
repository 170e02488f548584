/* Short ways to build the declarations and expressions that the back end emits. */
#ifndef TTRACE_GCC_TREES_H
#define TTRACE_GCC_TREES_H

#include "plugin/gcc/host.h"

namespace ttrace
{

using Trees = std::initializer_list<tree>;

/* Keeps a tree that only the plugin refers to from the garbage collector. */
tree keep(tree node);
extern const ggc_root_tab kept_trees[];

/* ---- Declarations ---- */

const char *symbol_of(tree decl);
bool has_attribute(tree decl, const char *name);
void add_attribute(tree decl, const char *name, tree arguments = NULL_TREE);
tree function_type(tree result, Trees parameters);
tree record_type(const char *name, Trees field_types);

/* A variable of the current function. */
tree local_variable(tree type);

/* The same, for the caller to declare in a GIMPLE_BIND of its own. */
tree bound_variable(tree type, const char *name);

/* A variable or function of this object file. It is defined by one of the two below. */
tree local_symbol(const char *name, tree type);

/* Makes it one that every object file of the module may define, and no other module sees. Link-time
 * optimisation leaves its name alone, since references to it may come later. */
void share_in_module(tree decl);

tree external_symbol(const char *name, tree type);

/* The same, but its address is null if nothing defines it. */
tree optional_symbol(const char *name, tree type);

/* Defines a weak constant whose address says something to other object files. */
enum class Reach { Module, Process };
void define_marker(const char *name, Reach reach);

/* A local constant with these bytes, yet to be defined by define_variable() with DECL_INITIAL. */
tree text_variable(const char *name, const char *bytes, size_t size);

/* `initial` may be NULL_TREE, for zeros. */
void define_variable(tree variable, tree initial);

/* `body` is given the parameters. The function is never traced or instrumented. */
template <typename Body>
void define_function(tree decl, Body body);

/* The definition that this compilation will emit for a callee, or null. */
cgraph_node *definition_of(tree callee);

/* The function of which the block is an inlined call, or NULL_TREE. */
tree inlined_function(tree block);

/* Whether the call becomes a few instructions, or none. */
bool is_work(gcall *call);

/* ---- Expressions ---- */

tree address_of(tree object);
tree text_literal(const char *text);

/* The `type` that lies `offset` bytes into a variable. */
tree part_of(tree variable, size_t offset, tree type);

/* The fields that are left out are zeros. */
tree record_value(tree type, Trees values);

/* `callee` is a function or a pointer to one. The call does not throw. */
tree call(tree callee, Trees arguments = {});

tree assign(tree target, tree value);
tree is_zero(tree value);
tree is_set(tree value);
tree when(tree condition, tree then, tree otherwise = NULL_TREE);
tree sequence(Trees statements);

/* Empty assembly, across which nothing with a side effect moves. */
gasm *barrier();

/* Before the CFG is built: the statement in GIMPLE, with its variables declared inside. */
template <typename Build>
gbind *gimplified(location_t location, Build build);

/* ---- The templates' bodies ---- */

std::vector<tree> begin_function(tree decl);
void end_function(tree decl, gbind *body);
gbind *end_gimplifying(location_t location, tree statement);

template <typename Build>
gbind *gimplified(location_t location, Build build)
{
    push_gimplify_context();
    return end_gimplifying(location, build());
}

template <typename Body>
void define_function(tree decl, Body body)
{
    std::vector<tree> parameters = begin_function(decl);
    end_function(decl, gimplified(UNKNOWN_LOCATION, [&] { return body(parameters); }));
}

} // namespace ttrace

#endif
