"""CPU time and waiting of a real program, against its own clocks.

A busy machine adds waiting for a processor, but does not change a function's CPU time.
"""

import json
import signal
import statistics
import subprocess
import tempfile
from pathlib import Path

import made_up
import support
from support import column

SOURCE = Path(__file__).parent / "programs/service.c"
FUNCTIONS = "parse", "render", "listen_for", "await_job"
SAMPLED = "".join(f"category {name} {name}\n" for name in FUNCTIONS) + "category parse prase lex_*\n"
TIMED = f"include {' '.join(FUNCTIONS)}\n"
ROUND = 22_000, 6_000  # microseconds of parse and render; each round also listens for 30 ms


class Service(made_up.TestCase):
    @classmethod
    def setUpClass(cls):
        builds = support.Workspace(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="ttrace-test-")))
        cls.sampled, cls.timed = (
            builds.build(support.COMPILERS[0], "-O2", "-pthread", SOURCE, filter_text=rules, output=name)
            for name, rules in (("sampled", SAMPLED), ("timed", TIMED))
        )

    def serve(self, program, *arguments, **options):
        """Returns the program's own figures, and its traces."""
        result, traces = self.work.trace(program, *arguments, **options)
        return json.loads(result.stdout), traces

    def assert_true_times(self, program, *ending, **options):
        """Returns the traces of the last run."""
        errors = []
        for _ in range(3):
            own, traces = self.serve(program, 15, *ROUND, *ending, **options)
            cpu = column(support.report(traces, options=["--time", "cpu"]), "self_ns")
            waits = column(self.json("report", "--by", "wait", traces), "self_ns")
            work_ns = own["parse"] + own["render"]
            errors.append([
                abs(sum(cpu.values()) / work_ns - 1),
                abs(cpu["parse"] - own["parse"]) / work_ns,
                abs(waits["futex"] / own["await_job"] - 1),
                max(1 - waits["epoll_wait"] / (14 * 30 * made_up.MS), waits["epoll_wait"] / own["listen_for"] - 1),
            ])  # fmt: skip
        for error, most in zip(map(statistics.median, zip(*errors)), (0.05, 0.15, 0.1, 0.25), strict=True):
            self.assertLess(error, most, errors)
        table = self.ttrace("report", traces).stdout
        self.assertRegex(table, r"^CPU time .*\n\n.*\nparse (.|\n)*\nWaiting is .*: futex .*epoll_wait")
        self.assertRegex(self.ttrace("callers", "--by", "wait", "await_job", traces).stdout, r"\n\n.*\nfutex ")
        return traces

    def test_a_killed_process_with_sampled_code(self):
        traces = self.assert_true_times(self.sampled, "kill", status=-signal.SIGKILL)
        self.assertIn("incomplete", self.ttrace("report", traces).stdout)

    def test_timed_scopes_with_the_sampler_on(self):
        traces = self.assert_true_times(self.timed, env={"TTRACE_SAMPLER": "on"})
        self.assertEqual(column(support.report(traces), "calls"), dict(zip(FUNCTIONS, (15, 15, 14, 1))))

    def test_timed_scopes_alone_have_wall_time(self):
        own, traces = self.serve(self.timed, 3, 100, 100)
        self.assertGreaterEqual(column(support.report(traces), "self_ns")["listen_for"], 0.99 * own["listen_for"])
        self.assert_refused(["report", "--time", "cpu", traces], "TTRACE_SAMPLER=on")

    def test_a_short_run_is_no_breakdown(self):
        for microseconds in ((2500, 2500), (0, 0)):
            table = self.ttrace("report", self.serve(self.sampled, 1, *microseconds)[1]).stdout
            self.assertRegex(table, "(Few|few) samples|is unsampled|No sample fell")
            self.assertNotIn("No traced code ran", table)

    def test_no_traced_code_ran(self):
        self.assertIn("No traced code ran", self.ttrace("report", self.work.trace(self.timed, status=2)[1]).stdout)

    def test_code_that_ran_during_a_pause_is_not_denied(self):
        for program in (self.timed, self.sampled):
            table = self.ttrace("report", self.serve(program, 1, 0, 0, env={"TTRACE_MODE": "paused"})[1]).stdout
            self.assertIn("tracing was paused", table)

    def test_a_name_in_the_filter_that_matched_nothing(self):
        traces = self.serve(self.sampled, 1, 0, 0)[1]
        self.assertIn("In the filter, prase matched nothing", self.ttrace("report", traces).stdout)

    def test_diff_and_its_gate_on_cpu_time(self):
        for side, render_us in (("base", 1_000), ("new", 9_000)):
            self.ttrace("run", "-o", side, self.sampled, 20, 1_000, render_us)
        self.assertRegex(self.ttrace("diff", "base", "new").stdout, "^render .* of CPU time")
        self.assertIn("--time cpu", self.ttrace("diff", "--fail-above", "100000%", "base", "new").stdout)
        result = self.ttrace("diff", "--fail-above", "100%", "--time", "cpu", "base", "new", status=1)
        self.assertIn("gate failed: render", result.stdout)

    def test_top_leads_with_cpu_time(self):
        server = self.enterContext(subprocess.Popen([self.sampled, "10000", *map(str, ROUND)], cwd=self.work.folder, env={}))
        self.addCleanup(server.kill)
        command = [support.TTRACE, "top", str(server.pid)]
        top = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={}))
        self.addCleanup(top.kill)
        table = "".join(iter(lambda: top.stdout.readline().removeprefix("~ estimated from samples\n"), ""))
        self.assertRegex(table, r"\nCPU time of (.|\n)*\nparse (.|\n)*\nWaiting is .*: futex")
