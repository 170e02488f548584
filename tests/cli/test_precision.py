"""What a report says of how sure it is."""

import json

import made_up
from made_up import MS, sampled, thread, timed
from support import column

NO_SAMPLER, STARVED, SIGNAL_NEVER, SIGNAL_TAKEN, NO_TICK, IN_STEP = 1, 2, 4, 8, 16, 32


class Margins(made_up.TestCase):
    def table(self, *rows):
        nodes = [sampled(name, ms, name, cpu_ms=ms, margin_ms=margin) for name, ms, margin in rows]
        return self.ttrace("report", self.trace(*nodes)).stdout

    def test_margins_add_in_squares(self):
        nodes = [sampled(name, 100, "c", margin_ms=ms) for name, ms in (("f", 3), ("g", 4))]
        path = self.trace(*nodes, timed("exact", 1, category="exact"), sampled("old", 1, "old"))
        margins = column(self.json("report", path), "margin_ns")
        self.assertAlmostEqual(margins.pop("c") / MS, 5, places=2)
        self.assertEqual(margins, {"exact": 0, "old": None})

    def test_a_timed_scope_with_all_its_sampled_code_is_exact(self):
        path = self.trace(timed("request", 1, sampled("f", 3, "c", margin_ms=2), margin_ms=2))
        for options, is_exact in ((["--by", "thread"], True), (["--by", "thread", "--ignore", "f"], False), ([], False)):
            self.assertEqual(self.json("report", *options, path)["rows"][0]["margin_ns"] == 0, is_exact)

    def test_a_row_is_as_sure_as_the_rest_of_its_thread(self):
        def margins(*options, untraced_ms=0):
            """With a sample for each millisecond of CPU time, among 10 s of waiting."""
            rows = [(f"f{number}", 100, "big") for number in range(9)] + [("g", 25, "small")]
            nodes = [sampled(name, ms, category, cpu_ms=ms, margin_ms=1.96 * ms**0.5) for name, ms, category in rows]
            idle = sampled("poll", 10_000, "idle", cpu_ms=0, margin_ms=0)
            path = self.trace(thread(*nodes, idle, untraced_ms=untraced_ms, cpu_ms=925 + untraced_ms))
            return [row["margin_ns"] / MS / 1.96 for row in self.json("report", "--time", "cpu", *options, path)["rows"]]

        self.assertAlmostEqual(margins()[0], 5, delta=0.5)
        self.assertAlmostEqual(margins()[1], 5, delta=0.01)
        self.assertAlmostEqual(margins("--ignore", "small")[0], 5, delta=0.5)
        self.assertLess(margins("--by", "thread")[0], 2)
        self.assertAlmostEqual(margins(untraced_ms=375)[0], 20, delta=0.5)
        self.assertAlmostEqual(margins(untraced_ms=2000)[0], 30, delta=0.01)

    def test_one_sample_is_not_sure_for_having_no_rival(self):
        self.assertIn("Too few samples", self.table(("a", 1, 2.7)))

    def test_timing_is_advised_only_for_wall_time(self):
        path = self.trace(sampled("f", 30, "a", cpu_ms=30, margin_ms=9), sampled("g", 30, "b", cpu_ms=30, margin_ms=9))
        for time in ("wall", "cpu"):
            text = self.ttrace("report", "--time", time, path).stdout
            self.assertIn("Few samples", text)
            self.assertEqual("'include'" in text, time == "wall")

    def test_a_leading_row_is_noted_above_a_tenth(self):
        self.assertNotIn("margin", self.table(("a", 100, 9.9), ("b", 50, 4.9), ("tiny", 2, 2)))
        text = self.table(("a", 100, 9.9), ("b", 50, 9.9), ("tiny", 2, 2))
        self.assertRegex(text, r"\nb +~50.0 ms +9.90 ms +32.9%")
        self.assertRegex(text, "b has a margin of 20% .* 'ttrace run --repeat 4'")

    def test_three_samples_are_no_breakdown(self):
        text = self.table(("a", 3.3, 2.7), ("b", 1.7, 2.7))
        self.assertIn("Too few samples", text)
        self.assertNotIn("%", text)
        self.assertNotIn("█", text)


class Unsampled(made_up.TestCase):
    def path(self, ms, **process):
        blind = sampled("(unsampled)", ms, "(unsampled)", file="", cpu_ms=ms, unsampled_ms=ms, margin_ms=0)
        return self.trace(timed("f", 100 - ms, cpu_ms=100 - ms), blind, **process)

    def test_over_five_percent_is_noted(self):
        self.assertEqual(self.json("report", self.path(5))["unsampled_ns"], 5 * MS)
        self.assertNotIn("is unsampled", self.ttrace("report", self.path(5)).stdout)
        self.assertRegex(self.ttrace("report", self.path(6)).stdout, "6.0% .* is unsampled.* longer")
        self.assertIn("is unsampled", self.ttrace("report", "--format", "csv", self.path(6)).stderr)

    def test_the_note_has_the_cause(self):
        for spots, cause in {
            NO_SAMPLER: "could not start",
            STARVED: "had no processor",
            STARVED | SIGNAL_NEVER: "TTRACE_SIGNAL=never",
            STARVED | SIGNAL_TAKEN: "SIGURG",
            STARVED | NO_TICK: "this kernel",
        }.items():
            self.assertIn(cause, self.ttrace("report", self.path(50, blind_spots=spots)).stdout)

    def test_ticks_that_may_be_unfair_are_noted_though_nothing_is_unsampled(self):
        self.assertIn("more than their margins", self.ttrace("report", self.path(1, blind_spots=IN_STEP)).stdout)
        self.assertNotIn("more than their margins", self.ttrace("report", self.path(1, blind_spots=STARVED)).stdout)

    def test_it_keeps_its_row(self):
        rules = self.work.write("all.filter", "category all *")
        for options in (["--by", "file"], ["--by", "function"], ["--categories", rules]):
            self.assertEqual(column(self.json("report", *options, self.path(7)), "self_ns")["(unsampled)"], 7 * MS)


class Empty(made_up.TestCase):
    def test_another_tools_trace_gets_advice_that_fits(self):
        path = self.work.write("other.json", '[{"ph": "C", "name": "n", "ts": 1, "pid": 1, "tid": 1, "args": {"n": 1}}]')
        self.assertIn("This trace has no slices", self.ttrace("report", path).stdout)
        self.assertIn("This trace has no slices", self.ttrace("report", "--format", "csv", path).stderr)
        self.assertIn("In BASE: This trace has no slices", self.ttrace("diff", path, self.trace(timed("f", 1))).stdout)
        self.assert_refused(["diff", "--fail-above", "5%", path, path], "This trace has no slices")

    def test_async_events_are_left_to_latency(self):
        events = [{"ph": phase, "name": "n", "cat": "c", "id": 1, "ts": ts, "pid": 1, "tid": 1} for phase, ts in (("b", 1), ("e", 9))]
        self.assertIn("'ttrace latency'", self.ttrace("report", self.work.write("other.json", json.dumps(events))).stdout)

    def test_sampled_code_that_no_sample_fell_on_has_run(self):
        path = self.trace(thread(untraced_ms=5), ran_sampled_code=True)
        self.assertIn("No sample fell in traced code", self.ttrace("report", path).stdout)

    def test_an_empty_window_is_not_blamed_on_a_pause_alone(self):
        seen = sampled("f", 10, "c", stretches=[made_up.stretch(0, 10)])
        path = self.trace(thread(seen, untraced_ms=90, life_ms=(0, 100)), was_paused=True, ran_sampled_code=True)
        text = self.ttrace("report", "--from", "50ms", "--until", "60ms", path).stdout
        self.assertRegex(text, "either tracing was paused then, or the code was too brief")

    def test_no_traced_code_ran_only_if_none_did(self):
        for parts, options, phrase in (
            ([], [], "No traced code ran"),
            ([thread(sampled("f", 0, "c"), untraced_ms=5)], [], "No sample fell in traced code"),
            ([timed("f", 0, calls=3)], [], "Traced code ran"),
            ([timed("f", 5, cpu_ms=5)], ["--time", "wait"], "had no waiting"),
        ):
            text = self.ttrace("report", *options, self.trace(*parts)).stdout
            self.assertIn(phrase, text)
            self.assertEqual("No traced code ran" in text, not parts)
