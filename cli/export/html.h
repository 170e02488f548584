/* The HTML report: the page of cli/html/, with the figures in it as JSON. */
#ifndef TTRACE_HTML_H
#define TTRACE_HTML_H

#include "cli/analysis/call_paths.h"
#include "cli/analysis/narrowing.h"
#include "cli/export/parts.h"
#include "cli/output/breakdown.h"

#include <stdio.h>

/* `functions` is by VIEW_FUNCTION. */
void html_write(FILE *stream, const struct call_paths *paths, const struct breakdown *functions,
                const struct parts *parts, const struct narrowing *narrowing);

#endif
