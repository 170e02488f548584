/* Invariants. They are checked in a build with the tests, and cost nothing in any other. */
#ifndef TTRACE_CHECK_H
#define TTRACE_CHECK_H

#include "runtime/base/os/files.h"

#ifndef TTRACE_CHECKS
#define TTRACE_CHECKS 0
#endif

#define CHECK_TEXT_(line) #line
#define CHECK_MESSAGE_(line, text) "ttrace: " __FILE__ ":" CHECK_TEXT_(line) ": not so: " text "\n"

#define ASSERT(condition)                                                                          \
    (TTRACE_CHECKS && !(condition) ? check_fail(CHECK_MESSAGE_(__LINE__, #condition)) : (void)0)

__attribute__((noreturn, cold)) static inline void check_fail(const char *message)
{
    os_write(2, message, __builtin_strlen(message));
    __builtin_trap();
}

#endif
