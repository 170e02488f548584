/* The GCC back end's entry point: options, callbacks and the places of its passes. */
#include "plugin/gcc/attributes.h"
#include "plugin/gcc/choice.h"
#include "plugin/gcc/passes.h"
#include "plugin/gcc/trees.h"
#include "plugin/gcc/word.h"

#include <cpplib.h>
#include <plugin-version.h>

/* Weak, like the rest of the front end in host.h. */
#pragma GCC visibility push(default)
extern decltype(cpp_define) cpp_define __attribute__((weak));
extern decltype(cpp_get_callbacks) cpp_get_callbacks __attribute__((weak));
extern decltype(cpp_get_deps) cpp_get_deps __attribute__((weak));
extern decltype(cpp_get_options) cpp_get_options __attribute__((weak));
#pragma GCC visibility pop

namespace ttrace
{

/* Prints a line marker, for compiler caches: see selection_filter_stamp(). */
static void mark_in_output(const char *file)
{
    const line_map *map = linemap_add(line_table, LC_RENAME, 0, file, 0);

    cpp_get_callbacks(parse_in)->file_change(parse_in, linemap_check_ordinary(map));
}

/* With -g3 the compiler notes each macro in debug information that it has not set up yet. */
static void define_macro()
{
    auto &listener = cpp_get_callbacks(parse_in)->define;
    auto usual = std::exchange(listener, flag_preprocess_only ? listener : nullptr);

    cpp_define(parse_in, (TTRACE_MACRO "=" + std::to_string(TTRACE_ABI)).c_str());
    listener = usual;
}

/* The pragmas are registered when the preprocessor is ready and has read nothing, also under -E. */
static void prepare_preprocessor()
{
    if (cpp_get_options(parse_in)->preprocessed)
        return;
    define_macro();

    const char *filter = selection_filter_path(the_selection());
    mkdeps *dependencies = cpp_get_deps(parse_in);
    if (filter && dependencies)
        deps_add_dep(dependencies, filter);
    if (filter && flag_preprocess_only) {
        mark_in_output(filter);
        mark_in_output(selection_filter_stamp(the_selection()));
    }
}

/* The target's options are not settled yet when the plugin is loaded. */
static void check_target()
{
    if (!target_is_supported())
        fatal_error(UNKNOWN_LOCATION, "ttrace: only 64-bit x86-64 and aarch64 code can be traced; "
                                      "build for one of those, or without the plugin");
}

/* Paths are left out: they change when a compiler is moved, as conda's is. */
static std::string identity_of(const plugin_gcc_version &version)
{
    std::string identity = std::string(version.basever) + version.datestamp + version.revision;

    for (const char *word = version.configuration_arguments; *word; word += strspn(word, " ")) {
        std::string argument(word, strcspn(word, " "));

        word += argument.size();
        if (argument.find('/') == std::string::npos)
            identity += argument;
    }
    return identity;
}

template <void (*Callback)()>
static void on(const char *plugin, plugin_event event)
{
    register_callback(plugin, event, [](void *, void *) { Callback(); }, nullptr);
}

static void add_pass(const char *plugin, Pass *pass, pass_positioning_ops where, const char *other)
{
    register_pass_info position = {pass, other, 1, where};

    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

static void install(const char *plugin)
{
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                      const_cast<ggc_root_tab *>(kept_trees));
    on<register_attributes>(plugin, PLUGIN_ATTRIBUTES);
    on<prepare_preprocessor>(plugin, PLUGIN_PRAGMAS);
    for (plugin_event event : {PLUGIN_FINISH_DECL, PLUGIN_FINISH_PARSE_FUNCTION})
        register_callback(
            plugin, event, [](void *decl, void *) { review_declaration(static_cast<tree>(decl)); },
            nullptr);
    on<check_target>(plugin, PLUGIN_START_UNIT);
    on<finish_early_passes>(plugin, PLUGIN_ALL_IPA_PASSES_START);
    on<finish_late_pass>(plugin, PLUGIN_ALL_PASSES_END);
    on<write_adoption_stub>(plugin, PLUGIN_FINISH_UNIT);
    add_pass(plugin, new Pass("ttrace_early", early_pass), PASS_POS_INSERT_BEFORE, "omplower");
    add_pass(plugin, new Pass("ttrace_late", late_pass), PASS_POS_INSERT_AFTER, "optimized");
}

} // namespace ttrace

#pragma GCC visibility push(default)

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    if (ttrace::identity_of(*version) != ttrace::identity_of(gcc_version)) {
        error("ttrace: its back end was built for another build of GCC (%s, %s) than this one "
              "(%s, %s); build ttrace again with this compiler",
              gcc_version.basever, gcc_version.datestamp, version->basever, version->datestamp);
        return 1;
    }
    for (int i = 0; i < plugin->argc; i++) {
        const plugin_argument &argument = plugin->argv[i];

        if (const char *problem =
                selection_set_option(ttrace::the_selection(), argument.key, argument.value))
            error_at(UNKNOWN_LOCATION, "ttrace: %s", problem);
    }
    ttrace::install(plugin->base_name);
    return 0;
}

#pragma GCC visibility pop
