"""OpenMP's regions, barriers and tasks, against the program's own clock."""

import functools
import itertools
import json
import statistics
from pathlib import Path

import support
from plugin.matrix import OPENMP_COMPILERS
from support.kept_builds import kept_build

SOURCE = Path(__file__).with_name("regions.c")
LIBRARY = "(openmp)"
SAMPLED = "category phase uneven barrier reduction nested tasks shrinking fibers\ncategory step inner spawn brief\ncategory helper helper\ncategory kernel kernel\n"
FILTERS = {"sampled": SAMPLED, "timed": SAMPLED + "include uneven barrier reduction nested tasks shrinking fibers inner spawn helper\n"}
COMPILERS = support.representatives(OPENMP_COMPILERS)


def everywhere(*policies):
    """Runs a test for each library, filter and way of waiting."""

    def decorate(test):
        @functools.wraps(test)
        def run_all(self):
            for compiler, mode, policy in itertools.product(COMPILERS, FILTERS, policies):
                with self.subTest(f"{compiler} {mode} {policy}"):
                    build = kept_build(f"openmp_{compiler}_{mode}", compiler, {"regions": ["-O2", "-fopenmp", SOURCE]}, FILTERS[mode], [SOURCE])
                    self.program, self.policy, self.is_timed = build.folder / "regions", policy, mode == "timed"
                    test(self)

        return run_all

    return decorate


class Regions(support.TestCase):
    def trace(self, kind):
        result, self.traces = self.work.trace(self.program, kind, env={"OMP_WAIT_POLICY": self.policy})
        self.true = json.loads(result.stdout)

    def times(self, *options, by="category"):
        return support.column(support.report(self.traces, by=by, options=["--time", "wall", *options]), "self_ns")

    def answer(self, command, *arguments):
        return support.answer(command, *arguments, self.traces)

    def assert_true_shares(self, kind, shares):
        """`shares` gives figures over their true values. The median of three runs must be near 1."""
        runs = []
        for _ in range(3):
            self.trace(kind)
            runs.append(shares())
        for name in runs[0]:
            self.assertAlmostEqual(statistics.median(run[name] for run in runs), 1, delta=0.25, msg=f"{name} in {runs}")

    def assert_calls(self, **calls):
        if self.is_timed:
            self.assertEqual(support.column(support.report(self.traces), "calls"), calls)
            self.assertEqual(support.column(self.answer("latency"), "calls"), calls)

    @everywhere("active", "passive")
    def test_each_thread_has_its_work_and_its_wait(self):
        def shares():
            threads = sorted(self.times(by="thread"), key=lambda name: int(name.rpartition("(")[2][:-1]))
            found = {}
            for number, thread in enumerate(threads):
                times = self.times("--thread", thread.rpartition("(")[2][:-1])
                found[f"work {number}"] = times["phase"] / self.true["worked"][number]
                found[f"wait {number}"] = times[LIBRARY] / self.true["waited"][number]
            self.assertEqual(len(threads), 2)
            return found

        self.assert_true_shares("uneven", shares)
        self.assert_calls(uneven=4)

    @everywhere("passive")
    def test_a_phase_has_an_imbalance_and_is_on_each_timeline(self):
        if not self.is_timed:
            return
        self.trace("uneven")
        imbalance = support.report(self.traces, by="thread", options=["--time", "wall", "--under", "uneven"])["imbalance"]
        self.assertAlmostEqual(imbalance["ratio"], max(self.true["worked"]) / statistics.mean(self.true["worked"]), delta=0.1)

        (path,) = self.traces.iterdir()
        events = [event for event in json.loads(path.read_text())["traceEvents"] if event.get("name") == "uneven" and event["ph"] == "X"]
        self.assertEqual(len({event["tid"] for event in events}), 2)
        (row,) = self.answer("latency")["rows"]
        self.assertLess(row["max_ns"], self.true["worked"][0] + self.true["waited"][0])

    @everywhere("passive")
    def test_a_barrier_in_the_body(self):
        self.assert_true_shares("barrier", lambda: {"work": self.times()["phase"] / sum(self.true["worked"]),
                                                    "wait": self.times()[LIBRARY] / sum(self.true["waited"])})

    def helper_share(self, payer):
        return {"helper": support.column(self.answer("callers", "--time", "wall", "helper"), "self_ns")[payer] / sum(self.true["worked"])}

    @everywhere("passive")
    def test_an_untraced_region_after_a_traced_one(self):
        def shares():
            payers = support.column(self.answer("callers", "--time", "wall", "kernel"), "self_ns")
            self.assertNotIn(LIBRARY, payers)
            return {"kernel": self.times()["kernel"] / (sum(self.true["worked"]) * 6 / 7),
                    "helper": self.helper_share("kernel")["helper"] * 7}

        self.assert_true_shares("untraced", shares)

    @everywhere("passive")
    def test_tasks_that_switch_stacks(self):
        self.assert_true_shares("fibers", lambda: {"work": self.times()["phase"] / sum(self.true["worked"]),
                                                   "all": sum(self.times().values()) / sum(self.true["worked"])})

    @everywhere("passive")
    def test_a_reduction(self):
        self.assert_true_shares("reduction", lambda: self.helper_share("phase"))
        self.assertEqual(self.true["sum"], 28)
        self.assert_calls(reduction=1, helper=8)

    @everywhere("passive")
    def test_nested_regions(self):
        self.assert_true_shares("nested", lambda: self.helper_share("step"))
        self.assert_calls(nested=1, inner=2, helper=4)
        if self.is_timed:
            self.assertEqual(len(self.times("--under", "nested", by="thread")), 4)

    @everywhere("passive")
    def test_tasks_belong_to_their_maker(self):
        self.assert_true_shares("tasks", lambda: self.helper_share("step"))
        self.assert_calls(tasks=1, spawn=1, helper=15)

    @everywhere("passive")
    def test_a_worker_that_is_left_out_waits_no_longer(self):
        def shares():
            report = support.report(self.traces, by="thread", options=["--time", "wall"])
            shortest = min(row["self_ns"] for row in report["rows"])
            return {"a worker": shortest / (sum(self.true["worked"]) / 3)}

        self.assert_true_shares("shrinking", shares)
