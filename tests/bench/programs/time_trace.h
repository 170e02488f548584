/* Put ahead of calls.c, as C++, to time its functions with LLVM's TimeTraceScope. */
#include <llvm/Support/TimeProfiler.h>

#define TIMED_BODY llvm::TimeTraceScope scope("timed")

static const int started = (llvm::timeTraceProfilerInitialize(500, "calls"), 0);
