"""`lib:` rules: the calls of functions that a file only declares, and what system headers define."""

import support
from matrix import LEVELS, median_share, over, traced_calls

REPRESENTATIVES = support.representatives()


class Timed(support.TestCase):
    @over(support.COMPILERS, ["-O2", "-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 -fno-pie -no-pie"])
    def test_the_calls_that_are_left_are_counted(self, compiler, flags):
        self.work.write("a.c", """\
            #include <poll.h>
            #include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            #define APART __attribute__((noinline))
            char from[100], to[100], *volatile text = "four", *volatile kept;
            volatile size_t size = 50;
            APART size_t last(void) { return strlen(text); }
            APART void copy(size_t length) { memcpy(to, from, length); }
            APART void copy_little(void) { memcpy(to, from, 24); }
            int main(void)
            {
                int number = 0;
                free(malloc(10));
                kept = malloc(size);
                for (int i = 0; i < 3; i++) {
                    poll(0, 0, 0);
                    copy(size);
                    copy_little();
                }
                return strlen("folded") + last() != 10 || sscanf(text, "%d", &number) || !fopen("/", "r");
            }
            """)
        rules = "include poll lib:malloc lib:free lib:strlen lib:memcpy sscanf lib:fopen\n"
        calls = traced_calls(self.work, self.work.build(compiler, *flags.split(), "a.c", filter_text=rules))
        opener = "fopen64" if "OFFSET" in flags else "fopen"
        self.assertEqual(calls, {"poll": 3, "memcpy": 3, "malloc": 1, "strlen": 1, "sscanf": 1, opener: 1})

    @over(support.COMPILERS, LEVELS)
    def test_a_call_that_throws_ends_its_scope(self, compiler, level):
        self.work.write("library.cc", "void risky(int n) { if (n) throw n; }\n[[noreturn]] void fail() { throw 1; }\n")
        self.work.run(compiler.cxx, "-c", "library.cc")
        self.work.write("a.cc", """\
            void risky(int);
            [[noreturn]] void fail();
            void timed_after() {}
            struct Guard { ~Guard() { timed_after(); } };
            __attribute__((noinline)) void passes(int n) { risky(n); }
            __attribute__((noinline)) void cleans(int n) { Guard guard; risky(n); }
            __attribute__((noinline)) void misses(int n) { try { risky(n); } catch (double) {} }
            __attribute__((noinline)) void ends(int) { fail(); }
            int main()
            {
                void (*const volatile all[])(int) = {passes, cleans, misses, ends};
                for (int i = 0; i < 8; i++)
                    try { Guard guard; all[i / 2](i % 2); } catch (int) {}
            }
            """)
        program = self.work.build(compiler, level, "a.cc", "library.o",
                                  filter_text="include lib:risky lib:fail timed_*\ncategory app cleans\n")
        self.assertEqual(traced_calls(self.work, program), {"risky": 6, "fail": 2, "timed_after": 10})
        _, traces = self.work.trace(program)
        for name in ["risky", "fail"]:
            self.assertEqual(list(support.column(support.report(traces, options=["--under", name]), "calls")), [name])

    @over(support.COMPILERS, ["", "-shared -fPIC"])
    def test_a_function_that_is_timed_where_it_is_defined_counts_once(self, compiler, library):
        self.work.write("main.c", "void both(void), outside(void);\nint main(void) { both(); both(); outside(); }\n")
        self.work.write("own.c", "void both(void) {}\nvoid outside(void) {}\n")
        rules = "include lib:both lib:outside both\ncategory theirs lib:*\ncategory own file:own.c\n"
        built = self.work.build(compiler, "-O2", *(library or "-c").split(), "own.c", output="own.part", filter_text=rules)
        program = self.work.build(compiler, "-O2", "main.c", built, filter_text=rules)
        rows = support.report(self.work.trace(program)[1])["rows"]
        self.assertCountEqual([(row["name"], row["category"], row["calls"]) for row in rows if row["calls"]],
                              [("both", "own", 2), ("outside", "theirs", 1)])

    @over(REPRESENTATIVES)
    def test_every_call_may_be_taken(self, compiler):
        self.work.write("a.c", """\
            #include <setjmp.h>
            #include <stdlib.h>
            static jmp_buf landing;
            static int timed_compare(const void *left, const void *right) { return *(char *)left - *(char *)right; }
            int main(void)
            {
                char letters[] = "ba";
                if (!setjmp(landing))
                    longjmp(landing, 1);
                qsort(letters, 2, 1, timed_compare);
                exit(letters[0] != 'a');
            }
            """)
        program = self.work.build(compiler, "-O2", "a.c", filter_text="include lib:* timed_*\ncategory libc lib:*\n")
        _, traces = self.work.trace(program)
        self.assertCountEqual([(row["name"], row["category"], row["calls"]) for row in support.report(traces)["rows"]],
                              [("qsort", "libc", 1), ("timed_compare", "libc", 1), ("exit", "libc", 1)])


class Sampled(support.TestCase):
    @over(REPRESENTATIVES)
    def test_a_call_inside_the_standard_librarys_inlined_code(self, compiler):
        self.work.write("a.cc", "#include <thread>\nint main() { std::this_thread::sleep_for(std::chrono::milliseconds(150)); }\n")
        program = self.work.build(compiler, "-O2", "a.cc",
                                  filter_text="category app main\ncategory stl lib:std::*\ncategory wait nanosleep\n")
        self.assertGreater(median_share(self.work, program, "wait"), 80)
        _, traces = self.work.trace(program)
        self.assertEqual(support.report(traces)["rows"][0]["name"], "nanosleep")
        self.assertRegex(support.run(support.TTRACE, "callers", "--format", "csv", "wait", traces).stdout, r"\nstl,")

    @over(REPRESENTATIVES)
    def test_a_traced_definition_keeps_its_category_and_its_caller(self, compiler):
        self.work.write("main.c", "void both(void);\nint main(void) { both(); }\n")
        self.work.write("own.c", "#include <unistd.h>\nvoid both(void) { usleep(150000); }\n")
        program = self.work.build(compiler, "-O2", "main.c", "own.c",
                                  filter_text="category app main\ncategory own file:own.c\ncategory theirs lib:both\n")
        self.assertGreater(median_share(self.work, program, "own"), 80)
        callers = support.run(support.TTRACE, "callers", "--format", "csv", "own", self.work.trace(program)[1]).stdout
        self.assertRegex(callers, r"\napp,")
        self.assertNotIn("theirs", callers)

    @over(REPRESENTATIVES)
    def test_a_call_that_comes_last(self, compiler):
        self.work.write("pack.c", "#include <unistd.h>\nvoid pack(void) { usleep(150000); }\n")
        self.work.run(compiler.c, "-c", "pack.c")
        self.work.write("a.c", "void pack(void);\n__attribute__((noinline)) void wrapper(void) { pack(); }\n"
                               "int main(void) { wrapper(); return 0; }\n")
        program = self.work.build(compiler, "-O2", "a.c", "pack.o", filter_text="category app file:a.c\ncategory zip lib:pack\n")
        self.assertGreater(median_share(self.work, program, "zip"), 60)

    @over(REPRESENTATIVES)
    def test_taking_every_call_leaves_an_endless_chain_of_jumps(self, compiler):
        self.work.write("a.c", "int odd(int);\nint even(int n) { return n ? odd(n - 1) : 0; }\n")
        self.work.write("b.c", "int even(int);\nint odd(int n) { return n ? even(n - 1) : 1; }\n"
                               "int main(void) { return even(10000000); }\n")
        self.work.trace(self.work.build(compiler, "-O2", "a.c", "b.c", filter_text="category app *\ncategory theirs lib:*\n"))
