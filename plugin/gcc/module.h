/* What all object files of a module share: `struct ttrace_module`, and the search for the runtime.
 */
#ifndef TTRACE_GCC_MODULE_H
#define TTRACE_GCC_MODULE_H

#include "plugin/gcc/trees.h"

/* The place of one of the module's hooks, for module_hook() and module_field_read(). */
#define TTRACE_FIELD(name) offsetof(struct ttrace_module, name)

namespace ttrace
{

/* A field of the module. */
tree module_field(size_t offset, tree type);
tree module_hook(size_t offset, tree result, Trees parameters);

/* The field `before` or `after`, and a statement that calls it if it is set. */
tree special_call_hook(size_t offset);
tree call_special_hook(size_t offset, ttrace_call kind, tree position);

/* Stands for `struct ttrace_position`. */
tree position_type();

/* In SSA form: the offset of the module's field that `value` was loaded from, or -1. */
HOST_WIDE_INT module_field_read(tree value);

/* Whether any code so far refers to the module, through ttrace.h or the plugin. */
bool module_is_used();

/* Defines the module and module_enroller() in this object file. It has to precede optimisation. */
void module_define();

/* void (const struct ttrace_unit *, struct ttrace_word *): what a unit's constructor calls. */
tree module_enroller();

} // namespace ttrace

#endif
