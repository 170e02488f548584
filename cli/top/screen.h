/* `ttrace top` on a terminal. */
#ifndef TTRACE_SCREEN_H
#define TTRACE_SCREEN_H

#include "cli/top/watch.h"

/* Shows a watch that has started, until the user quits or its target has a fault, and then restores
 * the terminal. Returns false, having done nothing, if there is no terminal fit for it. */
bool screen_run(struct watch *watch, enum watch_span span, enum view_by by);

#endif
