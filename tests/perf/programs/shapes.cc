// C++ whose functions have their names from symbols, from DWARF's scopes, and from system headers.
#include "burn.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace geo
{
template <class T>
struct Box {
    APART void grow(T by) const { BURN("grow", by); }
};

namespace
{
struct Hidden {
    __attribute__((always_inline)) void work() { BURN("work", 100); }
};
} // namespace

APART void order()
{
    std::vector<unsigned> numbers(20000);
    unsigned seed = 1;

    REPEAT_FOR("order", 150, {
        for (unsigned &number : numbers)
            number = seed = seed * 1664525 + 1013904223;
        std::sort(numbers.begin(), numbers.end());
    });
}

APART void churn()
{
    REPEAT_FOR(
        "churn", 150, for (int i = 0; i < 10000; i++) {
            char *volatile block = new char[5000];
            delete[] block;
        });
}
} // namespace geo

int main()
{
    geo::Box<int>().grow(100);
    geo::Hidden().work();
    geo::order();
    geo::churn();
}
