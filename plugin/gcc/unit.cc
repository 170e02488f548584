#include "plugin/gcc/plain_code.h"

#include "plugin/gcc/unit.h"

#include "plugin/gcc/choice.h"
#include "plugin/gcc/module.h"

namespace ttrace
{

Unit::Unit(const char *name) : name_(name), sites_(site_table_create())
{
    slots_ = symbol("slots", build_array_type(uint32_type_node, NULL_TREE));
    tree text = const_ptr_type_node;
    static_assert(sizeof(ttrace_unit) == 7 * sizeof(uint64_t));
    descriptor_ = symbol(
        "unit", record_type("ttrace_unit", {uint32_type_node, uint32_type_node, ptr_type_node,
                                            ptr_type_node, text, text, text, text}));
    TREE_READONLY(descriptor_) = true;
    SET_DECL_ALIGN(slots_, sizeof(ttrace_slot) * BITS_PER_UNIT);
    DECL_USER_ALIGN(slots_) = true;
}

std::string Unit::name_of(const char *part) const
{
    return "ttrace." + name_ + "." + part;
}

tree Unit::symbol(const char *part, tree type) const
{
    return local_symbol(name_of(part).c_str(), type);
}

tree Unit::slot_part(const site &site, size_t offset)
{
    return part_of(slots_, site_table_add(sites_, &site) * sizeof(ttrace_slot) + offset,
                   uint32_type_node);
}

static const char *folder_of_units()
{
    return in_lto_p ? nullptr : selection_folder(the_selection());
}

tree Unit::key_of(const site &site)
{
    site_table_add(sites_, &site);
    return build_int_cstu(uint32_type_node, site_table_key(&site, folder_of_units()));
}

tree Unit::enroll_if_early()
{
    if (!enrolled_) {
        enrolled_ = symbol("enrolled", char_type_node);
        define_variable(enrolled_, NULL_TREE);
        early_ = symbol("early", function_type(void_type_node, {}));
        add_attribute(early_, "cold");
    }
    return when(is_zero(enrolled_), call(early_));
}

void Unit::define_constructor(tree word, tree check)
{
    constructor_ = symbol("enroll", function_type(void_type_node, {}));
    DECL_STATIC_CONSTRUCTOR(constructor_) = true;
    decl_init_priority_insert(constructor_, TTRACE_PRIORITY);
    add_attribute(constructor_, "cold");
    define_function(constructor_, [&](const std::vector<tree> &) {
        return sequence({
            check ? call(check) : sequence({}),
            enrolled_ ? assign(enrolled_, integer_one_node) : sequence({}),
            call(module_enroller(), {address_of(descriptor_), word}),
        });
    });
    if (!early_)
        return;
    define_function(early_, [&](const std::vector<tree> &) {
        PlainCode code(NULL_TREE);

        Enrollment(code).construct_early(address_of(constructor_));
        return code.statements();
    });
}

tree Unit::define_text(const char *part, const char *bytes, size_t size) const
{
    if (!bytes)
        return null_pointer_node;

    tree text = text_variable(name_of(part).c_str(), bytes, size);
    define_variable(text, DECL_INITIAL(text));
    return address_of(text);
}

/* What link-time optimisation compiles has a unit from the compiler too, and that has the list. */
static tree define_shared_rules()
{
    static tree text;
    selection_rules rules = selection_all_names(the_selection());

    if (!rules.text || in_lto_p)
        return null_pointer_node;
    if (!text) {
        text = text_variable(selection_all_names_symbol(the_selection()), rules.text, rules.size);
        share_in_module(text);
        define_variable(text, DECL_INITIAL(text));
    }
    return address_of(text);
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
    tree sites = define_text("sites", bytes, size);
    const char *path = folder_of_units();
    tree folder = define_text("folder", path, path ? strlen(path) + 1 : 0);
    selection_rules matched = selection_matched_names(the_selection());
    tree rules = define_text("rules", matched.text, matched.size);
    tree module = address_of(module_field(0, char_type_node));

    define_variable(
        descriptor_,
        record_value(TREE_TYPE(descriptor_),
                     {size_int(sizeof(ttrace_unit)), size_int(site_table_abi(sites_)), module,
                      address_of(slots_), sites, folder, rules, define_shared_rules()}));
    site_table_free(sites_);
    sites_ = nullptr;
}

Unit &early_unit()
{
    static Unit unit("early");

    return unit;
}

Unit &late_unit()
{
    static Unit unit("late");

    return unit;
}

} // namespace ttrace
