/* Linked into a program that XRay instruments, it starts the mode that BENCH_XRAY_MODE names with
 * the settings in BENCH_XRAY_SETTINGS, and has the log written at the end. XRay's variables alone
 * do not start every mode, and its header is for C++. */
#include <stdlib.h>

int __xray_log_select_mode(const char *mode);
int __xray_log_init_mode(const char *mode, const char *settings);
int __xray_patch(void);
int __xray_log_finalize(void);
int __xray_log_flushLog(void);

enum { SELECTED = 0, INITIALIZED = 2, PATCHED = 1 };

__attribute__((xray_never_instrument)) static void write_log(void)
{
    __xray_log_finalize();
    __xray_log_flushLog();
}

__attribute__((xray_never_instrument, constructor)) static void start(void)
{
    const char *mode = getenv("BENCH_XRAY_MODE");

    if (__xray_log_select_mode(mode) != SELECTED ||
        __xray_log_init_mode(mode, getenv("BENCH_XRAY_SETTINGS")) != INITIALIZED ||
        __xray_patch() != PATCHED)
        abort();
    atexit(write_log);
}
