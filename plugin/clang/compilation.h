/* What the front end hands to the passes. Neither side sees the other's headers, which are slow to
 * compile. */
#ifndef TTRACE_CLANG_COMPILATION_H
#define TTRACE_CLANG_COMPILATION_H

#include "plugin/selection.h"

#include <functional>
#include <optional>
#include <string>

namespace ttrace
{

/* A function as the source has it. */
struct Declaration {
    selection_function facts{}; /* all but `symbol`, `trivial` and `exported` */
    std::string reportedFile;   /* after -ffile-prefix-map */
    bool declaredInline = false;
    bool declaredBySystem = false; /* in a system header, or by the compiler */
    bool delegates = false;        /* a constructor or destructor variant that only calls another */
};

struct Compilation {
    selection *choices = nullptr;
    bool ownLocations = false; /* the code has source locations only because the plugin asked */
    /* By assembler name. What has no declaration, such as a thunk, gives nothing. */
    std::function<std::optional<Declaration>(const std::string &)> describe;
};

/* The one that is running. */
inline Compilation &compilation()
{
    static Compilation running;
    return running;
}

} // namespace ttrace

#endif
