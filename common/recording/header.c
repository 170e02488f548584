/* Reads a recording's header, of any format. */
#include "common/recording/recording_clock.h"
#include "common/recording/recording_reader.h"

#include <string.h>

enum { FORMAT_1_SIZE = offsetof(struct recording_header, record_sizes) };

static void state_format_1(struct recording_header *header)
{
    static const uint16_t sizes[] = {
        [RECORDING_KIND(site)] = 28,    [RECORDING_KIND(node)] = 64,  [RECORDING_KIND(frame)] = 64,
        [RECORDING_KIND(thread)] = 176, [RECORDING_KIND(event)] = 32, [RECORDING_KIND(pause)] = 24,
    };

    memcpy(header->record_sizes, sizes, sizeof sizes);
    header->clock_state = header->clock_origin;
    if (header->format_1_paused)
        header->clock_state += RECORDING_PAUSED + header->format_1_paused_at;
    header->heartbeat = larger_of(header->heartbeat, header->format_1_paused_at);
}

enum recording_status recording_read_header(const void *bytes, size_t size,
                                            struct recording_header *header)
{
    memset(header, 0, sizeof *header);
    memcpy(header, bytes, smaller_of(size, sizeof *header));
    if (size < RECORDING_MAGIC_SIZE || memcmp(header, RECORDING_MAGIC, RECORDING_MAGIC_SIZE) != 0)
        return RECORDING_FOREIGN;
    if (size < offsetof(struct recording_header, size))
        return RECORDING_CUT;
    if (header->format > RECORDING_FORMAT)
        return RECORDING_NEWER;
    if (size < FORMAT_1_SIZE || size < smaller_of(header->header_size, sizeof *header))
        return RECORDING_CUT;
    if (!header->format || !header->tick_ns || header->header_size < FORMAT_1_SIZE ||
        (header->format == 1) != (header->header_size == FORMAT_1_SIZE))
        return RECORDING_DAMAGED;
    if (header->header_size < sizeof *header)
        memset((char *)header + header->header_size, 0, sizeof *header - header->header_size);
    if (header->format == 1)
        state_format_1(header);
    return RECORDING_OK;
}
