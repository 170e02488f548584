#include "cli/input/input.h"

#include "cli/arithmetic/profile_copy.h"
#include "cli/arithmetic/window_cut.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/input/base/profile_check.h"
#include "cli/input/files/input_file.h"
#include "cli/input/files/repeats.h"
#include "cli/input/files/runs.h"
#include "cli/input/read_ahead.h"
#include "cli/input/run_axes.h"
#include "common/recording/recording_reader.h"

#include <stdlib.h>
#include <string.h>

static struct profile read_source(struct read_ahead *ahead, struct source *source)
{
    struct profile profile;
    struct input_error error;

    if (read_ahead_next(ahead, &profile, &error))
        return profile;
    if (error.fault == INPUT_MISSING && input_file_names_recording(source->path)) {
        /* Its process has ended since the file was listed, and has left the trace in its place. */
        source->path[strlen(source->path) - strlen(RECORDING_SUFFIX)] = '\0';
        if (input_file_read(source->path, ahead->with_events, &profile, &error))
            return profile;
    }
    message_exit("%s: %s", source->path, error.cause);
}

static void drop_uncounted(struct profile *profile, const struct source *source)
{
    if (source_counted(source) == source->process_count)
        return;
    if (profile->process_count != source->process_count)
        message_exit("%s: it changed while it was being read", source->path);

    bool *dropped = allocate(source->process_count, sizeof *dropped);
    for (size_t index = 0; index < source->process_count; index++)
        dropped[index] = !source->counted[index];
    profile_drop_rows(profile, PROFILE_TABLE(processes), dropped);
    free(dropped);
}

/* `since` is NULL if there is nothing to subtract. */
static size_t visit_sources(const struct input_request *request, struct since *since,
                            input_visitor *visitor, void *context)
{
    struct sources sources = sources_list(request->paths, request->path_count, request->purpose);
    bool with_map = request->with_time_map || window_is_set(&request->window);
    struct read_ahead ahead = {.sources = &sources,
                               .with_events = request->with_events || with_map};
    struct run_axes axes = {0};
    int64_t bound = 0;

    runs_assign(&sources, request->purpose);
    repeats_resolve(&sources);
    if (with_map)
        axes = run_axes_find(&sources, since, &request->window);
    for (size_t index = 0; index < sources.count; index++) {
        struct source *source = &sources.items[index];
        progress_show(index, sources.count);
        struct profile profile = read_source(&ahead, source);
        drop_uncounted(&profile, source);
        if (!profile_check_sums(&profile, &bound))
            message_exit("%s: with this trace the times add up to over 292 years", source->path);
        if (since)
            since_apply(since, &profile, source->path);

        struct time_map map = {0};
        if (with_map)
            map = time_map_of(&profile, &axes.axes[source->run]);
        if (window_is_set(&request->window))
            window_cut(&profile, &map);
        visitor(
            context, &profile,
            &(struct input_origin){source->path, source->run, with_map ? &map : NULL, axes.shown});
        time_map_free(&map);
        profile_free(&profile);
    }
    progress_hide();
    free(axes.axes);

    size_t run_count = sources.run_count;
    sources_free(&sources);
    return run_count;
}

static void keep_earlier(void *since, struct profile *profile, const struct input_origin *origin)
{
    since_add(since, profile, origin->path);
}

struct since since_read(const char *path)
{
    struct since since = since_empty(path);
    struct input_request request = {.paths = (char *[]){(char *)path}, .path_count = 1};

    visit_sources(&request, NULL, keep_earlier, &since);
    return since;
}

size_t input_visit(const struct input_request *request, input_visitor *visitor, void *context)
{
    if (!request->since)
        return visit_sources(request, NULL, visitor, context);

    struct since since = since_read(request->since);
    size_t run_count = visit_sources(request, &since, visitor, context);
    since_check(&since);
    since_free(&since);
    return run_count;
}
