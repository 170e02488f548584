/* Where a back end stands in the installed tree, and what the loader expects of it.
 *
 * lib/ttrace.so, the loader, learns which compiler has loaded it and opens one of these:
 *
 *   lib/ttrace/gcc-MAJOR.so    It exports plugin_init(), to which the loader passes its own
 *                              arguments, and checks GCC's exact version itself. It is opened with
 *                              RTLD_NOW, so what only some of GCC's programs have must be weak.
 *   lib/ttrace/clang-MAJOR.so  It registers itself from static constructors.
 */
#ifndef TTRACE_BACK_END_H
#define TTRACE_BACK_END_H

#ifdef __cplusplus
extern "C" {
#endif

/* The back end's own absolute path, with links resolved. */
const char *back_end_path(void);

/* The absolute path of the runtime, TTRACE_SONAME, in the tree that the back end is in now. */
const char *back_end_runtime_path(void);

#ifdef __cplusplus
}
#endif

#endif
