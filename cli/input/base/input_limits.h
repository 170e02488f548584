/* What one file may hold. docs/traces.md states these. */
#ifndef TTRACE_INPUT_LIMITS_H
#define TTRACE_INPUT_LIMITS_H

#include <inttypes.h>

enum {
    LIMIT_NESTING = 256,   /* of JSON arrays and objects */
    LIMIT_TOKEN_MIB = 4,   /* of one JSON string or number */
    LIMIT_FILE_GIB = 16,   /* of JSON, after decompression */
    LIMIT_ROWS = 50000000, /* events, and likewise call paths, threads or names */
};

/* Goes on from "the trace", and takes the format as a uint64_t. */
#define NEWER_FORMAT                                                                               \
    "has format %" PRIu64 ", which is newer than ttrace " TTRACE_VERSION " can read; upgrade "     \
    "ttrace"

#endif
