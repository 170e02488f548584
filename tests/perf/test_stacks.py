"""The stacks and times of `ttrace run --perf`."""

import os
import platform
import shutil
import unittest
from pathlib import Path

import sampling
import support
from sampling import CC, COMPILERS, Sampled
from support import TTRACE

LIBRARY = """
    #include "burn.h"
    APART static void NAME(void) { BURN(LABEL, 100); }
    void enter(void) { NAME(); RETURN_HERE(); }
"""

# As OpenSSL's hashes do, it keeps its frame's address below the stack pointer, where perf copies nothing.
RED_ZONE = r"""
    #include "burn.h"
    __asm__(".text; .type spin, @function; spin: .cfi_startproc; lea 8(%rsp), %rax; mov %rax, -8(%rsp);"
            ".cfi_escape 0x0f, 3, 0x77, 0x78, 0x06; mov $1000000, %ecx; 1: dec %ecx; jnz 1b; ret;"
            ".cfi_endproc; .size spin, . - spin");
    void spin(void);
    int main(void) { REPEAT_FOR("spin", 100, spin()); }
"""


class Stacks(sampling.TestCase):
    def setUp(self):
        super().setUp()
        self.need_perf()

    def assert_callers_scenario(self, run):
        self.assert_near(run.under_ms("main;callers;parse;helper"), run.clock_ms["parse"], run.folded)
        self.assert_near(run.under_ms("main;callers;parse;inlined"), run.clock_ms["inlined"], run.folded)
        self.assert_near(run.under_ms("main;callers;emit;helper"), run.clock_ms["emit"], run.folded)

    def test_real_callers_with_inlined_frames_and_tail_calls(self):
        forms = [["-g"], ["-gdwarf-4", "-fno-pie", "-no-pie"], ["-g", "-fno-asynchronous-unwind-tables"]]
        for compiler in COMPILERS:
            for flags in forms:
                with self.subTest(compiler=compiler.name, flags=flags):
                    run = self.sample(self.build_stacks(*flags, compiler=compiler.c), "callers")
                    self.assert_callers_scenario(run)
                    self.assertEqual(run.notes, [])

    def test_the_trace_stands_alone_in_every_command(self):
        program = self.build_stacks("-g")
        run = self.sample(program, "callers")
        program.unlink()
        self.assertEqual([path.suffix for path in run.traces.iterdir()], [".json"])
        callers = run.callers_ms("helper")
        self.assertEqual(set(callers), {"parse", "emit"})
        self.assert_near(callers["parse"], run.clock_ms["parse"])
        self.assert_near(sum(run.self_ms("function", "--under", "emit").values()), run.clock_ms["emit"])
        for by in ("category", "function", "file", "thread", "process"):
            parsed = support.report(run.traces, by=by)
            self.assert_near(parsed["traced_ns"] / 1e6, sum(run.clock_ms.values()), by)
            self.assertEqual(parsed["cpu_ns"], parsed["traced_ns"])
        waiting = self.work.run(TTRACE, "report", "--by", "wait", run.traces).stdout
        self.assertIn("perf samples CPU time alone", waiting)
        self.assertNotIn("code had no waiting", waiting)
        for form in ("html", "pprof"):
            self.work.run(TTRACE, "export", "--to", form, "-o", form, run.traces)
        self.work.run(TTRACE, "merge", "-o", "merged.json", run.traces)
        difference = support.answer("diff", run.traces, self.work.folder / "merged.json")
        self.assertEqual({row["delta_ns"] for row in difference["rows"]}, {0})

    def test_windows(self):
        run = self.sample(self.build_stacks("-g"), "phases")
        self.assert_near(run.self_ms("function")["late"], run.clock_ms["late"])
        # However slow the machine, the first and the last 600 ms lie on different sides of the sleep.
        first, last = run.self_ms("function", "--until", "600ms"), run.self_ms("function", "--from", "-600ms")
        self.assertEqual((first["late"], last["early"]), (0, 0))
        self.assertGreater(min(first["early"], last["late"]), 0)

    def test_threads(self):
        run = self.sample(self.build_stacks("-g"), "threads")
        self.assert_near(run.under_ms("worker;helper"), sum(run.clock_ms.values()))
        for name in ("first", "second"):
            self.assert_near(sum(run.self_ms("function", "--thread", name).values()), run.clock_ms[name])

    def test_fork_and_exec(self):
        program = self.build_stacks("-g")
        other = shutil.copy(program, program.with_name("a-program-with-a-long-name"))
        run = self.sample(program, "children", other)
        self.assert_near(run.under_ms("main;children;helper"), run.clock_ms["forked"])
        self.assert_callers_scenario(run)
        by_process = {name.partition(" ")[0]: ms for name, ms in sorted(run.self_ms("process").items(), key=lambda p: p[1])}
        self.assert_near(by_process["stacks"], run.clock_ms["forked"])
        self.assert_near(by_process[other.name], sum(run.clock_ms.values()) - run.clock_ms["forked"])

    def test_libraries_that_take_turns_at_one_address_with_separate_debug_files(self):
        for name in ("alpha", "omega"):
            self.work.write(f"{name}.c", LIBRARY.replace("NAME", name).replace("LABEL", f'"{name}"'))
            self.work.run(CC, "-O2", "-g", "-fPIC", "-shared", f"-I{sampling.PROGRAMS}", f"{name}.c", "-o", f"{name}.so")
        self.work.run("objcopy", "--only-keep-debug", "--compress-debug-sections", "omega.so", "omega.debug")
        self.work.run("objcopy", "--strip-all", "--add-gnu-debuglink=omega.debug", "omega.so")
        run = self.sample(self.build_stacks("-g"), "libraries", "./alpha.so", "./omega.so")
        for name in ("alpha", "omega"):
            self.assert_near(run.under_ms(f"main;libraries;enter;{name}"), run.clock_ms[name])
            self.assert_near(run.self_ms("file")[f"{name}.c"], run.clock_ms[name])
        self.assertEqual(run.notes, [])

    def test_signal_handlers_fibers_and_recursion(self):
        run = self.sample(self.build_stacks("-g"), "odd_frames")
        self.assert_near(run.under_ms("main;odd_frames;raise;(.*;)?handler;helper"), run.clock_ms["handler"])
        self.assert_near(run.under_ms("fiber;helper"), run.clock_ms["fiber"])
        self.assert_near(run.under_ms("main;odd_frames;recurse;helper"), run.clock_ms["recurse"])

    def test_a_cut_stack_keeps_its_time(self):
        run = self.sample(self.build_stacks("-g"), "big_frame", "40000", "40000")
        self.assert_near(run.under_ms(r"\(cut stack\);big_frame;helper"), run.clock_ms["big_frame"])
        self.assertRegex(run.result.stderr, r"\d+% of the stacks are cut, being deeper than the \d+ KB.* --perf=250")

    def test_a_lower_rate_copies_deeper_stacks(self):
        run = self.sample(self.build_stacks("-g"), "big_frame", "40000", "40000", rate="--perf=250")
        self.assert_near(run.under_ms("main;big_frame;helper"), run.clock_ms["big_frame"], run.folded)

    def test_a_stack_that_is_cut_at_an_unused_array_is_not_called_deep(self):
        run = self.sample(self.build_stacks("-g", "-fno-stack-clash-protection"), "big_frame", "100000", "1")
        self.assertIn("a large unused array", run.result.stderr)

    @unittest.skipUnless(platform.machine() == "x86_64", "it is x86-64 assembly")
    def test_a_stack_that_is_cut_at_assembly_is_not_called_deep(self):
        self.work.write("red_zone.c", RED_ZONE)
        self.work.run(CC, "-O2", "-g", f"-I{sampling.PROGRAMS}", "red_zone.c", "-o", "red_zone")
        run = self.sample("./red_zone")
        self.assert_near(run.under_ms(r"\(cut stack\);spin"), run.clock_ms["spin"], run.folded)
        self.assertIn("cut at a frame that cannot be unwound", run.result.stderr)

    def test_threads_too_brief_for_a_sample_are_unsampled(self):
        run = self.sample(self.build_stacks("-g"), "brief_threads", rate="--perf=100")
        self.assert_near(support.report(run.traces)["traced_ns"] / 1e6, run.clock_ms["all"])
        self.assertIn("ended before perf sampled them. Try a higher rate", run.result.stdout)

    def assert_system_time(self, run, sees_kernel):
        self.assert_near(run.under_ms("main;system_calls;copier;memcpy"), run.clock_ms["copier"])
        place = "main;system_calls;reader" if sees_kernel else r"\(kernel\)"
        self.assert_near(run.under_ms(place), run.clock_ms["reader"])

    def test_time_in_the_kernel(self):
        run = self.sample(self.build_stacks("-g"), "system_calls")
        command = "perf record -q -N -B --no-bpf-event -e cpu-clock:k -o /dev/null true".split()
        self.assert_system_time(run, sees_kernel=not self.work.run(*command, status=None).returncode)

    def sample_as_an_ordinary_user(self, scenario):
        """Returns the run, and whether perf may sample the kernel for that user."""
        as_user = [] if os.geteuid() else "setpriv --reuid=65534 --regid=65534 --clear-groups".split()
        self.need_perf(*as_user)
        self.work.folder.chmod(0o777)
        command = shutil.copy(TTRACE, self.work.folder)
        result = self.work.run(*as_user, command, "run", "--perf", "-o", "out", self.build_stacks("-g"), scenario)
        level = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
        return Sampled(result, self.work.folder / "out"), level < 2

    def test_time_in_the_kernel_for_an_ordinary_user(self):
        self.assert_system_time(*self.sample_as_an_ordinary_user("system_calls"))

    def test_system_time_of_no_known_thread_is_not_compared_as_a_thread(self):
        run, sees_kernel = self.sample_as_an_ordinary_user("reading_threads")
        self.assert_near(run.self_ms("thread")["(any thread)"], 0 if sees_kernel else run.clock_ms["reader"])
        self.assertIn("Imbalance of 2 threads", self.work.run(TTRACE, "report", "--by", "thread", run.traces).stdout)
