/* abi.h's hooks around OpenMP's regions, tasks and waits. */
#ifndef TTRACE_OPENMP_H
#define TTRACE_OPENMP_H

#include "common/abi/abi.h"

/* Each passes over a call that is not OpenMP's. */
void openmp_before(uint32_t call, struct ttrace_position *position);
void openmp_after(uint32_t call, struct ttrace_position *position);

#endif
