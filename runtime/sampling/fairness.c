#include "runtime/sampling/fairness.h"

#include "common/profile/profile.h"
#include "runtime/base/clock.h"
#include "runtime/recording/records.h"

enum {
    LEAST_NS = 200000000,         /* in less CPU time, chance does more than the ticks' favour */
    LONG_STRETCH_NS = 2000000000, /* it may fill a window, however long the run is */
    TOLERATED_PART = 4,
};

static struct fairness {
    uint64_t cpu, in_step;
    uint64_t stretch; /* grows while more than the tolerated part is in step */
    bool had_long_stretch;
} fairness;

void fairness_note(uint64_t cpu, bool is_in_step)
{
    uint32_t spots = records.header->blind_spots & ~(uint32_t)PROFILE_BLIND_IN_STEP;

    fairness.cpu += cpu;
    fairness.in_step += is_in_step ? cpu : 0;
    fairness.stretch = is_in_step ? fairness.stretch + cpu
                                  : recording_elapsed(cpu / (TOLERATED_PART - 1), fairness.stretch);
    fairness.had_long_stretch |= fairness.stretch > clock_ticks(LONG_STRETCH_NS);
    if (fairness.had_long_stretch ||
        fairness.in_step > larger_of(fairness.cpu / TOLERATED_PART, clock_ticks(LEAST_NS)))
        spots |= PROFILE_BLIND_IN_STEP;
    records.header->blind_spots = spots;
}

void fairness_forget(void)
{
    fairness = (struct fairness){0};
}
