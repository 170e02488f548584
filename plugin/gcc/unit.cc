#include "plugin/gcc/unit.h"

#include "plugin/gcc/module.h"

namespace ttrace
{

Unit::Unit(const char *name) : name_(name), sites_(site_table_create())
{
    slots_ = symbol("slots", build_array_type(uint32_type_node, NULL_TREE));
    descriptor_ = symbol(
        "unit", record_type("ttrace_unit", {uint32_type_node, uint32_type_node, ptr_type_node,
                                            ptr_type_node, const_ptr_type_node}));
    TREE_READONLY(descriptor_) = true;
    SET_DECL_ALIGN(slots_, sizeof(ttrace_slot) * BITS_PER_UNIT);
    DECL_USER_ALIGN(slots_) = true;
}

tree Unit::symbol(const char *part, tree type) const
{
    return local_symbol(("ttrace." + name_ + "." + part).c_str(), type);
}

tree Unit::slot_part(const site &site, size_t offset)
{
    return part_of(slots_, site_table_add(sites_, &site) * sizeof(ttrace_slot) + offset,
                   uint32_type_node);
}

void Unit::define_constructor(tree word, tree check)
{
    constructor_ = symbol("enroll", function_type(void_type_node, {}));
    DECL_STATIC_CONSTRUCTOR(constructor_) = true;
    decl_init_priority_insert(constructor_, TTRACE_PRIORITY);
    define_function(constructor_, [&](const std::vector<tree> &) {
        tree enroll = call(module_enroller(), {address_of(descriptor_), word});
        return check ? sequence({call(check), enroll}) : enroll;
    });
}

void Unit::close()
{
    /* Code has the slots' address already, so their type stays as it is. */
    size_t slots_size = std::max(site_table_count(sites_), 1U) * sizeof(ttrace_slot);
    DECL_SIZE_UNIT(slots_) = size_int(slots_size);
    DECL_SIZE(slots_) = bitsize_int(slots_size * BITS_PER_UNIT);
    define_variable(slots_, NULL_TREE);

    size_t size = 0;
    const char *bytes = site_table_bytes(sites_, &size);
    tree text = build_string(size, bytes);
    TREE_TYPE(text) = build_array_type_nelts(char_type_node, size);
    TREE_STATIC(text) = TREE_READONLY(text) = true;
    tree sites = symbol("sites", TREE_TYPE(text));
    TREE_READONLY(sites) = DECL_USER_ALIGN(sites) = true;
    define_variable(sites, text);

    tree module = address_of(module_field(0, char_type_node));
    define_variable(descriptor_,
                    record_value(TREE_TYPE(descriptor_),
                                 {size_int(offsetof(ttrace_unit, folder)), size_int(TTRACE_ABI),
                                  module, address_of(slots_), address_of(sites)}));
    site_table_free(sites_);
    sites_ = nullptr;
}

Unit &timed_unit()
{
    static Unit unit("timed");

    return unit;
}

Unit &sampled_unit()
{
    static Unit unit("sampled");

    return unit;
}

} // namespace ttrace
