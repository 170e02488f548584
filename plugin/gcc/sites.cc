#include "plugin/gcc/sites.h"

#include "plugin/gcc/unit.h"

namespace ttrace
{

static std::vector<tree> sampled_functions;

static int category_number(const char *category)
{
    static std::map<std::string, int> numbers;

    return numbers.emplace(category, numbers.size()).first->second;
}

Numbers numbers_of(tree decl)
{
    static std::map<unsigned, Numbers> known;
    auto [entry, is_new] = known.try_emplace(DECL_UID(decl));
    Numbers &numbers = entry->second;

    if (!is_new)
        return numbers;

    Choice choice = noted_choice(decl);
    numbers.timed = choice.kind == SELECTION_TIMED;
    if (choice.kind == SELECTION_SAMPLED) {
        numbers.site = sampled_functions.size();
        numbers.category = category_number(choice.site.category);
        sampled_functions.push_back(keep(decl));
    }
    return numbers;
}

site site_numbered(int number)
{
    return noted_choice(sampled_functions[number]).site;
}

void reserve_sites()
{
    std::vector<cgraph_node *> nodes;
    cgraph_node *node = nullptr;

    FOR_EACH_FUNCTION (node)
        if (node->definition && !node->inlined_to && !DECL_EXTERNAL(node->decl))
            nodes.push_back(node);
    std::sort(nodes.begin(), nodes.end(), [](const cgraph_node *left, const cgraph_node *right) {
        return left->order < right->order;
    });
    for (const cgraph_node *emitted : nodes)
        if (Choice choice = noted_choice(emitted->decl); choice.kind == SELECTION_SAMPLED)
            sampled_unit().slot_site(choice.site);
}

tree inlined_function(tree block)
{
    tree origin = BLOCK_ABSTRACT_ORIGIN(block);

    return origin && TREE_CODE(origin) == FUNCTION_DECL ? origin : NULL_TREE;
}

} // namespace ttrace
