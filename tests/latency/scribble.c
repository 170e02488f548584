// `./scribble RECORDING SEED` puts wild values into each field that pause and resume write.
#include "common/recording/recording.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

// Of any size, and as often just below 0 as just above.
static uint64_t wild(void)
{
    uint64_t value = ((uint64_t)random() << 33 ^ (uint64_t)random()) >> random() % 64;
    return random() % 2 ? value : -value;
}

int main(int argc, char **argv)
{
    struct recording_header *header =
        mmap(NULL, sizeof *header, PROT_READ | PROT_WRITE, MAP_SHARED, open(argv[1], O_RDWR), 0);
    if (header == MAP_FAILED)
        return 1;

    srandom((unsigned)atoi(argv[argc - 1]));
    header->clock_state = header->clock_origin + wild() + ((uint64_t)random() % 4 << 62);
    header->outside_gap_count = wild();
    for (int at = 0; at < RECORDING_OUTSIDE_GAPS; at++)
        header->outside_gaps[at] = (struct recording_gap){wild(), wild()};
    return 0;
}
