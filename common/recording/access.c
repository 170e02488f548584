#include "common/recording/access.h"

#include "common/base/array.h"
#include "common/recording/recording_team.h"

#include <string.h>

/* Threads and frames are walked more than once, and a live timeline may move under the reader. */
enum { MOST_VISITS = 6 };

void recording_fail(struct recording_access *access, enum recording_status status)
{
    if (access->status == RECORDING_OK)
        access->status = status;
}

bool recording_reserve(struct recording_access *access, void *items, size_t *capacity, size_t count,
                       size_t size)
{
    if (access->status == RECORDING_OK && !array_reserve(items, capacity, count, size))
        recording_fail(access, RECORDING_NO_MEMORY);
    return access->status == RECORDING_OK;
}

const void *recording_at(struct recording_access *access, recording_ref ref, size_t size)
{
    const struct recording_source *source = access->source;
    uint64_t offset = (uint64_t)ref * RECORDING_UNIT;

    if (offset < access->header.header_size ||
        offset + size > RECORDING_LOAD(access->live_header->size))
        recording_fail(access, RECORDING_DAMAGED);
    else if (offset + size > access->size &&
             (!source->measure || offset + size > (access->size = source->measure(source))))
        recording_fail(access, RECORDING_CUT);
    return access->status == RECORDING_OK ? (const char *)source->bytes + offset : NULL;
}

const void *recording_visit(struct recording_access *access, recording_ref ref, size_t size)
{
    access->visited += size;
    if (access->visited > MOST_VISITS * (uint64_t)access->size)
        recording_fail(access, RECORDING_DAMAGED);
    return recording_at(access, ref, size);
}

void recording_copy(const struct recording_access *access, enum recording_record_kind kind,
                    const void *record, void *copy, size_t size)
{
    size_t stated = smaller_of(access->header.record_sizes[kind], size);

    memcpy(copy, record, stated);
    memset((char *)copy + stated, 0, size - stated);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

bool recording_get(struct recording_access *access, enum recording_record_kind kind,
                   recording_ref ref, void *copy, size_t size)
{
    size_t stated = larger_of(access->header.record_sizes[kind], 1);
    const void *record = ref ? recording_visit(access, ref, stated) : NULL;

    if (record)
        recording_copy(access, kind, record, copy, size);
    return record;
}

const struct recording_chunk *recording_chunk(struct recording_access *access, recording_ref ref,
                                              enum recording_record_kind kind, size_t *count)
{
    const struct recording_chunk *chunk = ref ? recording_visit(access, ref, sizeof *chunk) : NULL;
    size_t size = access->header.record_sizes[kind];

    *count = chunk ? RECORDING_LOAD(chunk->count) : 0;
    if (*count && (size < RECORDING_UNIT || *count > RECORDING_PER_CHUNK(size)))
        recording_fail(access, RECORDING_DAMAGED);
    return access->status == RECORDING_OK ? chunk : NULL;
}

/* Where the profile's index for a text or site is remembered. */
static uint32_t *memo(struct recording_access *access, uint32_t **memos, size_t *capacity,
                      uint32_t index, uint32_t count)
{
    if (index >= count || index >= access->size / RECORDING_UNIT)
        recording_fail(access, RECORDING_DAMAGED);
    return recording_reserve(access, memos, capacity, (size_t)index + 1, sizeof **memos)
               ? *memos + index
               : NULL;
}

profile_string recording_text(struct recording_access *access, recording_ref ref)
{
    const struct recording_text *text = ref ? recording_at(access, ref, sizeof *text) : NULL;
    if (!text)
        return 0;

    uint32_t *known = memo(access, &access->texts, &access->text_capacity, text->index,
                           RECORDING_LOAD(access->live_header->text_count));
    if (known && !*known) {
        uint32_t length = RECORDING_LOAD(text->length);
        if (recording_visit(access, ref, sizeof *text + length))
            *known = profile_intern(access->profile, text->bytes, length) + 1;
    }
    return known && *known ? *known - 1 : 0;
}

profile_string recording_name(struct recording_access *access, const char name[RECORDING_NAME_SIZE])
{
    size_t length = 0;

    while (length < RECORDING_NAME_SIZE && name[length])
        length++;
    return profile_intern(access->profile, name, length);
}

uint32_t recording_site(struct recording_access *access, recording_ref ref)
{
    const uint32_t *index = recording_at(access, ref, sizeof *index);
    uint32_t *known = index ? memo(access, &access->sites, &access->site_capacity, *index,
                                   RECORDING_LOAD(access->live_header->site_count))
                            : NULL;
    struct recording_site site;

    if (known && !*known && RECORDING_GET(access, site, ref, &site)) {
        struct profile_site copy = {
            .line = site.line, .kind = site.kind, .is_library = site.is_library != 0};

        if (site.kind > PROFILE_SITE_MARK)
            recording_fail(access, RECORDING_DAMAGED);
        copy.name = recording_text(access, site.name);
        copy.symbol = recording_text(access, site.symbol);
        copy.file = recording_text(access, site.file);
        copy.category = recording_text(access, site.category);
        copy.folder = recording_text(access, site.folder);
        *known = profile_add_site(access->profile, &copy) + 1;
    }
    return known && *known ? *known - 1 : 0;
}

uint64_t recording_innermost_end(struct recording_access *access,
                                 const struct recording_thread *thread, uint64_t now)
{
    recording_ref team_ref = recording_wait_team(thread->team_wait);
    struct recording_frame frame;

    if (!thread->team_wait || !RECORDING_GET(access, frame, (recording_ref)thread->state, &frame) ||
        !(frame.marks & FRAME_WAITS_FOR_TEAM))
        return now;

    const struct recording_team *team =
        team_ref ? recording_at(access, team_ref, sizeof *team) : NULL;
    uint64_t end = recording_wait_end(thread->team_wait, team);
    return smaller_of(larger_of(end, frame.start + frame.children), now);
}

void recording_access_free(struct recording_access *access)
{
    array_free(access->texts, access->text_capacity, sizeof *access->texts);
    array_free(access->sites, access->site_capacity, sizeof *access->sites);
}
