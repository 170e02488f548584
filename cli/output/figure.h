/* Times, counts, shares and bars, as people read them. */
#ifndef TTRACE_FIGURE_H
#define TTRACE_FIGURE_H

#include <stddef.h>
#include <stdint.h>

enum { FIGURE_WHOLE = 1000, FIGURE_MAX_BAR = 40 };

/* Returned by value, so that `figure_duration(ns).text` can be an argument. */
struct figure {
    char text[3 * FIGURE_MAX_BAR + 1];
};

/* Three digits and a unit: "812 ns", "1.20 ms", "75.3 s". */
struct figure figure_duration(uint64_t ns);

/* "1,234,567"; empty for PROFILE_UNKNOWN. */
struct figure figure_count(uint64_t count);

/* "12.3%" for 123. */
struct figure figure_share(unsigned permille);

/* `part` of `whole` in thousandths, rounded; 0 if there is no whole. */
unsigned figure_permille(uint64_t part, uint64_t whole);

/* The thousandths of `count` parts, rounded so that they add up to FIGURE_WHOLE, unless all parts
 * are 0. The caller frees them. */
unsigned *figure_apportion(const uint64_t *parts, size_t count);

/* A bar that would be `width` columns long, at most FIGURE_MAX_BAR, for the whole. */
struct figure figure_bar(uint64_t part, uint64_t whole, size_t width);

#endif
