"""Code that a compiler splits, outlines or runs before the C library is ready."""

import support
from matrix import CLANGS, LEVELS, OPENMP_COMPILERS, PROGRAMS, over, stated_calls, traced_calls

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

    @over(support.COMPILERS, LEVELS)
    def test_scopes_in_coroutines(self, compiler, flags):
        self.check_coroutines(compiler, flags)

    @over(CLANGS[-1:])
    def test_coroutines_that_thin_lto_would_split_at_the_link(self, compiler):
        self.check_coroutines(compiler, "-O2 -flto=thin")

    @over(OPENMP_COMPILERS)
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
        self.work.compile(compiler, "-O2", "-g", "-fopenmp", "a.c", filter_text=FILTER)
        rows = support.report(self.work.trace("./a.out")[1])["rows"]
        self.assertEqual([(row["category"], row["calls"]) for row in rows if row["name"] == "timed_item"], [("a", 4)])

    @over(CLANGS, LEVELS)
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

    @over(support.COMPILERS, LEVELS)
    def test_an_ifunc_resolver_runs_before_there_are_thread_locals(self, compiler, level):
        self.work.write("a.c", """\
            static volatile int features;
            static int b_probe(void) { for (int i = 0; i < 10; i++) features += i; return features; }
            static int timed_chosen(void) { return 0; }
            static int (*a_resolve(void))(void) { return b_probe() ? timed_chosen : 0; }
            int function(void) __attribute__((ifunc("a_resolve")));
            int main(void) { return function(); }
            """)
        program = self.work.build(compiler, level, "-static", "a.c", f"-L{support.PREFIX}/lib", "-lttrace",
                                  "-ldl", "-lpthread", filter_text=FILTER)
        self.assertEqual(traced_calls(self.work, program), {"timed_chosen": 1})

    @over(support.COMPILERS, ["static inline __attribute__((always_inline))", "inline"])
    def test_a_timed_function_that_must_be_inlined_has_its_callers_category(self, compiler, specifiers):
        self.work.write("a.c", f"""\
            extern volatile int work;
            {specifiers} void timed_inlined(void) {{ work++; }}
            static void a_host(void) {{ timed_inlined(); }}
            void b_outer(void) {{ a_host(); }}
            int main(void) {{ b_outer(); return 0; }}
            """)
        self.work.write("b.c", "volatile int work;\nvoid timed_inlined(void) { work++; }\n")
        _, traces = self.work.trace(self.work.build(compiler, "-O2", "a.c", "b.c", filter_text=FILTER))
        self.assertEqual(support.column(support.report(traces), "category")["timed_inlined"], "a")

    @over(support.COMPILERS)
    def test_calls_of_a_const_function_are_not_merged(self, compiler):
        self.work.write("a.cc", """\
            namespace { __attribute__((const)) int timed_triple(int n) { return 3 * n; } }
            int main(int count, char **) { return timed_triple(count) + timed_triple(count) - 6; }
            """)
        program = self.work.build(compiler, "-O2", "a.cc", filter_text=FILTER)
        self.assertEqual(traced_calls(self.work, program), {"(anonymous namespace)::timed_triple": 2})

    @over(support.COMPILERS)
    def test_a_static_namesake_of_a_system_call_gets_no_hooks(self, compiler):
        self.work.write("a.c", "static int unshare(int n) { return n; }\nint f(int n) { return unshare(n); }\n")
        self.assertNotIn("ttrace_module", self.work.compile(compiler, "-S", "a.c", "-o", "-").stdout)
