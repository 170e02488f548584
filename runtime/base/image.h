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
    uint64_t paused_before_start;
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

void image_identify(struct recording_identity *identity);

/* Whether the process that wrote a header can be seen from here, and has not ended. */
bool image_sees_writer_of(const struct recording_header *header);

#endif
