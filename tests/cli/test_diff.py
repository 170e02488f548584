"""`ttrace diff` and its gate."""

import random

import made_up
from made_up import MS, sampled, thread, timed
from support import column


def passes(a_ms=100, b_ms=100, **helper):
    return [timed(name, 400, timed("helper", ms, **helper)) for name, ms in (("a", a_ms), ("b", b_ms))]


class Diff(made_up.TestCase):
    def single(self, base, new):
        return self.trace(*base, path="base.json"), self.trace(*new, path="new.json")

    def repeated(self, side, runs):
        for index, roots in enumerate(runs):
            self.trace(thread(*roots, tid=index + 1), pid=index + 1, path=f"{side}/run-{index}/trace.json")
        return side

    def test_leads_with_what_grew_and_under_whom(self):
        sides = self.single(passes(), passes(90, 220))
        row = self.json("diff", *sides)["rows"][0]
        expected = {"name": "helper", "base_ns": 200 * MS, "new_ns": 310 * MS, "delta_ns": 110 * MS}
        self.assertEqual(row, row | expected | {"significant": None, "under": "b"})
        lead = self.ttrace("diff", *sides).stdout.splitlines()[0]
        self.assertEqual(lead, "helper grew by 110 ms (11.0% of the base), most under b.")

    def test_a_large_growth_that_could_be_noise_is_named(self):
        base = self.repeated("base", [passes(b_ms=ms) for ms in (90, 110)])
        large = self.ttrace("diff", base, self.repeated("large", [passes(b_ms=ms) for ms in (200, 400)])).stdout
        self.assertIn("Nothing grew beyond noise.", large)
        self.assertIn("helper grew by 200 ms (20.0% of the base), most under b, but the runs vary", large)
        small = self.ttrace("diff", base, self.repeated("small", [passes(b_ms=ms) for ms in (90, 130)])).stdout
        self.assertNotIn("More runs", small)

    def test_a_sampled_category_is_blamed_under_one_timed_main(self):
        def tree(ms):
            return [timed("main", 1, sampled("hash", 90, "util", via="a"), sampled("hash", ms, "util", via="b"))]

        for by in ("category", "function", "file"):
            self.assertEqual(self.json("diff", "--by", by, *self.single(tree(10), tree(50)))["rows"][0]["under"], "b")

    def test_under_must_be_on_each_side(self):
        base, new = self.single(passes(), [timed("renamed", 2000)])
        for sides in ((base, new), (new, base)):
            self.assert_refused(["diff", "--under", "a", *sides], "new.json: --under: no timed scope is named 'a'")

    def test_the_gate_refuses_a_side_that_measured_nothing(self):
        base, new = self.single(passes(), [])
        self.ttrace("diff", base, new)
        for sides in ((base, new), (new, base)):
            self.assert_refused(["diff", "--fail-above", "5%", *sides], "new.json: ", "no traced time")

    def test_the_gate_refuses_an_empty_recording(self):
        sides = [self.repeated(side, [passes(), passes()]) for side in ("base", "new")]
        self.work.write("new/run-1/child.json.recording", "")
        self.ttrace("diff", *sides)
        self.assert_refused(["diff", "--fail-above", "5%", *sides], "child.json.recording: ", "incomplete")

    def test_rows_that_appear_or_vanish(self):
        sides = self.single([timed("old", 5), timed("same", 1)], [timed("new", 3), timed("same", 1, line=70)])
        deltas = column(self.json("diff", *sides), "delta_ns")
        self.assertEqual(list(deltas.items()), [("new", 3 * MS), ("same", 0), ("old", -5 * MS)])
        self.assertIn("old,5000000,0,-5000000,", self.ttrace("diff", "--format", "csv", *sides).stdout)

    def test_a_build_in_another_folder(self):
        def tree(folder, ms):
            return [timed("init", 7, file=f"{folder}/a.c"), timed("main", 0, timed("init", ms, file=f"{folder}/b.c"))]

        sides = self.single(tree("/old", 50), tree("/new", 52))
        for by in ("function", "file"):
            rows = self.json("diff", "--by", by, *sides)["rows"]
            self.assertEqual([(row["delta_ns"], row["under"]) for row in rows], [(2 * MS, "main"), (0, None)])

    def test_threads_and_processes_are_matched_without_their_ids(self):
        sides = self.repeated("base", [[timed("f", 10)], [timed("f", 20)]]), self.repeated("new", [[timed("f", 18)]] * 3)
        self.assertEqual(column(self.json("diff", "--by", "thread", *sides), "delta_ns"), {"main": 3 * MS})
        self.assertEqual(column(self.json("diff", "--by", "process", *sides), "delta_ns"), {"app": 3 * MS})

    def test_a_single_run_is_gated_by_size(self):
        sides = self.single(passes(), passes(100, 150))
        self.assertIn("by size alone", self.ttrace("diff", "--fail-above", "5%", *sides).stdout)
        self.assertIn("gate failed: helper", self.ttrace("diff", "--fail-above", "4.9", *sides, status=1).stdout)
        self.assertIn("by size alone", self.ttrace("diff", "--fail-above=1 %", "--format=json", *sides, status=1).stderr)

    def test_the_whole_can_fail_where_no_row_does(self):
        sides = self.single(*([timed(name, ms) for name in "abcd"] for ms in (100, 110)))
        self.assertIn("the traced time grew", self.ttrace("diff", "--fail-above", "5%", *sides, status=1).stdout)

    def test_a_row_can_fail_where_the_whole_does_not(self):
        sides = self.single([timed("a", 50), timed("b", 50)], [timed("a", 60), timed("b", 40)])
        self.assertTrue(self.json("diff", "--fail-above", "5%", *sides, status=1)["gate"]["failed"])

    def test_growth_within_noise_passes_but_is_named(self):
        runs = {"base": (100, 200, 150), "new": (130, 240, 170)}
        sides = [self.repeated(side, [[timed("f", ms)] for ms in times]) for side, times in runs.items()]
        self.assertIn("gate passed: f grew by 30.0 ms", self.ttrace("diff", "--fail-above", "5%", *sides).stdout)

    def test_the_gate_refuses_an_incomplete_trace(self):
        sides = self.trace(timed("f", 1)), self.trace(timed("f", 1), complete=False, path="died.json")
        self.assert_refused(["diff", "--fail-above", "5%", *sides], "died.json", "incomplete")
        self.assertIn("incomplete", self.ttrace("diff", *sides).stdout)

    def test_bad_thresholds(self):
        sides = self.single(passes(), passes())
        for value in ("", "five", "-5%", "2,5%", "nan", "5%%", "0x10"):
            self.assert_refused(["diff", "--fail-above", value, *sides], "takes a percentage")
        self.assert_refused(["diff", "--fail-above", "0.05", *sides], "0.05% or 5%")

    def noisy_try(self, generator, noise, growth_ms):
        """Five runs a side of 1 s in 100 rows. A whole run is slower or faster, and so is each row."""

        def run(extra_ms):
            speed = generator.gauss(1, noise)

            def ms(mean):
                return mean * speed * generator.gauss(1, noise)

            callers = [timed(name, ms(200), timed("helper", ms(mean))) for name, mean in (("a", 150), ("b", 50 + extra_ms))]
            return callers + [timed(f"f{index}", ms(400 / 97)) for index in range(97)]

        sides = [self.repeated(side, [run(extra) for _ in range(5)]) for side, extra in (("base", 0), ("new", growth_ms))]
        return self.json("diff", "--fail-above", "5%", *sides, status=None)

    def test_noise_seldom_trips_the_gate(self):
        generator = random.Random(1)
        answers = [self.noisy_try(generator, 0.10, 0) for _ in range(40)]
        self.assertGreater(sum(answer["delta_ns"] > 0.05 * answer["base_ns"] for answer in answers), 4)
        self.assertLessEqual(sum(answer["gate"]["failed"] for answer in answers), 2)
        self.assertLessEqual(sum(any(column(answer, "significant").values()) for answer in answers), 2)

    def test_planted_growth_is_caught(self):
        generator = random.Random(2)
        answers = [self.noisy_try(generator, 0.04, 100) for _ in range(20)]
        found = [(answer["gate"]["failed"], answer["rows"][0]["name"], answer["rows"][0]["under"]) for answer in answers]
        self.assertGreaterEqual(found.count((True, "helper", "b")), 19)
