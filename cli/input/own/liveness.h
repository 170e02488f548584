/* Whether the process that writes a recording still runs. */
#ifndef TTRACE_LIVENESS_H
#define TTRACE_LIVENESS_H

enum liveness {
    RECORDING_IS_LEFT_OVER,
    RECORDING_RUNS_HERE,
    RECORDING_RUNS_ELSEWHERE, /* on another machine that shares the disk */
};

enum liveness recording_liveness(int descriptor);

#endif
