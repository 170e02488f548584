"""ttrace_here() and TTRACE_SCOPE_FROM."""

import collections
import json
from pathlib import Path

import support
from support.kept_builds import kept_build

SOURCE = Path(__file__).with_name("tasks.c")


def program(compiler=support.COMPILERS[0], language="c"):
    arguments = {"tasks": ["-O2", "-pthread", "-x", language, SOURCE, "-lstdc++"]}
    return kept_build(f"tasks_{compiler}_{len(language)}", compiler, arguments, "category backup sampled_*\n", [SOURCE]).folder / "tasks"


def trace_of(folder):
    (path,) = folder.iterdir()
    return json.loads(path.read_text())


class Tasks(support.TestCase):
    def assert_near(self, found, true):
        self.assertAlmostEqual(found, true, delta=true / 4)

    def test_the_work_is_its_givers(self):
        for compiler in support.representatives():
            with self.subTest(compiler):
                result, traces = self.work.trace(program(compiler), "givers")
                true = collections.Counter()
                for number, ns in map(str.split, result.stdout.splitlines()):
                    true[{"3": "import", "2": "export", "4": "backup", "0": "(none)"}[number]] += int(ns)

                payers = support.column(support.answer("callers", "disk", traces), "self_ns")
                self.assertEqual(payers.keys(), true.keys())
                for category in ("import", "export", "backup"):
                    self.assert_near(payers[category], true[category])

                under = support.report(traces, options=["--under", "import_all"])
                self.assertEqual(support.column(under, "calls"), {"import_all": 1, "job": 4, "write_block": 4})
                self.assertEqual(support.column(under, "category")["job"], "import")
                self.assertGreater(support.column(under, "total_ns")["import_all"], true["import"])
                workers = support.report(traces, options=["--under", "import_all", "--thread", "worker"])
                self.assertEqual(support.column(workers, "self_ns")["import_all"], 0)
                self.assert_near(workers["traced_ns"], true["import"])

                latencies = {row["name"]: row for row in support.answer("latency", traces)["rows"]}
                self.assertEqual((latencies["job"]["calls"], latencies["import_all"]["calls"]), (8, 1))
                self.assertEqual(latencies["import_all"]["max_ns"], support.column(under, "self_ns")["import_all"])

    def test_arrows(self):
        _, traces = self.work.trace(program(), "givers")
        events = trace_of(traces)["traceEvents"]
        givers = [event for event in events if event.get("name") in ("import_all", "export_all")]
        starts = [event for event in events if event["ph"] == "s"]
        self.assertEqual(len(starts), 5)
        for start in starts:
            self.assertTrue(any(giver["tid"] == start["tid"] and 0 <= start["ts"] - giver["ts"] <= giver["dur"] for giver in givers))

    def test_tasks_that_hand_on_need_few_paths(self):
        _, traces = self.work.trace(program(language="c++"), "relay", 20000)
        self.assertLess(len(trace_of(traces)["ttrace"]["nodes"]), 50)
        report = support.report(traces, options=["--under", "start_relay"])
        calls = support.column(report, "calls")
        self.assertEqual((calls["relay"], calls["even"] + calls["odd"], report["lost_events"]), (20001, 20000, 0))
        callers = support.column(support.answer("callers", "--by", "function", "relay", traces), "calls")
        self.assertEqual(callers, {"start_relay": 1, "even": calls["even"], "odd": calls["odd"]})
        latencies = support.column(support.answer("latency", traces), "calls")
        self.assertEqual(latencies, calls)

    def test_tasks_inside_tasks_need_no_memory_for_each_pair(self):
        result, traces = self.work.trace(program(), "helping", 1000, env={"TTRACE_BUFFER": "1M"})
        self.assertLess(int(result.stdout), 10_000)
        callers = support.column(support.answer("callers", "--by", "function", "inner", traces), "calls")
        self.assertEqual(callers, {f"giver {number}": 1000 for number in range(1000)})

    def test_chains_in_any_order_are_bounded(self):
        sizes = []
        for count in (100_000, 400_000):
            _, traces = self.work.trace(program(), "shuffle", count)
            calls = support.column(support.report(traces), "calls")
            self.assertEqual(sum(number for name, number in calls.items() if name.startswith("kind")), count)
            sizes.append(len(trace_of(traces)["ttrace"]["nodes"]))
        self.assertEqual(sizes[0], sizes[1])

    def test_an_origin_is_good_in_a_forked_child(self):
        _, traces = self.work.trace(program(), "forked")
        calls = support.column(support.report(traces, options=["--under", "prepare"]), "calls")
        self.assertEqual(calls, {"prepare": 1, "job": 1, "write_block": 1})

    def test_it_compiles_to_nothing_without_the_plugin(self):
        compiler = support.COMPILERS[0]
        for command in ([compiler.c, "-std=gnu99"], [compiler.cxx, "-std=c++11", "-x", "c++"]):
            self.work.run(*command, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-pthread", f"-I{support.PREFIX}/include", SOURCE)
            self.work.run("./a.out", "givers")
