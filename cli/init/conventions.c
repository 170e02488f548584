#include "cli/init/conventions.h"

#include "cli/base/names.h"

#include <fnmatch.h>
#include <string.h>

/* Each list holds globs, and ends with NULL. */
static const char *const source_folders[] = {"src", "source", "sources", NULL};
static const char *const header_folders[] = {"include", "inc", NULL};
static const char *const private_folders[] = {"detail", "details", "impl", "internal", NULL};
static const char *const bundle_folders[] = {
    "deps",     "_deps",     "dependencies", "extern",      "external",   "externals", "vendor",
    "vendored", "3rd*party", "third*party",  "subprojects", "submodules", NULL};
static const char *const test_folders[] = {
    "test",       "tests",  "testing", "testsuite",   "test[-_]*", "*[-_]test", "*[-_]tests",
    "unit*test*", "gtest*", "gmock*",  "googletest*", "catch2",    "doctest",   "example",
    "examples",   "fuzz",   "fuzzing", "fuzzer",      "fuzzers",   "*[-_]fuzz", NULL};
/* Below src/, these are more likely to be parts of the program. */
static const char *const showcase_folders[] = {
    "doc",   "docs",      "documentation", "sample",  "samples",  "demo",      "demos",
    "bench", "benchmark", "benchmarks",    "benches", "tutorial", "tutorials", NULL};
static const char *const test_stems[] = {
    "test",     "tests",       "test_*",  "test-*",     "*_test",     "*-test",
    "*_tests",  "*-tests",     "*.test",  "*_unittest", "*[a-z]Test", "*[a-z]Tests",
    "*_fuzzer", "*_benchmark", "*_bench", "*_perftest", "example",    NULL};

static const char *first_match(const char *const *globs, const char *name, int flags)
{
    while (*globs && fnmatch(*globs, name, flags) != 0)
        globs++;
    return *globs;
}

static bool is_among(const char *const *folders, const char *name)
{
    return first_match(folders, name, FNM_CASEFOLD);
}

/* Returns the part of a folder's path at `*rest` and moves past it, or returns NULL at the end. */
static const char *next_part(const char **rest)
{
    const char *start = *rest, *slash = strchr(start, '/');

    if (!slash)
        return NULL;
    *rest = slash + 1;
    return name_printf("%.*s", (int)(slash - start), start);
}

struct role_finding conventions_role(const struct source_file *file)
{
    bool in_sources = false, in_bundle = false;

    for (const char *rest = file->folder, *part; (part = next_part(&rest));) {
        bool is_extra =
            is_among(test_folders, part) || (!in_sources && is_among(showcase_folders, part));
        if (is_extra || in_bundle)
            return (struct role_finding){
                .role = is_extra ? ROLE_EXTRA : ROLE_BUNDLED,
                .folder = name_printf("%.*s", (int)(rest - file->folder), file->folder),
                .name = part,
            };
        in_sources |= is_among(source_folders, part) || is_among(header_folders, part);
        in_bundle = is_among(bundle_folders, part);
    }

    const char *glob = first_match(test_stems, file->stem, 0);
    if (glob)
        return (struct role_finding){ROLE_EXTRA, .name = name_intern("tests"), .stem_glob = glob};
    return (struct role_finding){in_bundle ? ROLE_BUNDLED : ROLE_PROGRAM,
                                 .name = conventions_unit(file)};
}

const char *conventions_component(const char *folder, const struct key_set *known)
{
    const char *component = name_intern("");
    bool after_include = false;

    for (const char *part; (part = next_part(&folder));) {
        const char *longer = *component ? name_printf("%s/%s", component, part) : part;
        bool is_project_name =
            after_include && key_set_find(known, &(struct key){.names = {longer}}) == KEY_ABSENT;

        after_include = is_among(header_folders, part);
        if (!is_project_name && !after_include && !is_among(source_folders, part) &&
            !is_among(private_folders, part))
            component = longer;
    }
    return component;
}

const char *conventions_unit(const struct source_file *file)
{
    static const char *const suffixes[] = {"[-_.]inl",    "[-_.]inline",  "[-_.]impl", "_p",
                                           "[-_]private", "[-_]internal", NULL};

    for (const char *end = file->stem + 1; file->is_header && *end; end++)
        if (first_match(suffixes, end, 0))
            return name_printf("%.*s", (int)(end - file->stem), file->stem);
    return file->stem;
}
