/* The *key* of a sampled site: what code of ABI 2 (abi.h) stores in the word. The compiler and the
 * runtime each work it out from the site's entry, so it may never change. */
#ifndef TTRACE_SITE_KEY_H
#define TTRACE_SITE_KEY_H

#include <stdbool.h>
#include <stdint.h>

/* Every key has this bit, and no id of the runtime's has. */
#define TTRACE_KEY_BIT 0x80000000U

struct site_identity {
    const char *name;
    const char *symbol; /* empty if it is the name */
    const char *file, *category;
    const char *folder; /* the unit's; may be NULL */
    uint32_t line;
    bool is_library;
};

/* FNV-1a, over the text and its NUL. */
static inline uint64_t site_key_add(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    while (*text++);
    return hash;
}

static inline uint32_t site_key(const struct site_identity *site)
{
    uint64_t hash = 0xcbf29ce484222325U ^ ((uint64_t)site->line << 32) ^ site->is_library;

    hash = site_key_add(hash, site->name);
    hash = site_key_add(hash, site->symbol);
    hash = site_key_add(hash, site->file);
    hash = site_key_add(hash, site->category);
    hash = site_key_add(hash, site->folder ? site->folder : "");
    return (uint32_t)(hash ^ hash >> 32) | TTRACE_KEY_BIT;
}

#endif
