#include "common/filter/cxx_name.h"
#include "plugin/calls.h"

#include "plugin/gcc/choice.h"

#include "plugin/gcc/attributes.h"
#include "plugin/gcc/trees.h"

namespace ttrace
{

static const char timed_note[] = "ttrace timed";
static const char sampled_note[] = "ttrace sampled";
static const char call_note[] = "ttrace call";
static const char scopes_note[] = "ttrace scopes";
static const char jump_target_note[] = "ttrace jump target";
static const char off_limits_note[] = "ttrace off limits";

static bool late_pass_has_work;

/* Nearly as the demangler would spell it. */
static std::string printable_name(tree decl)
{
    constexpr int with_scope = 1;
    const std::string anonymous = "{anonymous}";
    std::string name = lang_hooks.decl_printable_name(decl, with_scope);

    for (size_t at; (at = name.find(anonymous)) != std::string::npos;)
        name.replace(at, anonymous.size(), CXX_ANONYMOUS_NAMESPACE);
    return name;
}

/* Before GCC 13 no demangler reads the symbols of a C++ module, so the front end has to say. */
static char *signature_from_source(const char *symbol)
{
    symtab_node *node = in_lto_p ? nullptr : symtab_node::get_for_asmname(get_identifier(symbol));

    return node ? xstrdup((printable_name(node->decl) + "()").c_str()) : nullptr;
}

static char *demangle(const char *symbol)
{
    constexpr int with_parameters = 1 << 0;
    constexpr int no_recursion_limit = 1 << 18;
    char *signature = cplus_demangle_v3
                          ? cplus_demangle_v3(symbol, with_parameters | no_recursion_limit)
                          : nullptr;

    return signature ? signature : signature_from_source(symbol);
}

selection *the_selection()
{
    static selection *const chooser = selection_create(demangle);

    return chooser;
}

tree ramp_of_actor(tree decl)
{
    tree ramp = coro_get_ramp_function ? coro_get_ramp_function(decl) : NULL_TREE;

    return ramp && coro_get_actor_function(ramp) == decl ? ramp : NULL_TREE;
}

/* Only the C++ front end knows, and it tells whoever writes debug information. */
static bool is_defaulted(tree decl)
{
    constexpr int dwarf_at_defaulted = 0x8b;

    return lang_hooks.decls.decl_dwarf_attribute(decl, dwarf_at_defaulted) > 0;
}

static selection_function describe(tree decl, const char *symbol)
{
    location_t location = linemap_resolve_location(line_table, DECL_SOURCE_LOCATION(decl),
                                                   LRK_MACRO_EXPANSION_POINT, nullptr);
    expanded_location place = expand_location(location);
    selection_function function = {};

    function.symbol = symbol;
    function.file = place.file;
    function.line = place.line;
    function.system = place.sysp;
    function.generated =
        (DECL_ARTIFICIAL(decl) && !DECL_LAMBDA_FUNCTION_P(decl)) || is_defaulted(decl);
    function.exported = TREE_PUBLIC(decl) && !DECL_DECLARED_INLINE_P(decl);
    function.always_inline = has_attribute(decl, "always_inline");
    read_attributes(decl, &function);
    return function;
}

static bool resolves_ifunc(tree decl)
{
    cgraph_node *node = nullptr;
    static const std::set<std::string> resolvers = [&] {
        std::set<std::string> symbols;
        FOR_EACH_FUNCTION (node)
            if (tree attribute = lookup_attribute("ifunc", DECL_ATTRIBUTES(node->decl)))
                symbols.insert(TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute))));
        return symbols;
    }();

    return resolvers.count(symbol_of(decl)) != 0;
}

/* An inlined constructor is known by the abstract one of which it is a variant. */
static void note(tree decl, const char *name, tree arguments = NULL_TREE)
{
    for (tree noted : {decl, DECL_ORIGIN(decl)})
        if (!has_attribute(noted, name))
            add_attribute(noted, name, arguments);
}

static Choice choice_from(const selection_choice &choice, const selection_function &function)
{
    site site = {choice.kind == SELECTION_TIMED ? TTRACE_SITE_TIMED : TTRACE_SITE_SAMPLED,
                 choice.name,
                 function.symbol,
                 function.file ? remap_macro_filename(function.file) : "",
                 function.line,
                 choice.category ? choice.category : "",
                 choice.library};

    return {choice.kind, site, choice.may_be_traced};
}

static tree note_arguments(const Choice &choice)
{
    const site &site = choice.site;
    tree arguments = NULL_TREE;

    for (unsigned number :
         {unsigned{choice.may_be_traced}, unsigned{site.library}, unsigned{site.kind}, site.line})
        arguments = tree_cons(NULL_TREE, build_int_cst(unsigned_type_node, number), arguments);
    for (const char *text : {site.category, site.file, site.symbol, site.name})
        arguments = tree_cons(NULL_TREE, build_string(strlen(text) + 1, text), arguments);
    return arguments;
}

/* Its strings outlive the function that has the note. */
static Choice choice_in_note(tree note)
{
    static std::set<tree> kept;
    if (kept.insert(note).second)
        keep(note);

    auto next = [arguments = TREE_VALUE(note)]() mutable {
        return TREE_VALUE(std::exchange(arguments, TREE_CHAIN(arguments)));
    };
    Choice choice = {};
    site &site = choice.site;

    for (const char **text : {&site.name, &site.symbol, &site.file, &site.category})
        *text = TREE_STRING_POINTER(next());
    site.line = tree_to_uhwi(next());
    site.kind = static_cast<ttrace_site_kind>(tree_to_uhwi(next()));
    site.library = tree_to_uhwi(next());
    choice.may_be_traced = tree_to_uhwi(next());
    choice.kind = site.kind == TTRACE_SITE_TIMED ? SELECTION_TIMED : SELECTION_SAMPLED;
    return choice;
}

Choice choose(tree decl, bool trivial)
{
    tree ramp = ramp_of_actor(decl);
    tree source = ramp ? ramp : decl;
    selection_function function = describe(source, symbol_of(source));

    function.trivial = trivial;
    function.never |= resolves_ifunc(decl);
    selection_choice chosen = selection_record(the_selection(), &function);
    Choice choice = choice_from(chosen, function);
    if (chosen.timed_by_callers && !ramp)
        define_marker(selection_timed_marker(the_selection(), function.symbol), Reach::Process);
    if (choice.kind == SELECTION_TIMED) {
        note(decl, timed_note);
    } else if (choice.kind == SELECTION_SAMPLED) {
        note(decl, sampled_note, note_arguments(choice));
        note(decl, "no_icf"); /* or it may be merged with a twin of another category */
        late_pass_has_work = true;
    }
    return choice;
}

/* GCC has declarations of its own for much of libc, and for operator new. */
static bool is_systems(tree decl)
{
    return fndecl_built_in_p(decl) || DECL_IS_REPLACEABLE_OPERATOR(decl) || DECL_ARTIFICIAL(decl) ||
           in_system_header_at(DECL_SOURCE_LOCATION(decl));
}

/* NULL for a built-in function that has no namesake in a library. */
static const char *library_symbol(tree callee)
{
    const char *symbol = symbol_of(callee);

    if (fndecl_built_in_p(callee, BUILT_IN_MEMCMP_EQ))
        return "memcmp";
    for (const char *prefix : {"__builtin_", "__atomic_", "__sync_", "_Unwind_"})
        if (starts_with(symbol, prefix))
            return nullptr;
    return calls_may_be_traced(symbol) ? symbol : nullptr;
}

static void choose_for_calls(tree callee)
{
    const char *symbol = library_symbol(callee);

    if (!symbol)
        return;

    selection_function function = selection_callee(symbol, is_systems(callee));
    function.never = has_attribute(callee, "no_ttrace");
    Choice choice = choice_from(selection_record(the_selection(), &function), function);
    if (choice.kind != SELECTION_NONE) {
        add_attribute(callee, call_note, note_arguments(choice));
        late_pass_has_work = true;
    }
}

Choice choice_for_calls(tree callee)
{
    static std::set<unsigned> asked;

    if (cgraph_node *node = cgraph_node::get(callee)) {
        node = node->ultimate_alias_target();
        if ((node->definition && !DECL_EXTERNAL(node->decl)) || node->in_other_partition)
            return {};
        callee = node->decl;
    }
    if (selection_filter_path(the_selection()) && !has_attribute(callee, call_note) &&
        asked.insert(DECL_UID(callee)).second)
        choose_for_calls(callee);

    tree found = lookup_attribute(call_note, DECL_ATTRIBUTES(callee));
    return found ? choice_in_note(found) : Choice();
}

void choose_library_calls()
{
    cgraph_node *node = nullptr;

    FOR_EACH_FUNCTION (node)
        if (node->callers)
            choice_for_calls(node->decl);
    late_pass_has_work |= selection_takes_implied_calls(the_selection());
}

bool yields(tree callee)
{
    return !fndecl_built_in_p(callee) && selection_yields(the_selection(), symbol_of(callee));
}

selection_kind guess_choice(tree decl)
{
    /* While the source is parsed, it is too early to fix a symbol, and a template has none. */
    std::string name = symtab->state == PARSING ? printable_name(decl) : symbol_of(decl);
    selection_function function = describe(decl, name.c_str());

    return function.system ? SELECTION_NONE : selection_choose(the_selection(), &function).kind;
}

Choice noted_choice(tree decl)
{
    if (tree found = lookup_attribute(sampled_note, DECL_ATTRIBUTES(decl)))
        return choice_in_note(found);
    return {has_attribute(decl, timed_note) ? SELECTION_TIMED : SELECTION_NONE, {}, false};
}

void note_scopes(tree decl)
{
    note(decl, scopes_note);
}

bool has_scopes(tree decl)
{
    return has_attribute(decl, scopes_note);
}

void note_jump_target(tree decl)
{
    note(decl, jump_target_note);
}

bool is_jump_target(tree decl)
{
    return has_attribute(decl, jump_target_note);
}

static void protect(cgraph_node *node)
{
    if (!node->definition || is_off_limits(node->decl))
        return;
    put_off_limits(node->decl);
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        protect(call->callee->ultimate_alias_target());
}

void protect_resolvers()
{
    cgraph_node *node = nullptr;

    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    if (resolves_ifunc(node->decl))
        protect(node);
}

void put_off_limits(tree decl)
{
    note(decl, off_limits_note);
}

bool is_off_limits(tree decl)
{
    return has_attribute(decl, off_limits_note);
}

bool needs_late_pass()
{
    return late_pass_has_work;
}

} // namespace ttrace
