/* Which functions a frame on a sampled stack stands for, as the source would tell it. */
#ifndef TTRACE_NAMED_FRAMES_H
#define TTRACE_NAMED_FRAMES_H

#include "cli/input/perf/code_sites.h"

struct named_frames {
    const struct binaries *binaries;
    struct code_sites *code;
    struct record_set calls;
};

/* Both must outlive it. */
struct named_frames named_frames_create(const struct binaries *binaries, struct profile *profile);
void named_frames_free(struct named_frames *frames);

/* Outermost first. */
struct frame_sites {
    uint32_t sites[MOST_INLINED + 1];
    size_t count;
};

/* They are the function that `caller` called if that has jumped on to another, the frame's own
 * function, and those inlined into it. There are none if its time counts for its caller: that goes
 * for the vDSO, a linker's stub, and a stripped library's inner functions. With no `caller`, there
 * is at least one. */
void named_frames_get(struct named_frames *frames, const struct code_place *caller,
                      struct code_place frame, struct frame_sites *result);

/* Whether it is among the C library's frames that lead to main() or to a thread's function. */
bool named_frames_is_start_up(struct named_frames *frames, struct code_place frame);

#endif
