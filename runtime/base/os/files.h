/* Files and descriptors. No call here leaves a SIGPIPE or SIGXFSZ behind. */
#ifndef TTRACE_OS_FILES_H
#define TTRACE_OS_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* Close-on-exec, and never through a link in the path's last part. */
int os_open(const char *path, int flags);
int os_close(int fd);

/* A file of zeros that lives in memory, and counts against none of the process's limits on that. */
int os_open_blank(size_t size);

int os_stat(const char *path, struct stat *status, int flags);
int os_stat_open(int fd, struct stat *status);

/* Reads from the file's start. Returns how many bytes. */
long os_read(int fd, void *bytes, size_t size);

/* Each reads the start of a small file as a string, and returns its length. */
long os_read_text(int fd, char *text, size_t size);
long os_read_file(const char *path, char *text, size_t size);

/* Writes all of it. */
int os_write(int fd, const void *bytes, size_t size);

/* Extends a file from `from` to `to` bytes with real blocks, so that using them cannot SIGBUS. */
int os_reserve(int fd, uint64_t from, uint64_t to);

/* An exclusive flock(), without waiting. */
int os_try_lock(int fd);

/* Sets the file's times to now, by the exact clock. */
void os_touch(int fd);

int os_rename(const char *from, const char *to);
int os_remove(const char *path);
void os_make_folder(const char *path);

/* Does not end the text. Returns its length. */
long os_read_link(const char *path, char *target, size_t size);

bool os_working_folder(char *path, size_t size);

/* Gives the calling thread an empty table of descriptors of its own. */
bool os_leave_descriptors(void);

#endif
