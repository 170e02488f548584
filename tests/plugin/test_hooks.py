"""The hooks around calls that switch stacks, change the process, or enter OpenMP."""

import platform

import support
from matrix import OPENMP_COMPILERS, PROGRAMS, over, probe, traced_calls


class Hooks(support.TestCase):
    @over(OPENMP_COMPILERS, ["-O0", "-O2 -g"])
    def test_each_call_has_its_own(self, compiler, flags):
        program = self.work.build(compiler, "-std=c++17", "-fopenmp", *flags.split(), PROGRAMS / "hooks.cc", probe(),
                                  filter_text="yields scheduler::yield\ncategory a regions tasks\ncategory b lib:GOMP_*\n")
        self.assertEqual(self.work.run(program).stdout, "")

    @over(support.representatives(support.SYSTEM_COMPILERS))
    def test_boost_fiber_needs_no_rule(self, compiler):
        self.work.write("a.cc", """\
            #include <boost/fiber/fiber.hpp>
            #include <boost/fiber/mutex.hpp>
            #include <boost/fiber/operations.hpp>
            #include <mutex>
            static boost::fibers::mutex turn;
            void timed_left() {}
            void timed_right() {}
            void timed_first() { for (int i = 0; i < 3; i++) { std::lock_guard lock(turn); boost::this_fiber::yield(); timed_left(); } }
            void timed_second() { for (int i = 0; i < 5; i++) { std::lock_guard lock(turn); timed_right(); } }
            int main() { boost::fibers::fiber a(timed_first), b(timed_second); a.join(); b.join(); }
            """)
        # Boost may need a later libstdc++ than this compiler's, and gets it when the program starts.
        boost = ["-lboost_fiber", "-lboost_context", "-Wl,--allow-shlib-undefined"]
        program = self.work.build(compiler, "-std=c++17", "a.cc", *boost, filter_text="include timed_*\n")
        _, traces = self.work.trace(program)
        for scope, inside in [("timed_first", {"timed_left": 3}), ("timed_second", {"timed_right": 5})]:
            self.assertEqual(support.column(support.report(traces, options=["--under", scope]), "calls"), {scope: 1} | inside)


class Registers(support.TestCase):
    @over(support.COMPILERS if platform.machine() == "x86_64" else [], ["include", "category all"])
    def test_functions_that_keep_every_register(self, compiler, rule):
        self.work.write("a.c", """\
            #include <stdio.h>
            #define KEEPS(how) __attribute__((noinline, how, target("general-regs-only")))
            volatile long k = 3;
            KEEPS(no_caller_saved_registers) void bump(long *p) { *p += 1; }
            KEEPS(interrupt) void handler(void *frame) { k++; }
            int main(void)
            {
                long n = 0, a = k, b = k * 7, c = k * 11, d = k * 13, e = k * 17, f = k * 19, g = k * 23;
                double x = k / 7.0, y = k / 11.0;
                for (int i = 0; i < k; i++) {
                    bump(&n);
                    a += b, b += c, c += d, d += e, e += f, f += g, g += a, x += y, y += x;
                }
                printf("%ld %ld %f\\n", n, a + b + c + d + e + f + g, x * y);
            }
            """)
        self.work.run(compiler.c, "-O2", "a.c", "-o", "plain")
        program = self.work.build(compiler, "-O2", "a.c", filter_text=f"{rule} bump handler\n")
        self.assertEqual(self.work.trace(program)[0].stdout, self.work.run("./plain").stdout)
        if rule == "include":
            self.assertEqual(traced_calls(self.work, program), {"bump": 3})
