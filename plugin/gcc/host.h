/* GCC's own interface, with the differences between its versions and targets absorbed. It comes
 * after all other headers, since it poisons names that they use. */
#ifndef TTRACE_GCC_HOST_H
#define TTRACE_GCC_HOST_H

#include "common/abi/abi.h"
#include "common/base/affix.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

/* GCC's headers include nothing themselves, so their order matters. */
// clang-format off
#include <gcc-plugin.h>
#include <tree.h>
#include <stringpool.h>
#include <attribs.h>
#include <stor-layout.h>
#include <varasm.h>
#include <fold-const.h>
#include <calls.h>
#include <builtins.h>
#include <cgraph.h>
#include <context.h>
#include <langhooks.h>
#include <tree-pass.h>
#include <diagnostic-core.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <ssa.h>
#include <tree-cfg.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-ssa.h>
#include <tree-into-ssa.h>
#include <except.h>
#include <cfgloop.h>
#include <sreal.h>
#include <output.h>
#include <gimple-low.h>
#include <memmodel.h>
#include <tm_p.h>
#include <file-prefix-map.h>
#include <internal-fn.h>
#include <predict.h>
#include <tree-iterator.h>
// clang-format on

/* Only the C and C++ front ends have these, and not lto1 or f951. GCC installs no header for some.
 */
struct cpp_reader;
class mkdeps;
#pragma GCC visibility push(default)
extern cpp_reader *parse_in __attribute__((weak));
tree coro_get_ramp_function(tree part) __attribute__((weak));
tree coro_get_actor_function(tree ramp) __attribute__((weak));
void deps_add_dep(mkdeps *dependencies, const char *path) __attribute__((weak));
extern "C" char *cplus_demangle_v3(const char *symbol, int options) __attribute__((weak));
#pragma GCC visibility pop

namespace ttrace
{

#if defined(GCC_AARCH64_H)
constexpr int parked_offset = TTRACE_PARKED_AARCH64;
constexpr unsigned longest_inline_copy = 256, longest_inline_comparison = 16;
constexpr bool copies_inline_for_size = false;
inline bool target_is_supported()
{
    return !TARGET_ILP32;
}
#elif defined(I386_OPTS_H)
#define TTRACE_TARGET_X86_64
constexpr int parked_offset = TTRACE_PARKED_X86_64;
constexpr unsigned longest_inline_copy = 8192, longest_inline_comparison = 32;
constexpr bool copies_inline_for_size = true; /* with `rep movsb`, whatever the length */
inline bool target_is_supported()
{
    return TARGET_LP64;
}
#else
#error "ttrace supports x86-64 and aarch64"
#endif

/* A pass that is one function. */
class Pass : public gimple_opt_pass
{
public:
    using Body = unsigned(function *); /* returns TODO_ flags */

    Pass(const char *name, Body *body)
        : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g),
          body_(body)
    {
    }

    unsigned execute(function *fun) override { return seen_error() ? 0 : body_(fun); }

private:
    Body *body_;
};

} // namespace ttrace

#endif
