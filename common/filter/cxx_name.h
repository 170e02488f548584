/* The parts of a demangled C++ name. */
#ifndef TTRACE_CXX_NAME_H
#define TTRACE_CXX_NAME_H

#include <stdbool.h>
#include <stddef.h>

#define CXX_ANONYMOUS_NAMESPACE "(anonymous namespace)"

/* Whether this byte can be part of an identifier, in any locale. */
bool cxx_is_identifier_byte(char byte);

/* The length of the operator's name that starts at `at`, which is within `name`, or 0. That covers
 * `operator<<` and `operator new[]`, but only the keyword and its space in a conversion. */
size_t cxx_operator_length(const char *name, const char *at);

enum cxx_spelling {
    CXX_NO_ANONYMOUS_NAMESPACE = 1,
    CXX_NO_LAST_ARGUMENTS = 2, /* Box<int>::get<char> is Box<int>::get */
    CXX_NO_ARGUMENTS = 4,      /* and here Box::get */
};

/* Copies a name without the spaces that are a matter of taste, as in `A<B<int, int> >`, and without
 * what the bits of `spelling` name. False if it does not fit in `size`. */
bool cxx_respell(char *to, size_t size, const char *name, unsigned spelling);

#endif
