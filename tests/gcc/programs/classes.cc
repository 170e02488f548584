/* C++ for which GCC makes several functions out of one, or lowers control flow in its own way.
 * A line `calls: NAME = N` states a timed count. */
#include <coroutine>
#include <cstdlib>
#include <pthread.h>

#define CHECK(condition) ((condition) ? (void)0 : std::abort())

static volatile int effects;

struct t_Base {
    /* calls: t_Base::~t_Base = 2 */
    virtual ~t_Base() { effects = effects + 1; }
    virtual t_Base *self() = 0;
};

struct Other {
    virtual ~Other() = default;
};

struct t_Derived : Other, virtual t_Base {
    /* calls: t_Derived::t_Derived = 2 */
    t_Derived() { effects = std::rand(); }
    /* calls: t_Derived::~t_Derived = 2 */
    ~t_Derived() override { effects = std::rand(); }
    /* calls: t_Derived::self = 1 */
    t_Derived *self() override { return this; }
};

struct Large {
    ~Large() { effects = words[0]; }
    long words[8];
};

/* calls: t_returns_an_object = 2 */
static Large t_returns_an_object(int n)
{
    Large local = {{1}};

    if (n)
        return {{n}};
    try {
        throw 2;
    } catch (int thrown) {
        return {{thrown + local.words[0]}};
    }
}

template <typename Number>
struct t_Math {
    /* calls: t_Math<int>::squared = 2 */
    [[gnu::const]] static Number squared(Number n) { return n * n; }
};

/* calls: t_leaves_its_thread = 1 */
static void *t_leaves_its_thread(void *)
{
    pthread_exit(nullptr);
}

struct Task {
    struct promise_type {
        Task get_return_object()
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

struct Transfer : std::suspend_always {
    std::coroutine_handle<> await_suspend(std::coroutine_handle<>) const { return next; }
    std::coroutine_handle<> next;
};

/* Only optimised code transfers by a jump. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
constexpr int transfers = 300000;
#else
constexpr int transfers = 10;
#endif

static Task players[2];

/* calls: t_player = 2 */
static Task t_player(int other)
{
    for (int i = 0; i < transfers; i++)
        co_await Transfer{{}, players[other].handle};
}

int main()
{
    t_Base *volatile object = new t_Derived;
    CHECK(object->self() == object);
    delete object;
    t_Derived(); // NOLINT(bugprone-unused-raii): a temporary is what is tried

    CHECK(t_returns_an_object(0).words[0] == 3 && t_returns_an_object(5).words[0] == 5);

    int n = effects ? 3 : -3;
    CHECK(t_Math<int>::squared(n) + t_Math<int>::squared(n) == 18);

    pthread_t thread = {};
    CHECK(pthread_create(&thread, nullptr, t_leaves_its_thread, nullptr) == 0);
    pthread_join(thread, nullptr);

    players[0] = t_player(1);
    players[1] = t_player(0);
    players[0].handle.resume();
    CHECK(players[0].handle.done());
    for (Task player : players)
        player.handle.destroy();
}
