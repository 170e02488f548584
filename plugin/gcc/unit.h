/* A table of sites, with its slots and the constructor that enrolls it (common/abi/abi.h).
 *
 * An object file has two. The early one has the timed functions. It is closed before optimisation,
 * and so passes through link-time optimisation like the user's code. The late one is filled while
 * functions are compiled, with the sampled sites that have a store and the calls of libraries.
 */
#ifndef TTRACE_GCC_UNIT_H
#define TTRACE_GCC_UNIT_H

#include "plugin/site_table.h"

#include "plugin/gcc/trees.h"

namespace ttrace
{

class Unit
{
public:
    /* `name` is part of its symbols. */
    explicit Unit(const char *name);

    /* The `site` or `category` of the site's slot; it is added to the table if it is new. */
    tree slot_site(const site &site) { return slot_part(site, offsetof(ttrace_slot, site)); }
    tree slot_category(const site &site)
    {
        return slot_part(site, offsetof(ttrace_slot, category));
    }

    /* The constant that a sampled site stores in the word. It adds the site too. */
    tree key_of(const site &site);

    /* A statement that runs the constructor if it has not run yet, as when a library's initialiser
     * calls into the program. */
    tree enroll_if_early();

    /* `word` is the address to enroll with. `check` is NULL_TREE, or a function to call first. */
    void define_constructor(tree word, tree check = NULL_TREE);
    tree constructor() const { return constructor_; }

    bool is_needed() const { return site_table_count(sites_) != 0 || early_; }

    /* After this no site can be added. */
    void close();
    bool is_closed() const { return !sites_; }

private:
    std::string name_of(const char *part) const;
    tree symbol(const char *part, tree type) const;
    tree define_text(const char *part, const char *bytes, size_t size) const;
    tree slot_part(const site &site, size_t offset);

    std::string name_;
    site_table *sites_;
    tree slots_, descriptor_;
    tree constructor_ = NULL_TREE;
    tree enrolled_ = NULL_TREE, early_ = NULL_TREE; /* a flag, and a function */
};

Unit &early_unit();
Unit &late_unit();

} // namespace ttrace

#endif
