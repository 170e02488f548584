// A deterministic workload of templates, small inline functions and exceptions. Prints a checksum.
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;

static unsigned long seed = 3, checksum;

static unsigned long random_below(unsigned long limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void mix(unsigned long value)
{
    checksum = (checksum * 31 + value) % 1000000007;
}

static json make_orders()
{
    json orders = json::array();

    for (int id = 0; id < 200; id++)
        orders.push_back({{"id", id},
                          {"price", static_cast<double>(random_below(100000)) / 100},
                          {"note", "a \"fragile\" parcel\tnumber " + std::to_string(id)},
                          {"sizes", {random_below(90), random_below(90), nullptr}}});
    return orders;
}

static void convert(const json &orders)
{
    for (int indent = -1; indent < 3; indent++) {
        std::string text = orders.dump(indent);
        mix(text.size() + (json::parse(text) == orders));
    }
    mix(json::from_cbor(json::to_cbor(orders)).size());
}

static void look_up(const json &orders)
{
    for (int turn = 0; turn < 1000; turn++) {
        json::json_pointer place("/" + std::to_string(random_below(210)) + "/sizes/" +
                                 std::to_string(turn % 20 ? turn % 2 : 2));
        try {
            mix(orders.at(place).get<unsigned long>());
        } catch (const json::exception &error) {
            mix(static_cast<unsigned long>(error.id));
        }
    }
}

int main()
try {
    for (int round = 0; round < 300; round++) {
        json orders = make_orders();
        convert(orders);
        look_up(orders);
    }
    std::printf("checksum %lu\n", checksum);
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
