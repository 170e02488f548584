"""A scheduler that was built without the plugin, and moves its fibers between threads."""

import statistics

import support

SCHEDULER = """
    #include <pthread.h>
    #include <ucontext.h>

    static ucontext_t home, fibers[2];
    static char stacks[2][1 << 17];
    static int running;

    void give_way(void) { swapcontext(&fibers[running], &home); }

    static void *take_turns(void *unused)
    {
        for (running = 0; running < 2; running++)
            swapcontext(&home, &fibers[running]);
        return unused;
    }

    void run_both(void (*first)(void), void (*second)(void), int turns)
    {
        for (int at = 0; at < 2; at++) {
            getcontext(&fibers[at]);
            fibers[at].uc_stack = (stack_t){.ss_sp = stacks[at], .ss_size = sizeof stacks[at]};
            fibers[at].uc_link = &home;
            makecontext(&fibers[at], at ? second : first, 0);
        }
        for (pthread_t thread; turns--; pthread_join(thread, 0))
            pthread_create(&thread, 0, take_turns, 0);
    }
"""

PROGRAM = r"""
    #include <stdio.h>
    #include <time.h>

    void give_way(void), run_both(void (*first)(void), void (*second)(void), int turns);

    __attribute__((noinline)) static long rest(long ms)
    {
        struct timespec start, end;

        clock_gettime(CLOCK_MONOTONIC, &start);
        nanosleep(&(struct timespec){0, ms * 1000000}, NULL);
        clock_gettime(CLOCK_MONOTONIC, &end);
        return (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    }

    static long render_ns, audio_ns;
    static void render(void) { for (int turn = 0; turn < 3; turn++) { render_ns += rest(60); give_way(); } }
    static void audio(void) { for (int turn = 0; turn < 3; turn++) { audio_ns += rest(20); give_way(); } }

    int main(void)
    {
        run_both(render, audio, 4);
        printf("%ld %ld\n", render_ns, audio_ns);
    }
"""
SAMPLED = "yields give_way\ncategory render render\ncategory audio audio\n"


class Fibers(support.TestCase):
    def shares(self, program):
        result, self.traces = self.work.trace(program)
        found = support.column(support.report(self.traces, by="category", options=["--time", "wall"]), "self_ns")
        return [found[name] / int(true) for name, true in zip(("render", "audio"), result.stdout.split())]

    def test_each_fiber_has_its_own_time(self):
        self.work.run("cc", "-c", self.work.write("scheduler.c", SCHEDULER))
        self.work.write("a.c", PROGRAM)
        for compiler in support.representatives():
            for rules in (SAMPLED, SAMPLED + "include render audio\n"):
                with self.subTest(f"{compiler}: {rules}"):
                    program = self.work.build(compiler, "-O2", "-pthread", "a.c", "scheduler.o", filter_text=rules)
                    for shares in zip(*(self.shares(program) for _ in range(3))):
                        self.assertAlmostEqual(statistics.median(shares), 1, delta=0.25)
            self.assertEqual(support.column(support.report(self.traces), "calls"), {"render": 1, "audio": 1})
