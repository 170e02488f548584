/* The hooks of abi.h around the parts of a C++ coroutine. */
#ifndef TTRACE_COROUTINE_H
#define TTRACE_COROUTINE_H

#include <stdint.h>

uint64_t coroutine_enter(uint32_t site, const void *coroutine);
void coroutine_leave(uint64_t token, const void *coroutine);

#endif
