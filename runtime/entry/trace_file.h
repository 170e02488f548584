/* Turns the recording into a trace file. */
#ifndef TTRACE_TRACE_FILE_H
#define TTRACE_TRACE_FILE_H

/* Writes all so far, while other threads go on. The file appears whole or not at all, and replaces
 * a link of that name without following it. Returns 0 or an errno value. Takes the lock. */
int trace_file_write(const char *path);

#endif
