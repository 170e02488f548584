/* The HTML report: the page of cli/html/, with the figures in it as JSON. */
#ifndef TTRACE_HTML_H
#define TTRACE_HTML_H

#include "cli/analysis/narrowing.h"
#include "cli/export/page_figures.h"
#include "cli/output/breakdown.h"

#include <stdio.h>

/* `breakdown` is of the same traces, by VIEW_DEFAULT. The notes come from it. The page opens on
 * `time`. */
void html_write(FILE *stream, struct page_figures *figures, const struct breakdown *breakdown,
                const struct narrowing *narrowing, enum time_kind time);

#endif
