/* What was chosen for each function.
 *
 * The choice is made from the source, before any optimisation, and noted on the function as an
 * attribute that no user can spell. So its clones, its OpenMP bodies and its inlined copies have it
 * too, even in the link-time optimiser, which then needs no filter.
 */
#ifndef TTRACE_GCC_CHOICE_H
#define TTRACE_GCC_CHOICE_H

#include "plugin/selection.h"
#include "plugin/site_table.h"

#include "plugin/gcc/host.h"

namespace ttrace
{

selection *the_selection();

struct Choice {
    selection_kind kind;
    struct site site;   /* unless the kind is SELECTION_NONE */
    bool may_be_traced; /* as selection_choice has it */
};

/* Decides on a definition, lists it and notes it. */
Choice choose(tree decl, bool trivial);

/* What the calls of a function get, if this compilation does not define it. It is noted too. */
Choice choice_for_calls(tree callee);

/* Asks that of every callee, while there is a filter to ask: link-time optimisation may have none.
 */
void choose_library_calls();

/* Whether a `yields` rule names it. */
bool yields(tree callee);

/* What would be chosen for the user's function, of which only the declaration is known. */
selection_kind guess_choice(tree decl);

/* The ramp, if the function holds a coroutine's body; otherwise NULL_TREE. */
tree ramp_of_actor(tree decl);

/* What choose() noted: the kind, and for a sampled function, its site. */
Choice noted_choice(tree decl);

/* Whether the function calls a scope hook, be it timed or not. */
void note_scopes(tree decl);
bool has_scopes(tree decl);

/* Whether the function is the callee of a `musttail` call. */
void note_jump_target(tree decl);
bool is_jump_target(tree decl);

/* An ifunc's resolver, and so whatever it calls, may run before there are thread-locals. Call this
 * once the call graph is built: those functions are then off limits to sampled stores. */
void protect_resolvers();
void put_off_limits(tree decl);
bool is_off_limits(tree decl);

/* Whether this compilation has a sampled function, or a call that a `lib:` rule takes. */
bool needs_late_pass();

} // namespace ttrace

#endif
