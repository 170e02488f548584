/* The input is a recording, which is read as a dead process's and as a live one's. */
#include "cli/base/allocate.h"
#include "cli/input/base/profile_check.h"
#include "common/recording/recording_reader.h"
#include "exercise.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *aligned = memcpy(allocate(size, 1), data, size);

    for (uint64_t now_ns = 0; now_ns < 2; now_ns++) {
        struct recording_source source = {aligned, size, now_ns, true, NULL};
        struct profile profile = {0};
        struct input_error error;
        uint32_t format;

        if (recording_read(&source, &profile, &format) == RECORDING_OK &&
            profile_check(&profile, &error))
            exercise_profile(&profile);
        profile_free(&profile);
    }
    free(aligned);
    return 0;
}
