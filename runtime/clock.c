#include "clock.h"

#include "os.h"

#include <errno.h>

#define ONE_NS (1ULL << 32)
#define NOT_QUICK (1ULL << 62)

/* Two readings are good to some 50 ns, so the first measure is within 0.1%. Once it is within a few
 * parts in a hundred million it stays fixed, and earlier traces agree with later ones. */
enum { SHORTEST_MEASURE_NS = 50000, LONGEST_MEASURE_NS = 1000000000, READING_TRIES = 3 };

uint64_t clock_counter_offset;

static struct {
    bool counter, paused;
    uint64_t offset, paused_at;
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

/* The reading comes first: if a whole pause passes in between, the time is early, never late. */
static uint64_t time_of(uint64_t ticks)
{
    if (clock_is_paused())
        return __atomic_load_n(&state.paused_at, __ATOMIC_RELAXED);

    uint64_t time = ticks - __atomic_load_n(&state.offset, __ATOMIC_RELAXED);
    return (int64_t)time < 0 ? 0 : time;
}

uint64_t clock_now(void)
{
    return time_of(reading());
}

uint64_t clock_now_bare(void)
{
    return time_of(bare_reading());
}

bool clock_is_paused(void)
{
    return __atomic_load_n(&state.paused, __ATOMIC_ACQUIRE);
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

static void announce(void)
{
    struct recording_header *header = state.header;
    uint64_t offset = state.counter && !state.paused ? state.offset : counter_read() + NOT_QUICK;

    __atomic_store_n(&clock_counter_offset, offset, __ATOMIC_RELAXED);
    if (header) {
        header->clock = state.counter ? RECORDING_COUNTER : RECORDING_MONOTONIC;
        header->tick_ns = state.tick_ns;
        header->clock_offset = state.offset;
        header->paused_at = state.paused_at;
        __atomic_store_n(&header->paused, state.paused, __ATOMIC_RELEASE);
    }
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
    state.offset = counter_read();
    if (state.counter && hertz)
        state.tick_ns = (NS_PER_SECOND << 32) / hertz;
    else if (state.counter)
        state.counter = read_both(&state.first_ticks, &state.first_ns) && measure_tick();
    if (!state.counter)
        state.tick_ns = ONE_NS;
    state.offset = bare_reading();
    announce();
}

bool clock_wants_calibration(uint64_t now)
{
    return now >= __atomic_load_n(&state.next_calibration, __ATOMIC_RELAXED);
}

void clock_calibrate(void)
{
    if (clock_wants_calibration(clock_now_bare()) && measure_tick())
        announce();
}

void clock_pause(void)
{
    __atomic_store_n(&state.paused_at, clock_now_bare(), __ATOMIC_RELAXED);
    __atomic_store_n(&state.paused, true, __ATOMIC_RELEASE);
    announce();
}

uint64_t clock_resume(void)
{
    uint64_t offset = bare_reading() - state.paused_at, length = offset - state.offset;

    __atomic_store_n(&state.offset, offset, __ATOMIC_RELAXED);
    __atomic_store_n(&state.paused, false, __ATOMIC_RELEASE);
    announce();
    return (int64_t)length < 0 ? 0 : length;
}

void clock_publish(struct recording_header *header, uint64_t start, uint64_t start_unix_ns)
{
    state.header = header;
    if (header) {
        header->start = header->heartbeat = start;
        header->start_unix_ns = start_unix_ns;
        announce();
    }
}
