/* Protocol buffers that follow each other read as one, with their lists joined. So the profile is
 * written as many small ones, and is never in memory as a whole. */
#include "cli/export/pprof.h"

#include "cli/analysis/time_choice.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "cli/export/stacks.h"
#include "cli/output/warnings.h"
#include "common/base/array.h"
#include "pprof.pb-c.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    MOST_TIMES = 2,
    MAPPING_ID = 1,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    DEFAULT_MEMORY_LEVEL = 8
};

struct writer {
    ProtobufCBuffer buffer; /* first, so that it stands for the writer */
    z_stream gzip;
    FILE *stream;
    struct key_set strings, functions;
    enum time_kind times[MOST_TIMES]; /* the types of sample; the first is the default */
    size_t time_count;
};

static void compress_bytes(struct writer *writer, const uint8_t *bytes, size_t length, int flush)
{
    unsigned char block[16384];

    writer->gzip.next_in = bytes;
    writer->gzip.avail_in = (uInt)length;
    do {
        writer->gzip.next_out = block;
        writer->gzip.avail_out = sizeof block;
        deflate(&writer->gzip, flush);
        fwrite(block, 1, sizeof block - writer->gzip.avail_out, writer->stream);
    } while (writer->gzip.avail_out == 0);
}

static void append(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes)
{
    compress_bytes((struct writer *)buffer, bytes, length, Z_NO_FLUSH);
}

/* The index of a text in the profile's strings, where a new one is written. */
static uint64_t string_index(struct writer *writer, const char *text)
{
    size_t known = key_set_count(&writer->strings);
    uint32_t index = key_set_add(&writer->strings, &(struct key){{name_intern(text)}, 0});

    if (index == known) {
        Pprof__Profile piece = PPROF__PROFILE__INIT;

        piece.n_strings = 1;
        piece.strings = (char **)&text;
        pprof__profile__pack_to_buffer(&piece, &writer->buffer);
    }
    return index;
}

/* A function has one location, of the same id. It gets no mangled name: pprof would show that one,
 * demangled without its template arguments, and so join rows that the report keeps apart. */
static void write_function(struct writer *writer, const struct stack *frame, uint64_t id)
{
    Pprof__Function function = PPROF__FUNCTION__INIT;
    Pprof__Location location = PPROF__LOCATION__INIT;
    Pprof__Line line = PPROF__LINE__INIT;
    Pprof__Profile piece = PPROF__PROFILE__INIT;

    function.id = location.id = line.function_id = id;
    function.name = string_index(writer, frame->name);
    function.file = frame->file == NAME_NONE ? 0 : string_index(writer, frame->file);
    function.first_line = line.number = frame->line;
    location.mapping_id = MAPPING_ID;
    location.n_lines = piece.n_functions = piece.n_locations = 1;
    location.lines = (Pprof__Line *[]){&line};
    piece.functions = (Pprof__Function *[]){&function};
    piece.locations = (Pprof__Location *[]){&location};
    pprof__profile__pack_to_buffer(&piece, &writer->buffer);
}

static uint32_t location_id(struct writer *writer, const struct stack *frame)
{
    size_t known = key_set_count(&writer->functions);
    uint32_t index = key_set_add(&writer->functions, &(struct key){{frame->name, frame->file}, 0});

    if (index == known)
        write_function(writer, frame, index + 1);
    return index + 1;
}

static void write_sample(struct writer *writer, const struct stack *stacks,
                         const uint32_t *location_of, uint32_t innermost)
{
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    Pprof__Label label = PPROF__LABEL__INIT;
    Pprof__Profile piece = PPROF__PROFILE__INIT;
    uint64_t locations[STACK_DEPTH_LIMIT], values[MOST_TIMES];

    for (uint32_t at = innermost; at != STACK_NO_PARENT; at = stacks[at].parent)
        locations[sample.n_location_ids++] = location_of[at];
    label.key = string_index(writer, "category");
    label.text = string_index(writer, stacks[innermost].category);
    sample.location_ids = locations;
    for (; sample.n_values < writer->time_count; sample.n_values++)
        values[sample.n_values] =
            figures_time(&stacks[innermost].figures, writer->times[sample.n_values]);
    sample.n_labels = piece.n_samples = 1;
    sample.values = values;
    sample.labels = (Pprof__Label *[]){&label};
    piece.samples = (Pprof__Sample *[]){&sample};
    pprof__profile__pack_to_buffer(&piece, &writer->buffer);
}

static void write_samples(struct writer *writer, const struct call_paths *paths)
{
    struct stack_list list = stacks_of(paths, STACKS_LIMITED);
    uint32_t *location_of = allocate(list.count, sizeof *location_of);

    for (uint32_t i = 0; i < list.count; i++) {
        location_of[i] = location_id(writer, &list.stacks[i]);
        if (figures_time(&list.stacks[i].figures, writer->times[0]))
            write_sample(writer, list.stacks, location_of, i);
    }
    free(location_of);
    stacks_free(&list);
}

static void write_measure(struct writer *writer, enum time_kind time)
{
    Pprof__Measure measure = PPROF__MEASURE__INIT;
    Pprof__Profile piece = PPROF__PROFILE__INIT;

    measure.name = string_index(writer, time_name(time));
    measure.unit = string_index(writer, "nanoseconds");
    piece.n_measures = 1;
    piece.measures = (Pprof__Measure *[]){&measure};
    pprof__profile__pack_to_buffer(&piece, &writer->buffer);
}

/* The mapping says that everything has its name, so that pprof looks for no binary. */
static void write_head(struct writer *writer, const struct summary *summary)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    Pprof__Profile piece = PPROF__PROFILE__INIT;
    struct warnings warnings = warnings_of(summary, writer->times[0]);
    uint64_t comments[ARRAY_COUNT(warnings.sentences)];

    string_index(writer, ""); /* which the format wants first */
    for (size_t i = 0; i < writer->time_count; i++)
        write_measure(writer, writer->times[i]);
    mapping.id = MAPPING_ID;
    mapping.program = string_index(writer, summary->program ? summary->program : "programs");
    mapping.has_functions = mapping.has_files = mapping.has_lines = true;
    for (size_t i = 0; i < warnings.count; i++)
        comments[i] = string_index(writer, warnings.sentences[i]);

    piece.default_measure = string_index(writer, time_name(writer->times[0]));
    piece.n_mappings = 1;
    piece.mappings = (Pprof__Mapping *[]){&mapping};
    piece.n_comments = warnings.count;
    piece.comments = comments;
    pprof__profile__pack_to_buffer(&piece, &writer->buffer);
}

void pprof_write(FILE *stream, const struct call_paths *paths, const struct summary *summary,
                 enum time_kind time)
{
    struct writer writer = {.buffer = {append},
                            .stream = stream,
                            .times = {time, TIME_CPU},
                            .time_count = time == TIME_WALL && !summary->without_cpu ? 2 : 1};

    if (deflateInit2(&writer.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    write_head(&writer, summary);
    write_samples(&writer, paths);
    compress_bytes(&writer, NULL, 0, Z_FINISH);
    deflateEnd(&writer.gzip);
    key_set_free(&writer.strings);
    key_set_free(&writer.functions);
}
