// Scopes that stay open across a suspension, in coroutines that start at once or hand over to
// another. What runs while they are suspended must not end up under them.
#include <coroutine>
#include <ttrace.h>

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_never initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() { throw; }
    };
    std::coroutine_handle<> handle;
};

struct HandOver : std::suspend_always {
    std::coroutine_handle<> await_suspend(std::coroutine_handle<>) const noexcept { return next; }
    std::coroutine_handle<> next;
};

TTRACE void inside() {}  // calls: inside = 4
TTRACE void outside() {} // calls: outside = 4

Task a_sampled()
{
    TTRACE_SCOPE("held"); // calls: held = 1
    inside();
    co_await std::suspend_always{};
    inside();
    co_await std::suspend_always{};
}

Task timed_thrower(std::coroutine_handle<> next) // calls: timed_thrower = 1
{
    inside();
    co_await std::suspend_always{};
    co_await HandOver{{}, next};
    inside();
    throw 1;
}

int main() // NOLINT(bugprone-exception-escape): the coroutine throws when it is resumed
{
    const Task first = a_sampled();
    const Task second = timed_thrower(first.handle);
    outside();
    second.handle.resume();
    outside();
    try {
        second.handle.resume();
    } catch (int) {
        outside();
    }
    first.handle.destroy();
    second.handle.destroy();
    outside();
}
