/* The HTML report's latency: what `ttrace latency --name` would say, for every name. */
#ifndef TTRACE_PAGE_LATENCY_H
#define TTRACE_PAGE_LATENCY_H

#include "cli/analysis/latency.h"
#include "cli/output/json.h"

/* Explaining a slow call takes a pass over its profile, so only so many rows get theirs. */
enum { PAGE_ROWS_WITH_SLOWEST = 50 };

/* Adds an item for each row to the open array, as `Latency` in cli/html/report.js describes it. */
void page_latency_write(struct json *json, const struct latencies *latencies);

#endif
