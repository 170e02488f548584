#ifndef TTRACE_OWN_PATH_H
#define TTRACE_OWN_PATH_H

/* The absolute path, with links resolved, of the library that this code is linked into. */
const char *own_path(void);

/* `name` in the folder that is `levels` above that library's own. The caller frees it. */
char *own_path_beside(unsigned levels, const char *name);

#endif
