/* The hooks of OpenMP (common/abi/abi.h).
 *
 * The origin travels to the other threads as one more firstprivate variable. That is all that is
 * added before GCC lowers the constructs, so it lowers them as it would have. Afterwards:
 *
 *     GOMP_parallel(body, &data, ...)    =>    before(TEAM, &data.origin);
 *                                              GOMP_parallel(wrapper, &data, ...);
 *                                              after(TEAM, &data.origin);
 *
 * and the wrapper calls the body between the hooks of TTRACE_CALL_REGION_BODY. Tasks are alike.
 */
#ifndef TTRACE_GCC_OPENMP_H
#define TTRACE_GCC_OPENMP_H

#include "plugin/gcc/host.h"

namespace ttrace
{

/* For a function that is not lowered yet. */
void add_openmp_origins(function *fun);

/* Once all functions are lowered, and before they are in SSA form. */
void hook_openmp_calls();

} // namespace ttrace

#endif
