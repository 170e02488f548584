// Every place that an attribute can stand. Each row of the report is stated beside its function.
#include <ttrace.h>

static volatile int work;

TTRACE void on_declaration(); // calls: on_declaration = 1
void on_declaration()
{
    work = 1;
}

void on_definition();
TTRACE_IN("own") void on_definition() // calls: on_definition = 1
{
    on_declaration();
}

TTRACE_NEVER void never();
TTRACE void never()
{
    work = 2;
}

template <typename T>
TTRACE T twice(T value); // calls: twice<int> = 2; calls: twice<double> = 1

template <typename T>
T twice(T value)
{
    return value + value;
}

template <typename T>
struct Box {
    TTRACE_IN("own") T get() const; // calls: Box<int>::get = 1
    T value;
};

template <typename T>
T Box<T>::get() const
{
    return value;
}

// A compiler makes up to three functions of each of these.
struct Base {
    TTRACE Base() { work = 3; }          // calls: Base::Base = 3
    TTRACE virtual ~Base() { work = 4; } // calls: Base::~Base = 3
};

struct Shared : virtual Base {
    TTRACE Shared();           // calls: Shared::Shared = 2
    TTRACE ~Shared() override; // calls: Shared::~Shared = 2
};

Shared::Shared()
{
    work = 5;
}

Shared::~Shared()
{
    work = 6;
}

struct Derived : Shared {
};

TTRACE __attribute__((const, noinline)) int square(int n) // calls: square = 3
{
    return n * n;
}

TTRACE __attribute__((pure)) int elsewhere(int n); // calls: elsewhere = 2

TTRACE static inline __attribute__((always_inline)) int forced(int n) // calls: forced = 2
{
    return n + 1;
}

TTRACE constexpr int next(int n) // calls: next = 1
{
    return n + 1;
}

TTRACE void thrower() // calls: thrower = 1
{
    throw 1;
}

TTRACE void catches_another_type() // calls: catches_another_type = 1
{
    try {
        thrower();
    } catch (double) {
        work = 7;
    }
}

TTRACE void after_catch() // calls: after_catch = 1
{
    TTRACE_SCOPE_IN("io", "a scope"); // calls: a scope = 1
}

#ifdef __x86_64__
TTRACE __attribute__((naked)) void naked()
{
    __asm__("ret");
}

TTRACE __attribute__((target_clones("sse4.2", "default"))) void cloned()
{
    work = 8;
}
#else
void naked() {}
TTRACE void cloned() {} // calls: cloned = 1
#endif

int main()
{
    on_definition();
    never();
    work = twice(twice(1)) + static_cast<int>(twice(1.0)) + Box<int>{1}.get();
    const Base *volatile object = new Base;
    delete object;
    object = new Shared;
    delete object;
    {
        const Derived derived;
    }
    const int n = work;
    work = square(n) + square(n) + square(n) + elsewhere(n) + elsewhere(n);
    work = forced(forced(next(n)));
    auto lambda = [](int value) TTRACE_IN("lambda") { work = value; };
    lambda(1);
    lambda(2);
    try {
        catches_another_type();
    } catch (int) {
        after_catch();
    }
    naked();
    cloned();
}
