"""Sampled figures against the program's own clocks, however it is scheduled (see programs/shapes.c)."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest

import scenarios
import support
from scenarios import ON_ONE_CORE, needs_namespace, needs_real_time
from support.medians import wrong_medians

# Points misplaced. A sampler that sees only sleep, or loses its samples, is wrong by 35 to 75.
MOST_POINTS = 12
PARTS = ("first", "second", "rest")
SAMPLED = "".join(f"category {name} {name}\n" for name in (*PARTS, "idle", "serve"))
needs_switch_times = unittest.skipUnless(os.path.exists("/proc/self/sched"), "the kernel does not say when a thread lost its core")


@contextlib.contextmanager
def busy_process():
    """On the core of ON_ONE_CORE."""
    with subprocess.Popen([*ON_ONE_CORE, "sh", "-c", "while :; do :; done"]) as process:
        try:
            yield
        finally:
            process.kill()


class Sampling(support.TestCase):
    def program(self, filter_text=SAMPLED):
        return scenarios.program("shapes.c", filter_text=filter_text)

    def run_shape(self, *arguments, wrapper=(), filter_text=SAMPLED, **options):
        result, traces = self.work.trace(*wrapper, self.program(filter_text), *arguments, **options)
        return json.loads(result.stdout), traces

    def report(self, traces, time="wall", by="category"):
        return support.report(traces, by=by, options=["--time", time])

    def points(self, truth, traces, time):
        found = support.column(self.report(traces, time), "self_ns")
        found.pop("idle", None)
        return support.points_misplaced(found, truth[time])

    def assert_true(self, run, times):
        """Returns the runs."""
        runs = []

        def points():
            runs.append(run())
            return {kind: self.points(*runs[-1], kind) for kind in times}

        self.assertEqual(wrong_medians(points, lambda _, misplaced: misplaced < MOST_POINTS), {})
        return runs

    def check(self, *arguments, times=("wall", "cpu"), **options):
        return self.assert_true(lambda: self.run_shape(*arguments, **options), times)

    def test_bursts_with_no_spare_core(self):
        for truth, traces in self.check("plain", 750, 250, 1000, 600, wrapper=ON_ONE_CORE):
            self.assertAlmostEqual(self.report(traces)["cpu_ns"] / sum(truth["cpu"].values()), 1, delta=0.1)
            waits = support.column(self.report(traces, "wait", by="wait"), "self_ns")
            self.assertTrue(400e6 < waits["ppoll"] < 1.2 * truth["wall"]["rest"], waits)

    @needs_switch_times
    def test_going_to_sleep_gets_its_cpu_time_with_no_spare_core(self):
        self.check("plain", 15, 5, 20, 15000, wrapper=ON_ONE_CORE, env={"TTRACE_SIGNAL": "never"}, times=["cpu"])

    @needs_switch_times
    def test_bursts_on_a_busy_core_need_no_signal(self):
        with busy_process():
            runs = self.check("plain", 750, 250, 1000, 400, wrapper=ON_ONE_CORE, env={"TTRACE_SIGNAL": "never"})
        self.assertNotIn("more than their margins", support.run(support.TTRACE, "report", runs[-1][1]).stdout)

    def test_ticks_on_a_busy_core_get_a_warning(self):
        with busy_process():
            _, traces = self.run_shape("plain", 7500, 2500, 5000, 120, wrapper=ON_ONE_CORE, env={"TTRACE_SIGNAL": "always"})
        self.assertIn("more than their margins", support.run(support.TTRACE, "report", traces).stdout)

    def test_beside_many_idle_threads(self):
        for truth, traces in self.check("plain", 3000, 1000, 0, 200, 2000):
            margins = support.column(self.report(traces, "cpu"), "margin_ns")
            self.assertLess(margins["idle"], sum(truth["cpu"].values()), "one idle thread's sample weighs much")

    def test_a_large_pool_whose_workers_work_rarely(self):
        self.check("pool", 2250, 750, 0, 500, 150, times=["cpu"])

    def test_threads_that_wait_longer_for_a_core_than_they_sleep(self):
        self.check("crowd", 750, 250, 500, 2000, 24, wrapper=ON_ONE_CORE, times=["cpu"])

    def test_samples_spread_thin(self):
        for shape in ("details", "names"):
            with self.subTest(shape):
                self.check(shape, 75, 25, 0, 5000)

    def test_short_threads(self):
        self.check("threads", 1500, 500, 0, 400, times=["wall"])

    @needs_real_time
    def test_a_real_time_thread_that_starves_the_sampler(self):
        self.check("plain", 2700, 900, 0, 200, wrapper=[*ON_ONE_CORE, "chrt", "--fifo", "10"])

    @needs_real_time
    def test_what_no_signal_may_see_is_reported_as_not_seen(self):
        wrapper = [*ON_ONE_CORE, "chrt", "--fifo", "10"]
        truth, traces = self.run_shape("plain", 2700, 900, 0, 100, wrapper=wrapper, env={"TTRACE_SIGNAL": "never"})
        self.assertGreater(self.report(traces)["unsampled_ns"], 0.6 * sum(truth["cpu"].values()))
        table = support.run(support.TTRACE, "report", traces)
        self.assertIn("TTRACE_SIGNAL", table.stdout + table.stderr)
        self.assertNotIn("No traced code ran", table.stdout + table.stderr)

    @needs_namespace("--pid")
    def test_in_a_new_pid_namespace(self):
        self.check("new-pids", 3000, 1000, 4000, 60, times=["wall"])

    @needs_namespace("--user", "--pid")
    def test_time_after_the_sampler_has_gone_for_good_is_unsampled(self):
        for mode in ("never", "always"):
            truth, traces = self.run_shape("new-user", 1000, 0, 4000, 100, env={"TTRACE_SIGNAL": mode})
            rows = support.column(self.report(traces), "self_ns")
            self.assertGreater(rows["(unsampled)"], truth["wall"]["rest"] / 2)
            self.assertLess(rows["first"], truth["wall"]["first"] + truth["wall"]["rest"] / 4)

    def test_a_stop_belongs_to_what_was_stopped(self):
        def run_stopped():
            traces = tempfile.mkdtemp(dir=self.work.folder)
            command = [self.program(), "plain", "1000", "0", "100000", "3"]
            with subprocess.Popen(command, env={"TTRACE_OUTPUT": traces}, stdout=subprocess.PIPE) as process:
                time.sleep(0.15)
                process.send_signal(signal.SIGSTOP)
                time.sleep(0.4)
                process.send_signal(signal.SIGCONT)
                return json.load(process.stdout), traces

        self.assert_true(run_stopped, times=["wall"])

    def test_a_killed_process(self):
        self.check("plain", 6000, 2000, 8000, 40, env={"THEN_KILL": 1}, status=-signal.SIGKILL)

    def test_timed_functions_get_their_cpu_time_from_the_sampler(self):
        timed = "".join(f"include {name}\ncategory {name} {name}\n" for name in PARTS)
        runs = self.check("plain", 6000, 2000, 8000, 40, filter_text=timed, env={"TTRACE_SAMPLER": "on"})
        for truth, traces in runs:
            self.assertLess(self.points(truth, traces, "wall"), 3)
        self.assertIsNone(self.report(self.run_shape("plain", 1, 1, 1, 1, filter_text=timed)[1])["cpu_ns"])
