/* A track for each sampled thread, with its categories over time.
 *
 * Stretches may overlap, and old ones share their interval, so the track is drawn in *cells*. A
 * cell that one activity fills is a plain slice. In any other, the activities lie side by side,
 * each as long as its share, and their names say that this is no order. Times here are whole
 * microseconds of the trace, which no viewer rounds. */
#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/trace/trace_output.h"

enum {
    NS_PER_US = 1000,
    CELLS_PER_PROCESS = 30000, /* with more, cells are made wider */
    MOST_SHARES = 32,          /* of one cell */
    SMALLEST_SHARE = 50,       /* as a part of its cell; smaller ones are drawn as one */
    ROOM_FOR_OTHERS = 20,      /* a cell is filled if it lacks no more than this part */
};

struct activity {
    profile_string label; /* the category, or else the function; 0 for the small shares */
    profile_string wait;
    bool is_waiting, is_share;
};

/* What a stretch says of one activity. */
struct sighting {
    uint64_t start_us, end_us;
    double fill; /* the part of that time that the activity had */
    uint32_t thread;
    struct activity activity;
};

struct drawing {
    struct trace_output *out;
    struct sighting *sightings; /* by thread and start */
    size_t count, room;
    uint64_t least_width_us;
    uint32_t process;
    uint64_t tid;
    struct slice {
        uint64_t start_us, end_us;
        struct activity activity;
    } pending; /* the next one may lengthen it */
    size_t share_count;
    struct share {
        struct activity activity;
        double us;
    } shares[MOST_SHARES + 1]; /* the last is for the small ones */
};

/* ---- Sightings ---- */

static uint64_t trace_us(const struct trace_output *out, uint32_t process, uint64_t ns)
{
    return (out->places[process].offset_ns + ns) / NS_PER_US;
}

static void add_sighting(struct drawing *drawing, const struct profile_stretch *stretch,
                         bool is_waiting, uint64_t ns)
{
    const struct profile *profile = drawing->out->profile;
    const struct profile_node *node = &profile->nodes[stretch->node];
    uint32_t process = profile->threads[node->thread].process;
    struct sighting sighting = {
        .start_us = trace_us(drawing->out, process, stretch->start_ns),
        .end_us = trace_us(drawing->out, process, stretch->end_ns),
        .thread = node->thread,
        .activity = {.label = node->category ? node->category : profile->sites[node->site].name,
                     .wait = is_waiting ? stretch->wait : 0,
                     .is_waiting = is_waiting},
    };
    if (!ns || sighting.end_us <= sighting.start_us)
        return;
    sighting.fill = (double)ns / (double)(stretch->end_ns - stretch->start_ns);
    drawing->sightings[drawing->count++] = sighting;
}

static int sighting_order(const void *left_sighting, const void *right_sighting)
{
    const struct sighting *left = left_sighting, *right = right_sighting;

    if (left->thread != right->thread)
        return ARRAY_COMPARE(left->thread, right->thread);
    return ARRAY_COMPARE(left->start_us, right->start_us);
}

static bool list_sightings(struct drawing *drawing)
{
    const struct profile *profile = drawing->out->profile;

    if (!array_reserve(&drawing->sightings, &drawing->room, 2 * profile->stretch_count,
                       sizeof *drawing->sightings))
        return false;
    for (size_t index = 0; index < profile->stretch_count; index++) {
        const struct profile_stretch *stretch = &profile->stretches[index];
        uint64_t working_ns = smaller_of(stretch->cpu_ns, stretch->self_ns);

        add_sighting(drawing, stretch, false, working_ns);
        add_sighting(drawing, stretch, true, stretch->self_ns - working_ns);
    }
    return array_sort(drawing->sightings, drawing->count, sizeof *drawing->sightings,
                      sighting_order);
}

static size_t count_cells(const struct drawing *drawing)
{
    const struct sighting *first = NULL;
    size_t cells = 0;

    for (size_t index = 0; index < drawing->count; index++) {
        const struct sighting *sighting = &drawing->sightings[index];
        if (first && first->thread == sighting->thread &&
            sighting->start_us - first->start_us < drawing->least_width_us)
            continue;
        cells += first && first->thread == sighting->thread;
        first = sighting;
    }
    return cells;
}

/* ---- Slices ---- */

static bool is_same(const struct activity *left, const struct activity *right)
{
    return left->label == right->label && left->wait == right->wait &&
           left->is_waiting == right->is_waiting && left->is_share == right->is_share;
}

static void put_waiting(struct trace_output *out, profile_string wait)
{
    const char *text = profile_text(out->profile, wait);

    put(out, ": waiting");
    if (strlen(text) == strlen(PROFILE_WAIT_PROCESSOR) &&
        !memcmp(text, PROFILE_WAIT_PROCESSOR, sizeof PROFILE_WAIT_PROCESSOR)) {
        put(out, " for a processor");
    } else if (wait && *text != *PROFILE_WAIT_OTHER) {
        put(out, " in ");
        put_text(out, wait);
    }
}

static void put_pending(struct drawing *drawing)
{
    struct trace_output *out = drawing->out;
    struct slice slice = drawing->pending;

    drawing->pending = (struct slice){0};
    if (slice.end_us == slice.start_us)
        return;
    put_event(out, 'X', drawing->process, drawing->tid);
    put(out, ",\"ts\":");
    put_number(out, slice.start_us);
    put(out, ",\"dur\":");
    put_number(out, slice.end_us - slice.start_us);
    put(out, ",\"name\":\"");
    if (slice.activity.label)
        put_text(out, slice.activity.label);
    else
        put(out, "(others)");
    if (slice.activity.is_waiting)
        put_waiting(out, slice.activity.wait);
    if (slice.activity.is_share)
        put(out, " (in no order)");
    put(out, "\",\"cat\":\"" TRACE_SAMPLES_CATEGORY "\"}");
}

static void draw_slice(struct drawing *drawing, struct slice slice)
{
    if (slice.end_us == slice.start_us)
        return;
    if (slice.start_us == drawing->pending.end_us &&
        is_same(&slice.activity, &drawing->pending.activity)) {
        drawing->pending.end_us = slice.end_us;
    } else {
        put_pending(drawing);
        drawing->pending = slice;
    }
}

/* ---- Cells ---- */

/* Where there is no more room, the smallest share joins the small ones. */
static void add_share(struct drawing *drawing, struct share share)
{
    struct share *smallest = &share;

    for (size_t index = 0; index < drawing->share_count; index++) {
        struct share *known = &drawing->shares[index];
        if (is_same(&known->activity, &share.activity)) {
            known->us += share.us;
            return;
        }
        smallest = known->us < smallest->us ? known : smallest;
    }
    if (drawing->share_count < MOST_SHARES) {
        drawing->shares[drawing->share_count++] = share;
    } else {
        drawing->shares[MOST_SHARES].us += smallest->us;
        *smallest = share;
    }
}

/* Threads that were folded into one can have more time than a cell is wide. */
static void draw_shares(struct drawing *drawing, uint64_t start_us, uint64_t end_us)
{
    struct share *others = &drawing->shares[MOST_SHARES];
    double width = (double)(end_us - start_us), whole = others->us, drawn = 0;

    for (size_t index = 0; index < drawing->share_count; index++)
        whole += drawing->shares[index].us;
    whole = whole > width ? whole : width;

    struct slice slice = {.end_us = start_us};
    for (size_t index = 0; index <= drawing->share_count; index++) {
        const struct share *share = index < drawing->share_count ? &drawing->shares[index] : others;
        if (share->us >= whole - whole / ROOM_FOR_OTHERS && !drawn) {
            draw_slice(drawing, (struct slice){start_us, end_us, share->activity});
            return;
        }
        if (share != others && share->us < whole / SMALLEST_SHARE) {
            others->us += share->us;
            continue;
        }
        drawn += share->us;
        slice.start_us = slice.end_us;
        slice.end_us = smaller_of(start_us + (uint64_t)(drawn / whole * width + 0.5), end_us);
        slice.activity = share->activity;
        slice.activity.is_share = true;
        draw_slice(drawing, slice);
    }
}

/* Draws the cell from the sightings that have begun before its end, and moves those that go on
 * after it to the back of the list. Returns the first of those. */
static struct sighting *draw_cell(struct drawing *drawing, struct sighting *first,
                                  struct sighting *end, uint64_t start_us, uint64_t end_us)
{
    drawing->share_count = 0;
    drawing->shares[MOST_SHARES].us = 0;
    for (const struct sighting *sighting = first; sighting < end; sighting++) {
        uint64_t us =
            smaller_of(sighting->end_us, end_us) - larger_of(sighting->start_us, start_us);
        add_share(drawing, (struct share){sighting->activity, sighting->fill * (double)us});
    }
    draw_shares(drawing, start_us, end_us);

    struct sighting *open = end;
    while (end > first)
        if ((--end)->end_us > end_us)
            *--open = *end;
    return open;
}

/* A cell ends where the next sighting starts, or where all of its own have ended. It takes in those
 * that start within its least width, but not the whole of a long one among them. */
static void draw_thread(struct drawing *drawing, struct sighting *first, const struct sighting *end)
{
    uint64_t start_us = 0, latest_us = 0, width_us = drawing->least_width_us;

    for (struct sighting *next = first; first < end;) {
        if (first == next)
            start_us = first->start_us;
        for (; next < end && next->start_us - start_us < width_us; next++)
            latest_us = larger_of(latest_us, next->end_us);

        uint64_t end_us = next < end ? smaller_of(next->start_us, latest_us) : latest_us;
        if (next[-1].start_us > start_us && end_us - start_us > 2 * width_us)
            end_us = start_us + width_us;
        first = draw_cell(drawing, first, next, start_us, end_us);
        start_us = end_us;
    }
    put_pending(drawing);
}

/* ---- Tracks ---- */

static void put_sort_index(struct trace_output *out, uint32_t process, uint64_t tid,
                           uint64_t from_last)
{
    put_event(out, 'M', process, tid);
    put(out, ",\"name\":\"thread_sort_index\",\"args\":{\"sort_index\":-");
    put_number(out, from_last);
    put(out, "}}");
}

/* Viewers order tracks by index or else by name, and either puts this one next to its thread. */
static void start_track(struct drawing *drawing, uint32_t index)
{
    struct trace_output *out = drawing->out;
    const struct profile_thread *thread = &out->profile->threads[index];
    uint64_t from_last = 2 * (out->profile->thread_count - index);

    drawing->process = thread->process;
    drawing->tid = out->highest_tid + 1;
    put_track_name(out, drawing->process, drawing->tid);
    put_text(out, thread->name);
    put(out, " (");
    put_number(out, thread->tid ? thread->tid : thread->count);
    put(out, thread->tid ? "): categories\"}}" : " ended threads): categories\"}}");
    if (thread->tid)
        put_sort_index(out, drawing->process, thread->tid, from_last);
    put_sort_index(out, drawing->process, drawing->tid, from_last - 1);
}

static void draw_tracks(struct drawing *drawing)
{
    size_t most_cells = CELLS_PER_PROCESS * drawing->out->profile->process_count;

    while (count_cells(drawing) > most_cells)
        drawing->least_width_us *= 4;
    for (size_t start = 0, end = 0; start < drawing->count && !drawing->out->error; start = end) {
        uint32_t thread = drawing->sightings[start].thread;
        while (end < drawing->count && drawing->sightings[end].thread == thread)
            end++;
        start_track(drawing, thread);
        draw_thread(drawing, &drawing->sightings[start], &drawing->sightings[end]);
    }
}

bool put_categories(struct trace_output *out)
{
    if (!out->profile->stretch_count)
        return true;
    struct drawing *drawing = memory_resize(NULL, 0, sizeof *drawing);
    if (!drawing)
        return false;

    drawing->out = out;
    drawing->least_width_us = 1;
    bool done = list_sightings(drawing);
    if (done)
        draw_tracks(drawing);
    array_free(drawing->sightings, drawing->room, sizeof *drawing->sightings);
    memory_resize(drawing, sizeof *drawing, 0);
    return done;
}
