/* The hooks of abi.h around calls that switch stacks or change the process. */
#ifndef TTRACE_CALLS_H
#define TTRACE_CALLS_H

#include "common/abi/abi.h"

void calls_before(uint32_t call, struct ttrace_position *position);
void calls_after(uint32_t call, struct ttrace_position *position);

#endif
