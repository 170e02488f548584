// Exceptions through frames that have no clean-ups, and scopes held across co_await.
#include "scenario.h"

#include "foreign.h"

#include <coroutine>
#include <ttrace.h>

extern "C" void t_in_c(void (*body)(void));

void t_throw()
{
    WORK();
    throw 1;
}

void t_catch(void (*through)(void (*)()))
{
    CALLED();
    try {
        through(t_throw);
    } catch (int) {
        MORE_WORK();
    }
    MORE_WORK();
}

SCENARIO(exception_through_traced_c)
{
    t_catch(t_in_c);
}

SCENARIO(exception_through_foreign_c)
{
    t_catch(foreign_call);
}

struct task {
    struct promise_type {
        task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<> handle;
};

static task hold_scope()
{
    TTRACE_SCOPE_IN("t_block", "t_block");

    tell("t_block", 1, rest());
    co_await std::suspend_always{};
    tell("t_block", 0, rest());
}

void *t_resume(void *address)
{
    CALLED();
    std::coroutine_handle<>::from_address(address).resume();
    MORE_WORK();
    return nullptr;
}

SCENARIO(scope_held_across_co_await)
{
    std::coroutine_handle<> handle = hold_scope().handle;

    t_resume(handle.address());
    pthread_join(start_thread(t_resume, handle.address()), nullptr);
    handle.destroy();
}

SCENARIO(coroutine_destroyed_with_a_scope_open)
{
    for (int round = 0; round < 2; round++) {
        std::coroutine_handle<> handle = hold_scope().handle;

        t_resume(handle.address());
        handle.destroy();
        rest();
    }
}
