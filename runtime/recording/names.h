/* Sites, categories and details by number. They are copied when they arrive, so a library can be
 * unloaded, and go into the recording only once a node refers to them. */
#ifndef TTRACE_NAMES_H
#define TTRACE_NAMES_H

#include "common/profile/profile.h"
#include "common/recording/recording.h"

enum { NAMES_MAX_TEXT = 1024 }; /* of what is only known at run time */

struct site_text {
    enum profile_site_kind kind;
    uint32_t line;
    const char *name, *symbol, *file, *category; /* empty, never NULL, for none */
    const char *folder;                          /* may be NULL */
    bool is_library;
};

/* The id of a site of the program's code, or 0 if there is no room. Needs the lock. */
uint32_t names_add_site(const struct site_text *text);

/* Makes the key of a sampled site (common/abi/site_key.h) stand for its id. Needs the lock. */
void names_add_key(uint32_t key, uint32_t site);

/* What a word's `site` stands for: a key becomes its site's id, and all else stays. A key that no
 * site has, or more than one, becomes TTRACE_SITE_IDLE. */
uint32_t names_site_in_word(uint32_t stored);

/* The id of a site whose name is only known at run time. Past the cap on those it is that of
 * "(other names)". 0 if nothing is recorded. This and names_detail() take the lock if the text is
 * new. */
uint32_t names_dynamic_site(const struct site_text *text);

/* 0, and counted as lost, past the cap. */
uint32_t names_detail(const char *text);

/* These take any number. */
bool names_is_site(uint32_t site);
bool names_is_context(uint32_t context);

/* The site's own category, or 0. */
uint32_t names_category_of(uint32_t site);

/* The id of PROFILE_OPENMP, or 0. It takes the lock the first time. */
uint32_t names_openmp_category(void);

/* The site's record, or 0 if it is not in the recording yet. */
recording_ref names_known_site_record(uint32_t site);

/* Each gives the record, adding it to the recording if need be, and 0 for the id 0. They clear *ok
 * if there is no room, and need the lock. */
recording_ref names_site_record(uint32_t site, bool *ok);
recording_ref names_category_record(uint32_t category, bool *ok);
recording_ref names_detail_record(uint32_t detail, bool *ok);

/* The id, as a detail's, of a text of the runtime's own. It is outside the cap. Needs the lock. */
uint32_t names_add_detail(const char *text);

/* Adds a text that has no id. 0 if there is no room. Needs the lock. */
recording_ref names_write_text(const char *bytes, uint32_t length);

#endif
