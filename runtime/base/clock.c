#include "runtime/base/clock.h"

#include "common/recording/recording_clock.h"
#include "runtime/base/mutex.h"
#include "runtime/base/os/time.h"

#include <errno.h>

#define ONE_NS (1ULL << 32)

/* Two readings are good to some 50 ns, so the first measure is within 0.1%. Once it is within a few
 * parts in a hundred million it stays fixed, and earlier traces agree with later ones. */
enum { SHORTEST_MEASURE_NS = 50000, LONGEST_MEASURE_NS = 1000000000, READING_TRIES = 3 };

/* States as in recording_clock.h. The private one serves until there is a header, and in a child.
 */
static uint64_t private_state, never_quick;
static uint64_t *current_state = &private_state;
const uint64_t *clock_quick_state = &never_quick;

static struct {
    bool counter;
    uint64_t origin;
    uint64_t tick_ns;
    uint64_t first_ticks, first_ns;
    uint64_t next_calibration;
    struct recording_header *header;
} state;

static uint64_t reading(void)
{
    if (state.counter)
        return counter_read();

    struct timespec time = {0};
    int error = errno;
    clock_gettime(CLOCK_MONOTONIC, &time);
    errno = error;
    return os_ns(time);
}

static uint64_t bare_reading(void)
{
    return state.counter ? counter_read() : os_clock_ns(CLOCK_MONOTONIC);
}

static uint64_t load_state(void)
{
    return __atomic_load_n(__atomic_load_n(&current_state, __ATOMIC_ACQUIRE), __ATOMIC_ACQUIRE);
}

/* The reading comes first: if a whole pause passes in between, the time is early, never late. */
static uint64_t time_of(uint64_t ticks)
{
    return recording_time(state.origin, load_state(), ticks);
}

uint64_t clock_now_slowly(void)
{
    uint64_t seen = load_state();

    return recording_is_paused(state.origin, seen) ? recording_time(state.origin, seen, 0)
                                                   : time_of(reading());
}

uint64_t clock_now_bare(void)
{
    return time_of(bare_reading());
}

struct clock_moment clock_moment(void)
{
    uint64_t ticks = bare_reading(), time = time_of(ticks);
    uint64_t whole = recording_time(state.origin, state.origin, ticks);

    return (struct clock_moment){time, recording_elapsed(time, whole)};
}

bool clock_is_paused(void)
{
    return recording_is_paused(state.origin, load_state());
}

uint64_t clock_ticks(uint64_t ns)
{
    unsigned __int128 ticks = (((unsigned __int128)ns << 32) + state.tick_ns - 1) / state.tick_ns;
    return ticks > INT64_MAX ? INT64_MAX : (uint64_t)ticks;
}

uint64_t clock_ns(uint64_t ticks)
{
    return recording_ns(ticks, state.tick_ns);
}

void clock_describe(struct recording_header *header)
{
    header->clock = state.counter ? RECORDING_COUNTER : RECORDING_MONOTONIC;
    header->tick_ns = state.tick_ns;
    header->clock_origin = state.origin;
    header->clock_state = load_state();
}

void clock_publish(struct recording_header *header)
{
    uint64_t *place = header ? &header->clock_state : &private_state;

    ASSERT_LOCKED();
    state.header = header;
    never_quick = counter_read() + RECORDING_PAUSED;
    __atomic_store_n(&current_state, place, __ATOMIC_RELEASE);
    __atomic_store_n(&clock_quick_state, state.counter ? place : &never_quick, __ATOMIC_RELEASE);
}

void clock_before_fork(void)
{
    if (state.header)
        __atomic_store_n(&private_state, load_state(), __ATOMIC_RELAXED);
}

/* Reads both clocks as nearly at once as a few tries allow. False if there is no such clock. */
static bool read_both(uint64_t *ticks, uint64_t *ns)
{
    uint64_t narrowest = UINT64_MAX;

    for (int tries = 0; tries < READING_TRIES; tries++) {
        uint64_t before = counter_read();
        uint64_t now_ns = os_clock_ns(CLOCK_MONOTONIC);
        uint64_t width = counter_read() - before;

        if (now_ns && width < narrowest) {
            narrowest = width;
            *ticks = before + width / 2;
            *ns = now_ns;
        }
    }
    return narrowest != UINT64_MAX;
}

/* False if the counter does not advance. */
static bool measure_tick(void)
{
    uint64_t ticks = 0, ns = 0;

    do {
        if (!read_both(&ticks, &ns) || ticks <= state.first_ticks)
            return false;
    } while (ns - state.first_ns < SHORTEST_MEASURE_NS);

    ticks -= state.first_ticks;
    ns -= state.first_ns;
    state.tick_ns = (uint64_t)(((unsigned __int128)ns << 32) / ticks);
    state.next_calibration = ns < LONGEST_MEASURE_NS ? clock_now_bare() + ticks : UINT64_MAX;
    return true;
}

void clock_start(void)
{
    uint64_t hertz = counter_frequency();

    state.next_calibration = UINT64_MAX;
    state.counter = counter_is_invariant();
    state.origin = private_state = counter_read();
    if (state.counter && hertz)
        state.tick_ns = (NS_PER_SECOND << 32) / hertz;
    else if (state.counter)
        state.counter = read_both(&state.first_ticks, &state.first_ns) && measure_tick();
    if (!state.counter)
        state.tick_ns = ONE_NS;
    state.origin = private_state = bare_reading();
    clock_publish(NULL);
}

bool clock_wants_calibration(uint64_t now)
{
    return now >= __atomic_load_n(&state.next_calibration, __ATOMIC_RELAXED);
}

void clock_calibrate(void)
{
    ASSERT_LOCKED();
    if (clock_wants_calibration(clock_now_bare()) && measure_tick() && state.header)
        state.header->tick_ns = state.tick_ns;
}

bool clock_pause(void)
{
    bool changed = recording_pause(state.origin, current_state, bare_reading());

    ASSERT_LOCKED();
    clock_before_fork(); /* for a fork by the bare system call */
    return changed;
}

bool clock_resume(struct recording_gap *gap)
{
    bool changed = recording_resume(state.origin, current_state, bare_reading(), gap);

    ASSERT_LOCKED();
    clock_before_fork();
    return changed;
}
