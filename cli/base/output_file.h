/* An output that appears whole or not at all. One may be open at a time. */
#ifndef TTRACE_OUTPUT_FILE_H
#define TTRACE_OUTPUT_FILE_H

#include <stdio.h>

/* Returns a stream for what is to become `path`. Until output_file_commit() an earlier file of that
 * name stays as it is, and exit() or a signal that ends the command leaves nothing behind. "-" is
 * stdout; that, a device or a pipe is written directly. Exits with status 2 on failure. */
FILE *output_file_open(const char *path);

/* A trace_sink for such a stream. */
int output_file_write(void *stream, const char *bytes, size_t length);

/* Closes the stream and puts the file in place. Exits with status 2 if that or any write to the
 * stream failed, so the writes need no checks of their own. */
void output_file_commit(FILE *stream);

#endif
