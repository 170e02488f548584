/* Who this process image is. Each gets one recording and one trace. */
#ifndef TTRACE_IMAGE_H
#define TTRACE_IMAGE_H

#include "common/recording/recording.h"

#include <stdbool.h>

struct image {
    uint64_t id;
    uint32_t pid;
    bool forked;
    uint64_t start, start_unix_ns; /* when it began to be traced */
    char name[RECORDING_NAME_SIZE + 1], host[RECORDING_NAME_SIZE + 1];
};

extern struct image image;

/* At the runtime's start, and again in each forked child. Needs the lock and the clock. */
void image_begin(bool forked);

/* False in a child that has this memory, but is another process: after vfork(), or after a fork
 * that the runtime has not yet noticed. */
bool image_is_ours(void);

/* The wall-clock time by which this process surely existed. */
uint64_t image_born_by_unix_ns(void);

/* A numeric field of /proc/self/stat, numbered as in proc(5) and above 3. */
bool image_stat_field(int field, uint64_t *value);

#endif
