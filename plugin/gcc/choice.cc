#include "plugin/gcc/choice.h"

#include "plugin/gcc/attributes.h"
#include "plugin/gcc/trees.h"

namespace ttrace
{

static const char timed_note[] = "ttrace timed";
static const char sampled_note[] = "ttrace sampled";
static const char scopes_note[] = "ttrace scopes";
static const char jump_target_note[] = "ttrace jump target";
static const char off_limits_note[] = "ttrace off limits";

static bool some_function_is_sampled;

static char *demangle(const char *symbol)
{
    constexpr int with_parameters = 1 << 0;
    constexpr int no_recursion_limit = 1 << 18;

    return cplus_demangle_v3 ? cplus_demangle_v3(symbol, with_parameters | no_recursion_limit)
                             : nullptr;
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

static tree site_arguments(const site &site)
{
    tree arguments = build_tree_list(NULL_TREE, build_int_cst(unsigned_type_node, site.line));

    for (const char *text : {site.category, site.file, site.symbol, site.name})
        arguments = tree_cons(NULL_TREE, build_string(strlen(text) + 1, text), arguments);
    return arguments;
}

static site site_from(tree arguments)
{
    site site = {};

    site.kind = TTRACE_SITE_SAMPLED;
    for (const char **text : {&site.name, &site.symbol, &site.file, &site.category}) {
        *text = TREE_STRING_POINTER(TREE_VALUE(arguments));
        arguments = TREE_CHAIN(arguments);
    }
    site.line = tree_to_uhwi(TREE_VALUE(arguments));
    return site;
}

Choice choose(tree decl, bool trivial)
{
    tree ramp = ramp_of_actor(decl);
    tree source = ramp ? ramp : decl;
    selection_function function = describe(source, symbol_of(source));

    function.trivial = trivial;
    selection_choice choice = selection_choose(the_selection(), &function);
    if (choice.kind == SELECTION_NONE || has_attribute(decl, "naked") || resolves_ifunc(decl))
        return {};
    selection_list(the_selection(), &function, &choice);

    bool timed = choice.kind == SELECTION_TIMED;
    site site = {
        timed ? TTRACE_SITE_TIMED : TTRACE_SITE_SAMPLED,          choice.name,   function.symbol,
        function.file ? remap_macro_filename(function.file) : "", function.line, choice.category};
    if (timed) {
        note(decl, timed_note);
    } else {
        note(decl, sampled_note, site_arguments(site));
        note(decl, "no_icf"); /* or it may be merged with a twin of another category */
        some_function_is_sampled = true;
    }
    return {choice.kind, site};
}

/* As the demangler would spell it, but with no template arguments of its own. */
static std::string printable_name(tree decl)
{
    constexpr int with_scope = 1;
    const std::string anonymous = "{anonymous}";
    std::string name = lang_hooks.decl_printable_name(decl, with_scope);

    for (size_t at; (at = name.find(anonymous)) != std::string::npos;)
        name.replace(at, anonymous.size(), "(anonymous namespace)");
    return name;
}

selection_kind guess_choice(tree decl)
{
    /* While the source is parsed, it is too early to fix a symbol, and a template has none. */
    std::string name = symtab->state == PARSING ? printable_name(decl) : symbol_of(decl);
    selection_function function = describe(decl, name.c_str());

    return selection_choose(the_selection(), &function).kind;
}

Choice noted_choice(tree decl)
{
    if (tree found = lookup_attribute(sampled_note, DECL_ATTRIBUTES(decl)))
        return {SELECTION_SAMPLED, site_from(TREE_VALUE(found))};
    return {has_attribute(decl, timed_note) ? SELECTION_TIMED : SELECTION_NONE, {}};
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
    note(node->decl, off_limits_note);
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

bool is_off_limits(tree decl)
{
    return has_attribute(decl, off_limits_note);
}

bool any_sampled()
{
    return some_function_is_sampled;
}

} // namespace ttrace
