/* The records that JSON and CSV are both written from. */
#ifndef TTRACE_RECORD_H
#define TTRACE_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct field {
    const char *key;
    enum { FIELD_NULL, FIELD_TEXT, FIELD_NUMBER, FIELD_FLAG } type;
    const char *text;
    char number[32]; /* as both formats spell it */
    bool flag;
};

/* Named values in order. It points to its keys and texts. */
struct record {
    struct field fields[20];
    size_t count;
};

/* NULL, PROFILE_UNKNOWN and NaN are null. */
void record_text(struct record *record, const char *key, const char *text);
void record_count(struct record *record, const char *key, uint64_t count);
void record_difference(struct record *record, const char *key, uint64_t from, uint64_t to);
void record_real(struct record *record, const char *key, double value);
void record_flag(struct record *record, const char *key, bool flag);

#endif
