"""The runtime's histograms and slowest calls, against the program's own clock."""

import math
from pathlib import Path

import support
from support.kept_builds import kept_build

SOURCE = Path(__file__).with_name("calls.c")
MS = 1_000_000


def latency(*arguments):
    return support.answer("latency", *arguments)


class Calls(support.TestCase):
    @classmethod
    def setUpClass(cls):
        arguments = {"calls": ["-O2", "-pthread", SOURCE]}
        cls.program = kept_build("latency_calls", support.COMPILERS[0], arguments, "category index sampled_*\n", [SOURCE]).folder / "calls"

    def rows(self, kind):
        result, self.traces = self.work.trace(self.program, kind)
        return {row["name"]: row for row in latency(self.traces)["rows"]}, list(map(int, result.stdout.split()))

    def test_percentiles_over_threads(self):
        rows, lengths = self.rows("varied")
        lengths.sort()
        self.assertEqual((rows["work"]["calls"], rows["nothing"]["calls"]), (2000, 2_000_000))
        for key, percent in (("p50_ns", 50), ("p90_ns", 90)):
            true = lengths[math.ceil(len(lengths) * percent / 100) - 1]
            self.assertAlmostEqual(rows["work"][key], true, delta=true / 10, msg=key)
        self.assertAlmostEqual(rows["work"]["min_ns"], lengths[0], delta=lengths[0] / 10)
        self.assertGreaterEqual(rows["work"]["max_ns"], 0.999 * lengths[-1])

        # With no callees, the histogram must hold the function's self time.
        answer = latency("--name", "nothing", self.traces)
        self_ns = support.column(support.report(self.traces), "self_ns")["nothing"]
        low, high = (sum(item[key] * item["calls"] for item in answer["histogram"]) for key in ("low_ns", "high_ns"))
        self.assertTrue(0.9 * low <= self_ns <= 1.1 * high, (low, self_ns, high))
        durations = [call["duration_ns"] for call in answer["slowest"]]
        self.assertEqual((len(durations), durations[0]), (10, rows["nothing"]["max_ns"]))
        self.assertEqual(durations, sorted(durations, reverse=True))

    def test_threads_that_are_folded(self):
        self.assertEqual(self.rows("short_threads")[0]["nothing"]["calls"], 5000)

    def test_a_recursion_is_one_call(self):
        rows, _ = self.rows("recursion")
        self.assertEqual({name: row["calls"] for name, row in rows.items()}, {"direct": 200, "ping": 200, "pong": 200})
        self.assertEqual(set(support.column(support.report(self.traces), "calls").values()), {1200})

    def test_a_child_does_not_lengthen_its_parents_call(self):
        rows, (length,) = self.rows("forking")
        self.assertEqual({name: row["calls"] for name, row in rows.items()}, {"split": 1, "span": 1, "nothing": 1})
        self.assertLessEqual(rows["split"]["max_ns"], 1.01 * length)

    def test_a_fibers_call_lasts_while_it_is_suspended(self):
        rows, lengths = self.rows("switching")
        self.assertEqual(rows["request"]["calls"], 2)
        self.assertGreaterEqual(rows["request"]["min_ns"], 0.99 * min(lengths))
        self.assertEqual(len(latency("--name", "request", self.traces)["slowest"]), 2)

    def test_a_block_lasts_while_its_coroutine_is_suspended(self):
        source = self.work.write("suspended.cc", """
            #include <coroutine>
            #include <ttrace.h>
            #include <unistd.h>
            struct task {
                struct promise_type {
                    task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
                    std::suspend_never initial_suspend() { return {}; }
                    std::suspend_never final_suspend() noexcept { return {}; }
                    void return_void() {}
                    void unhandled_exception() {}
                };
                std::coroutine_handle<> resume;
            };
            task request() { TTRACE_SCOPE("whole"); co_await std::suspend_always{}; }
            int main() { task first = request(), second = request(); usleep(50000); first.resume(); second.resume(); }
            """)
        _, traces = self.work.trace(self.work.build(support.COMPILERS[0], "-std=c++20", source))
        (row,) = latency(traces)["rows"]
        self.assertEqual((row["name"], row["calls"]), ("whole", 2))
        self.assertGreaterEqual(row["min_ns"], 49 * MS)

    def test_calls_during_a_pause_do_not_count(self):
        self.assertEqual({name: row["calls"] for name, row in self.rows("paused")[0].items()}, {"nothing": 2})

    def test_a_slow_call_is_explained_without_the_timeline(self):
        result, traces = self.work.trace(self.program, "needle", env={"TTRACE_GRANULARITY": "100s"})
        true = dict(zip(("disk", "parse", "index"), map(int, result.stdout.split())))
        self.assertGreater(support.report(traces)["lost"]["details"], 0)

        call = latency("--name", "serve", traces)["slowest"][0]
        self.assertEqual((call["detail"], call["thread"]), ("request 139000", "listener"))
        self.assertEqual(sum(call["categories"].values()), call["duration_ns"])
        for category, ns in true.items():
            self.assertAlmostEqual(call["categories"][category], ns, delta=0.3 * ns, msg=category)

    def test_a_slow_call_is_a_window(self):
        result, traces = self.work.trace(self.program, "needle")
        call = latency("--name", "serve", traces)["slowest"][0]
        window = ["--from", f"{call['start_ns']}ns", "--until", f"{call['start_ns'] + call['duration_ns']}ns"]
        report = support.report(traces, by="category", options=window)
        self.assertAlmostEqual(report["traced_ns"], call["duration_ns"], delta=call["duration_ns"] / 50)
        disk_ns = int(result.stdout.split()[0])
        self.assertAlmostEqual(support.column(report, "self_ns")["disk"], disk_ns, delta=disk_ns / 5)
