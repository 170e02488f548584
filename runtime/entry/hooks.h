/* The `begin` and `end` hooks of abi.h. A token is the site, above the frame that the scope first
 * had. */
#ifndef TTRACE_HOOKS_H
#define TTRACE_HOOKS_H

#include <stdint.h>

uint64_t hook_begin(uint32_t site);
void hook_end(uint64_t token);

#endif
