"""What a trace holds for Perfetto: categories over time, sums, counters, marks and arrows."""

import json
import math
import random
from collections import Counter

import made_up
from made_up import event, sampled, stretch, thread, timed


class TestCase(made_up.TestCase):
    def events(self, *parts, **process):
        """Of the trace as merge writes it, which a second merge must not change."""
        self.ttrace("merge", "-o", "merged.json", self.trace(*parts, **process))
        text = (self.work.folder / "merged.json").read_text()
        self.assertEqual(self.ttrace("merge", "-o", "-", "merged.json").stdout, text)
        return json.loads(text)["traceEvents"]

    def tracks(self, events):
        """From a track's name to its slices, as (name, start, end) in milliseconds."""
        names = {item["tid"]: item["args"]["name"] for item in events if item["name"] == "thread_name"}
        tracks = {}
        for item in (item for item in events if item["ph"] == "X"):
            times = item["ts"] / 1000, (item["ts"] + item["dur"]) / 1000
            tracks.setdefault(names[item["tid"]], []).append((item["name"], *times))
        return tracks


class Categories(TestCase):
    def test_a_thread_has_its_categories_beside_its_scopes(self):
        lex = sampled("lex", 5, "parser", stretches=[stretch(0, 2), stretch(9, 12)])
        waits = [stretch(4, 7, wait="fsync"), stretch(7, 8, wait="(processor)"), stretch(8, 9, wait="(other)")]
        run = timed("run", 2, lex, sampled("parse", 1, "parser", stretches=[stretch(2, 3)]),
                    sampled("save", 6, "io", stretches=[stretch(3, 4), *waits]),
                    stretches=[stretch(14, 16)], events=[event(0, 16)])  # fmt: skip
        tracks = self.tracks(self.events(run))
        self.assertEqual(tracks.pop("main"), [("run", 0, 16)])
        self.assertEqual(
            tracks.pop("main (100): categories"),
            [("parser", 0, 3), ("io", 3, 4), ("io: waiting in fsync", 4, 7), ("io: waiting for a processor", 7, 8)]
            + [("io: waiting", 8, 9), ("parser", 9, 12), ("run", 14, 16)],
        )
        self.assertEqual(
            tracks,
            {
                "Sum, not a timeline: self time by category": [("Self parser", 0, 6), ("Self io", 6, 12), ("Self (none)", 12, 14)],
                "Sum, not a timeline: run": [("Total run", 0, 14)],
            },
        )

    def test_what_shares_an_interval_says_that_it_has_no_order(self):
        first = sampled("a", 600, "solve", stretches=[stretch(0, 1000, 600)])
        second = sampled("b", 300, "io", stretches=[stretch(0, 1000, 300, cpu_ms=100, wait="read")])
        track = self.tracks(self.events(first, second))["main (100): categories"]
        names = ["solve (in no order)", "io (in no order)", "io: waiting in read (in no order)"]
        self.assertEqual(track, list(zip(names, (0, 600, 700), (600, 700, 900))))

    def test_many_samples_are_drawn_coarser_and_keep_their_sums(self):
        chance, now, stretches = random.Random(1), 0, {name: [] for name in "abc"}
        for _ in range(100_000):
            length = chance.choice((0.1, 0.1, 0.2)) if now != 0 else 5000
            stretches["a" if now < 10_000 else chance.choice("bbc")].append(stretch(now, now + length))
            now += length
        expected = {name: sum(item[3] for item in items) / made_up.MS for name, items in stretches.items()}
        nodes = [sampled(name, expected[name], name, stretches=items) for name, items in stretches.items()]
        track = self.tracks(self.events(*nodes))["main (100): categories"]
        drawn = Counter()
        for (name, start, end), after in zip(track, [*track[1:], ("", math.inf)]):
            drawn[name[0]] += end - start
            self.assertLessEqual(end, after[1])
        self.assertLess(len(track), 25_000)
        self.assertEqual(track[0][:2], ("a", 0))
        for name, ms in expected.items():
            self.assertAlmostEqual(drawn[name], ms, delta=ms / 100)

    def test_stretches_that_overlap_give_slices_that_do_not(self):
        chance = random.Random(2)
        starts = [[chance.uniform(0, 100) for _ in range(20)] for _ in range(50)]
        nodes = [sampled(f"f{n}", 1, "", stretches=[stretch(at, at + chance.uniform(0, 9)) for at in starts[n]]) for n in range(50)]
        track = self.tracks(self.events(thread(*nodes, tid=0, count=9)))["main (9 ended threads): categories"]
        self.assertTrue(all(start < end <= after[1] for (_, start, end), after in zip(track, track[1:])))
        self.assertGreater(sum(end - start for _, start, end in track), 99)


class Moments(TestCase):
    def test_counters_and_marks(self):
        values = [0, 3, -2.5, 0.1, 1 / 3, 123456789012345, 2.0**63, 1e-7, 5e-324, 1.5e308, -1e22, 999999999999999.9]
        counters = [("queue", ms, value) for ms, value in enumerate([*values, math.nan, math.inf])]
        events = self.events(thread(timed("f", 20), counters=counters, marks=[('"go"\n', 2.5)]))
        written = [item for item in events if item["ph"] == "C"]
        self.assertEqual([(item["name"], item["ts"]) for item in written], [("queue", 1000 * n) for n in range(len(values))])
        self.assertEqual([item["args"]["value"] for item in written[:4]], values[:4])
        for item, value in zip(written, values):
            self.assertTrue(math.isclose(item["args"]["value"], value, rel_tol=1e-14), (item, value))
        self.assertEqual([(item["name"], item["ts"], item["tid"]) for item in events if item["ph"] == "i"], [('"go"\n', 2500, 100)])

    def test_an_arrow_goes_from_the_giver_where_both_are_on_the_timeline(self):
        giver = thread(timed("give", 8, timed("other", 1, events=[event(4, 5)]), events=[event(1, 10, 8)]))
        tasks = [event(20 + n, 21 + n, giver=100, given_ms=ms) for n, ms in enumerate((2, 6, 12, 0.5))]
        tasks.append(event(30, 31, giver=555, given_ms=2))
        events = self.events(giver, thread(timed("task", 5, events=tasks), tid=101))
        ends = {phase: {item["id"]: (item["tid"], item["ts"]) for item in events if item["ph"] == phase} for phase in "sf"}
        arrows = [(start, ends["f"].pop(key)) for key, start in ends["s"].items()]
        self.assertEqual((arrows, ends["f"]), ([((100, 2000), (101, 20000)), ((100, 1000), (101, 21000))], {}))
