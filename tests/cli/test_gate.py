"""`ttrace diff` on a machine whose speed changes from run to run. unit/comparison_test.c has the rates."""

import random

import made_up
from made_up import MS, sampled, timed
from support import column

ROWS = {"parse": 400, "solve": 300, "emit": 200, "io": 70, "small": 30}
SPEEDS = {"base": (1.2, 0.8, 1.0, 1.15, 0.95), "new": (0.82, 1.18, 0.9, 1.0, 0.85)}


class Gate(made_up.TestCase):
    def sides(self, rows, speeds=SPEEDS, extra=lambda run: []):
        """NEW has `rows` in place of BASE's, and what `extra` gives for each run."""
        generator = random.Random(1)
        for side, times in (("base", ROWS), ("new", ROWS | rows)):
            for run, speed in enumerate(speeds[side]):
                nodes = [timed(name, ms * speed * generator.gauss(1, 0.02)) for name, ms in times.items() if ms]
                self.trace(*nodes, *(extra(run) if side == "new" else []), path=f"{side}/run-{run}/trace.json")
        return "base", "new"

    def test_a_small_row_stands_out_against_the_others(self):
        sides = self.sides({"small": 37.5})
        diff = self.json("diff", "--fail-above", "0.5%", *sides, status=1)
        self.assertEqual(column(diff, "verdict"), dict.fromkeys(ROWS, "noise") | {"small": "slower"})
        row = diff["rows"][0]
        self.assertEqual(row["delta_ns"], row["new_ns"] - row["base_ns"])
        self.assertGreater(row["p_value"], 0.1)
        self.assertRegex(self.ttrace("diff", *sides).stdout, r"^small grew by [78]\.\d+ ms \(0\.[78]% of the base\) at equal speed")

    def test_slow_runs_do_not_swell_a_small_change(self):
        speeds = {"base": SPEEDS["new"], "new": [speed * 1.08 for speed in SPEEDS["base"]]}
        diff = self.json("diff", "--fail-above", "5%", *self.sides({"parse": 440}, speeds))
        self.assertEqual((diff["rows"][0]["name"], diff["rows"][0]["verdict"]), ("parse", "slower"))
        self.assertGreater(diff["rows"][0]["delta_ns"], 0.1 * diff["base_ns"])

    def test_what_slows_everything_alike_is_seen_in_the_whole(self):
        diff = self.json("diff", "--fail-above", "50%", *self.sides({name: 2 * ms for name, ms in ROWS.items()}), status=1)
        self.assertEqual((diff["significant"], diff["verdict"]), (True, "slower"))

    def test_a_row_is_not_slower_because_the_others_became_faster(self):
        faster = {name: ms / 2 for name, ms in ROWS.items() if name != "parse"}
        diff = self.json("diff", "--fail-above", "5%", *self.sides(faster, dict.fromkeys(SPEEDS, [1] * 5)))
        self.assertEqual(column(diff, "verdict"), dict.fromkeys(faster, "faster") | {"parse": "noise"})

    def test_rows_that_appear_or_vanish_however_much_they_vary(self):
        def extra(run):
            stray = [sampled("stray", 1, "", margin_ms=2)]
            return [timed("fresh", (1, 300, 2, 90, 5)[run]), *stray, *([timed("once", 9)] if run == 2 else [])]

        diff = self.json("diff", "--fail-above", "5%", *self.sides({"io": 0}, extra=extra), status=1)
        found = {row["name"]: (row["verdict"], row["significant"]) for row in diff["rows"]}
        self.assertEqual(found, found | {"fresh": ("appeared", True), "io": ("vanished", True), "once": ("noise", False)})
        self.assertEqual(found["stray"][0], "appeared")

    def test_the_verdict_is_the_last_column(self):
        path = self.trace(timed("f", 1))
        lines = self.ttrace("diff", "--format", "csv", path, path).stdout.splitlines()
        self.assertEqual(lines, ["name,base_ns,new_ns,delta_ns,significant,p_value,under,file,estimated,verdict", f"f,{MS},{MS},0,,,,app.c,false,"])

    def test_allow_incomplete(self):
        base = self.trace(timed("f", 100))
        for ms, status in ((100, 0), (200, 1)):
            self.trace(timed("f", ms), complete=False, name="worker", path="new/worker.json")
            self.assert_refused(["diff", "--fail-above", "5%", base, "new"], "worker (100)", "--allow-incomplete")
            self.work.write("new/child.json.recording", "")
            self.assert_refused(["diff", "--fail-above", "5%", base, "new"], "child.json.recording", "--allow-incomplete")
            result = self.ttrace("diff", "--fail-above", "5%", "--allow-incomplete", base, "new", status=status)
            self.assertIn("incomplete", result.stdout)
            (self.work.folder / "new/child.json.recording").unlink()
