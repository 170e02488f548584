"""Code that a compiler splits, outlines or runs before the C library is ready."""

import support
from matrix import CLANGS, PROGRAMS, over, stated_calls, traced_calls

FILTER = "include timed_*\ncategory a a_*\ncategory b b_*\n"


class Constructs(support.TestCase):
    def check_coroutines(self, compiler, flags):
        source = PROGRAMS / "coroutine_scopes.cc"
        program = self.work.build(compiler, "-std=c++20", *flags.split(), source, filter_text=FILTER)
        _, traces = self.work.trace(program)

        def calls(*options):
            found = support.column(support.report(traces, options=options), "calls")
            return {name: count for name, count in found.items() if count is not None}

        self.assertEqual(calls(), stated_calls(source))
        for scope in ["held", "timed_thrower"]:
            self.assertEqual(calls("--under", scope), {scope: 1, "inside": 2})

    @over(support.COMPILERS, ["-O0", "-O2"])
    def test_scopes_in_coroutines(self, compiler, flags):
        self.check_coroutines(compiler, flags)

    @over(CLANGS[-1:])
    def test_coroutines_that_thin_lto_would_split_at_the_link(self, compiler):
        self.check_coroutines(compiler, "-O2 -flto=thin")

    @over(support.COMPILERS)
    def test_an_openmp_body_has_the_category_of_its_function(self, compiler):
        self.work.write("a.c", """\
            void timed_item(void) {}
            void a_loop(void)
            {
            #pragma omp parallel num_threads(2)
                {
                    timed_item();
            #pragma omp task
                    timed_item();
                }
            }
            int main(void) { a_loop(); return 0; }
            """)
        self.work.compile(compiler, "-O2", "-g", "-fopenmp", "-c", "a.c", filter_text=FILTER)
        if self.work.run(compiler.c, "-fopenmp", "a.o", status=None).returncode:
            self.skipTest("this compiler's OpenMP library is not installed")
        rows = support.report(self.work.trace("./a.out")[1])["rows"]
        self.assertEqual([(row["category"], row["calls"]) for row in rows if row["name"] == "timed_item"], [("a", 4)])

    @over(CLANGS, ["-O0", "-O2"])
    def test_musttail_stays_a_jump(self, compiler, level):
        self.work.write("a.c", """\
            #define STEP(name, next) __attribute__((noinline)) static int name(int n) \\
                { if (n == 0) return 0; __attribute__((musttail)) return next(n - 1); }
            static int a_step(int), b_step(int), timed_step(int), plain_step(int);
            STEP(a_step, b_step) STEP(b_step, timed_step) STEP(timed_step, plain_step) STEP(plain_step, a_step)
            int main(void) { return a_step(2000000); }
            """)
        program = self.work.build(compiler, level, "a.c", filter_text=FILTER)
        self.assertEqual(traced_calls(self.work, program), {"timed_step": 500000})

    @over(support.COMPILERS)
    def test_an_ifunc_resolver_runs_before_there_are_thread_locals(self, compiler):
        self.work.write("a.c", """\
            static int timed_chosen(void) { return 0; }
            static int (*a_resolve(void))(void) { return timed_chosen; }
            int function(void) __attribute__((ifunc("a_resolve")));
            int main(void) { return function(); }
            """)
        program = self.work.build(compiler, "-static", "a.c", f"-L{support.PREFIX}/lib", "-lttrace", filter_text=FILTER)
        self.assertEqual(traced_calls(self.work, program), {"timed_chosen": 1})
