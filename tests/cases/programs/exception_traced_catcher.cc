// An exception crosses two traced frames and is caught in a third, which then keeps working. A
// naive tracer misses the skipped end hooks and charges the catcher's time to the thrower.
//
// flags: -std=c++17
// exit: 0
// calls: t_catcher=2 t_middle=2 t_thrower=2 t_recover=2
// self_ms: t_catcher=120 t_middle=80 t_thrower=100 t_recover=60
// total_ms: t_catcher=360 t_middle=180
#include "spin.h"
#include <stdexcept>
#include <string>

int t_thrower(int code)
{
    spin_ms(50);
    if (code > 0)
        throw std::runtime_error(std::to_string(code));
    return code;
}

int t_middle(int code)
{
    spin_ms(40);
    return t_thrower(code) - 1;
}

int t_recover(const char *message)
{
    spin_ms(30);
    return std::stoi(message);
}

int t_catcher(int code)
{
    try {
        return t_middle(code);
    } catch (const std::runtime_error &error) {
        spin_ms(60);
        return t_recover(error.what());
    }
}

int main()
{
    return t_catcher(7) == 7 && t_catcher(42) == 42 ? 0 : 1;
}
