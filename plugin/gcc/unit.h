/* A table of sites, with its slots and the constructor that enrolls it (common/abi/abi.h).
 *
 * An object file has two. That of the timed sites is closed before optimisation, and so passes
 * through link-time optimisation like the user's code. That of the sampled sites is filled while
 * functions are compiled, and so holds only those that have a store.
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

    /* `word` is the address to enroll with. `check` is NULL_TREE, or a function to call first. */
    void define_constructor(tree word, tree check = NULL_TREE);
    tree constructor() const { return constructor_; }

    bool is_empty() const { return site_table_count(sites_) == 0; }

    /* After this no site can be added. */
    void close();
    bool is_closed() const { return !sites_; }

private:
    tree symbol(const char *part, tree type) const;
    tree slot_part(const site &site, size_t offset);

    std::string name_;
    site_table *sites_;
    tree slots_, descriptor_;
    tree constructor_ = NULL_TREE;
};

Unit &timed_unit();
Unit &sampled_unit();

} // namespace ttrace

#endif
