"""Sampled code: the word that it keeps, and what the real sampler makes of it."""

import json
import statistics

import support
from matrix import LEVELS, PROGRAMS, over, probe

FILTER = """\
    category a a_*
    category b b_*
    category c c_*
    category t timed_t_*
    category l lib:library_*
    include timed_*
    """


class Word(support.TestCase):
    @over(support.COMPILERS, ["-O0 -xc++", "-O2 -xc", "-O2 -xc++ -g -fPIC", "-O2 -xc++ -flto"])
    def test_what_a_sample_would_say(self, compiler, flags):
        program = self.work.build(compiler, probe(), *flags.split(), PROGRAMS / "word.c",
                                  cxx="++" in flags, filter_text=FILTER)
        self.assertEqual(self.work.run(program).stdout, "")

    @over(support.COMPILERS)
    def test_without_debug_information_none_is_made(self, compiler):
        self.work.write("a.c", "void a_function(void) {}\n")
        built = self.work.build(compiler, "-O2", "-c", "a.c", filter_text=FILTER)
        self.assertNotIn(b".debug_", built.read_bytes())


class Samples(support.TestCase):
    @over(support.representatives(), LEVELS)
    def test_loops_and_their_callers(self, compiler, level):
        program = self.work.build(compiler, level, PROGRAMS / "shares.c", filter_text=FILTER)
        runs = [self.misplaced(program) for _ in range(3)]
        # The loops have a sixth or a third each, so one that is put down wrongly misplaces 17 points.
        self.assertLess(statistics.median(by_category for by_category, _ in runs), 8, runs)
        self.assertLess(statistics.median(by_caller for _, by_caller in runs), 20, runs)

    @over(support.representatives())
    def test_two_sites_with_one_key_are_not_taken_for_each_other(self, compiler):
        self.work.write("a.c", """\
            #include <unistd.h>
            #line 1 "a.c"
            void a_7556(void) { usleep(100000); } void a_46125(void) { usleep(100000); }
            int main(void) { a_7556(); a_46125(); return 0; }
            """)
        report = support.report(self.work.trace(self.work.build(compiler, "a.c", filter_text=FILTER))[1])
        self.assertFalse({"a_7556", "a_46125"} & support.column(report, "self_ns").keys())
        self.assertGreater(report["lost_events"], 0)

    @over(support.COMPILERS, ["-O0", "-O2", "-O2 -fPIC"])
    def test_a_leaf_is_the_first_that_a_thread_runs(self, compiler, flags):
        self.work.write("a.c", """\
            #include <pthread.h>
            #include <time.h>
            __attribute__((noinline)) long a_leaf(volatile long a, long b, long c, long d, long e, long f, double g)
            {
                for (volatile int i = 0; i < 100000; i++) {}
                return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g;
            }
            static volatile long one = 1;
            static void *run(void *wrong)
            {
                for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;)
                    *(int *)wrong |= a_leaf(one, one + 1, one + 2, one + 3, one + 4, one + 5, one + 6) != 140;
                return 0;
            }
            int main(void)
            {
                pthread_t thread;
                int wrong = 0;
                return pthread_create(&thread, 0, run, &wrong) || pthread_join(thread, 0) || wrong;
            }
            """)
        program = self.work.build(compiler, *flags.split(), "-pthread", "a.c", filter_text=FILTER)
        self.assertIn("a_leaf", support.column(support.report(self.work.trace(program)[1]), "self_ns"))

    def misplaced(self, program):
        """Against the program's own clock: the points misplaced by category, and among the callers of b."""
        result, traces = self.work.trace(program)
        own = json.loads(result.stdout)
        callers = support.answer("callers", "b", traces)
        callers_of_b = {"a": own.pop("b from a"), "t": own.pop("b from t")}
        return (points_apart(support.report(traces, by="category"), own | {"b": sum(callers_of_b.values())}),
                points_apart(callers, callers_of_b))


def points_apart(report, truth):
    return support.points_misplaced(support.column(report, "self_ns"), truth)
