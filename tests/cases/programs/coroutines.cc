// C++20 generators that are resumed several times, one of them destroyed while suspended. A naive
// tracer counts every resumption as a call, or charges the consumer's time to them.
//
// flags: -std=c++20
// exit: 0
// calls: t_consume=1 t_squares=1 t_square=3 t_endless=1
// self_ms: t_consume=180 t_squares=120 t_square=90 t_endless=60
#include "spin.h"
#include <coroutine>
#include <exception>

struct Generator {
    struct promise_type;
    using Handle = std::coroutine_handle<promise_type>;

    struct promise_type {
        int value = 0;
        Generator get_return_object() { return Generator(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int next)
        {
            value = next;
            return {};
        }
        void return_void() {}
        void unhandled_exception() { std::terminate(); }
    };

    explicit Generator(Handle owned) : handle(owned) {}
    Generator(Generator &&other) noexcept : handle(other.handle) { other.handle = nullptr; }
    ~Generator()
    {
        if (handle)
            handle.destroy();
    }
    bool advance()
    {
        handle.resume();
        return !handle.done();
    }
    int value() const { return handle.promise().value; }

    Handle handle;
};

int t_square(int n)
{
    spin_ms(30);
    return n * n;
}

Generator t_squares(int count)
{
    for (int n = 1; n <= count; n++) {
        spin_ms(40);
        co_yield t_square(n);
    }
}

Generator t_endless()
{
    spin_ms(60);
    for (int n = 100;; n++)
        co_yield n;
}

int t_consume()
{
    Generator endless = t_endless();
    Generator squares = t_squares(3);
    int sum = 0;
    while (endless.advance() && squares.advance()) {
        spin_ms(60);
        sum += endless.value() + squares.value();
    }
    return sum;
}

int main()
{
    return t_consume() == 100 + 101 + 102 + 1 + 4 + 9 ? 0 : 1;
}
