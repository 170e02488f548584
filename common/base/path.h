#ifndef TTRACE_PATH_H
#define TTRACE_PATH_H

/* Resolves ".", ".." and doubled slashes in place, from the text alone, so that one file has one
 * spelling however it was included. A final slash stays. */
void path_tidy(char *path);

#endif
