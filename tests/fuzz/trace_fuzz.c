/* The input is a trace: ttrace's or another tool's, gzipped or not. */
#include "exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct profile profile = {0};
    bool identified = exercise_read(data, size, READ_IDENTITY, &profile);

    profile_free(&profile);
    if (exercise_read(data, size, size % 4 ? READ_TIMELINE : READ_PROFILE, &profile)) {
        if (!identified)
            abort(); /* In a folder it would have been skipped. */
        exercise_profile(&profile);
    }
    profile_free(&profile);
    return 0;
}
