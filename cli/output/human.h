/* Times, counts, shares and bars, as people read them. */
#ifndef TTRACE_HUMAN_H
#define TTRACE_HUMAN_H

#include <stddef.h>
#include <stdint.h>

enum { SHARE_WHOLE = 1000, HUMAN_LONGEST_BAR = 40 };

/* Returned by value, so that `human_duration(ns).text` can be an argument. */
struct human {
    char text[3 * HUMAN_LONGEST_BAR + 1];
};

/* Three digits and a unit: "812 ns", "1.20 ms", "75.3 s". */
struct human human_duration(uint64_t ns);

/* "1,234,567"; empty for PROFILE_UNKNOWN. */
struct human human_count(uint64_t count);

/* "12.3%" for 123. */
struct human human_share(unsigned permille);

/* `part` of `whole` in thousandths, rounded; 0 if there is no whole. */
unsigned share_of(uint64_t part, uint64_t whole);

/* The thousandths of `count` parts, rounded so that they add up to SHARE_WHOLE, unless all parts
 * are 0. The caller frees them. */
unsigned *shares_of(const uint64_t *parts, size_t count);

/* A bar that would be `width` columns long, at most HUMAN_LONGEST_BAR, for the whole. */
struct human human_bar(uint64_t part, uint64_t whole, size_t width);

#endif
