#include "plugin/gcc/sites.h"

#include "plugin/gcc/unit.h"

namespace ttrace
{

static std::vector<site> numbered_sites;

static int category_number(const char *category)
{
    static std::map<std::string, int> numbers;

    return numbers.emplace(category, numbers.size()).first->second;
}

static Numbers number(const Choice &choice)
{
    if (choice.kind != SELECTION_SAMPLED)
        return {PLAN_NONE, PLAN_NONE, choice.kind == SELECTION_TIMED};
    numbered_sites.push_back(choice.site);
    return {static_cast<int>(numbered_sites.size() - 1), category_number(choice.site.category)};
}

// Each `choose` has a table of its own.
template <auto choose>
static Numbers numbered_once(tree decl)
{
    static std::map<unsigned, Numbers> known;
    auto [entry, is_new] = known.try_emplace(DECL_UID(decl));

    if (is_new)
        entry->second = number(choose(decl));
    return entry->second;
}

Numbers numbers_of(tree decl)
{
    return numbered_once<noted_choice>(decl);
}

Numbers numbers_of_calls(tree callee)
{
    return numbered_once<choice_for_calls>(callee);
}

site site_numbered(int number)
{
    return numbered_sites[number];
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
            late_unit().key_of(choice.site);
}

} // namespace ttrace
