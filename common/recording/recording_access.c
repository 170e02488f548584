#include "common/recording/recording_access.h"

#include "common/base/array.h"

void recording_fail(struct recording_access *access, enum recording_status status)
{
    if (access->status == RECORDING_OK)
        access->status = status;
}

const void *recording_at(struct recording_access *access, recording_ref ref, size_t size)
{
    uint64_t offset = (uint64_t)ref * RECORDING_UNIT;

    if (offset < sizeof *access->header || offset + size > RECORDING_LOAD(access->header->size))
        recording_fail(access, RECORDING_DAMAGED);
    else if (offset + size > access->size)
        recording_fail(access, RECORDING_CUT);
    return access->status == RECORDING_OK ? access->bytes + offset : NULL;
}

const void *recording_visit(struct recording_access *access, recording_ref ref, size_t size)
{
    if (size > access->budget)
        recording_fail(access, RECORDING_DAMAGED);
    else
        access->budget -= size;
    return recording_at(access, ref, size);
}

/* Where the profile's index for a text or site is remembered. */
static uint32_t *memo(struct recording_access *access, uint32_t **memos, size_t *capacity,
                      uint32_t index, uint32_t count)
{
    if (index >= count || index >= access->size / RECORDING_UNIT)
        recording_fail(access, RECORDING_DAMAGED);
    else if (index >= *capacity && !array_reserve(memos, capacity, index + 1, sizeof **memos))
        recording_fail(access, RECORDING_NO_MEMORY);
    return access->status == RECORDING_OK ? *memos + index : NULL;
}

profile_string recording_text(struct recording_access *access, recording_ref ref)
{
    const struct recording_text *text = ref ? recording_at(access, ref, sizeof *text) : NULL;
    if (!text)
        return 0;

    uint32_t *known = memo(access, &access->texts, &access->text_capacity, text->index,
                           RECORDING_LOAD(access->header->text_count));
    if (known && !*known) {
        uint32_t length = RECORDING_LOAD(text->length);
        if (recording_visit(access, ref, sizeof *text + length))
            *known = profile_intern(access->profile, text->bytes, length) + 1;
    }
    return known && *known ? *known - 1 : 0;
}

profile_string recording_name(struct recording_access *access, const char name[RECORDING_NAME_SIZE])
{
    char copy[RECORDING_NAME_SIZE];
    size_t length = 0;

    while (length < sizeof copy && (copy[length] = RECORDING_LOAD(name[length])))
        length++;
    return profile_intern(access->profile, copy, length);
}

uint32_t recording_site(struct recording_access *access, recording_ref ref)
{
    const struct recording_site *site = recording_at(access, ref, sizeof *site);
    if (site && site->kind > PROFILE_SITE_SPAN)
        recording_fail(access, RECORDING_DAMAGED);

    uint32_t *known = site ? memo(access, &access->sites, &access->site_capacity, site->index,
                                  RECORDING_LOAD(access->header->site_count))
                           : NULL;
    if (!known)
        return 0;
    if (!*known) {
        struct profile_site copy = {.line = site->line, .kind = site->kind};
        copy.name = recording_text(access, site->name);
        copy.symbol = recording_text(access, site->symbol);
        copy.file = recording_text(access, site->file);
        copy.category = recording_text(access, site->category);
        *known = profile_add_site(access->profile, &copy) + 1;
    }
    return *known - 1;
}

void recording_access_free(struct recording_access *access)
{
    array_free(access->texts, access->text_capacity, sizeof *access->texts);
    array_free(access->sites, access->site_capacity, sizeof *access->sites);
}
