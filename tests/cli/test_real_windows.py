"""Windows and tracks of a real program, held against its own clock: while it runs, after it has been
killed or has finished, and after a merge."""

import json
import subprocess
from pathlib import Path

import made_up
import support
from support import column

PROGRAMS = Path(__file__).parent / "programs"
PHASES = "load", "nap", "solve"
CATEGORIES = "".join(f"category {name} {name}\n" for name in PHASES)
SAMPLED = CATEGORIES + "category watch watch\n"
TIMED = CATEGORIES + "include load nap solve step\n"


class Windows(made_up.TestCase):
    def start(self, filter_text, source="phases.c", **settings):
        """Returns once the phases are over."""
        program = self.work.build(support.COMPILERS[0], "-O2", "-pthread", PROGRAMS / source, filter_text=filter_text)
        self.path = self.work.folder / "phases.json"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = self.enterContext(subprocess.Popen([program], env={"TTRACE_OUTPUT": self.path, **settings}, **pipes))
        times = [int(word) for word in self.process.stdout.readline().split()]
        origin = int(self.merged()["ttrace"]["processes"][0][5])
        self.periods = {name: (start - origin, end - origin) for name, start, end in zip(PHASES, times, times[1:])}

    def merged(self):
        self.ttrace("merge", "-o", "merged.json", self.path)
        return json.loads((self.work.folder / "merged.json").read_text())

    def states(self):
        yield "running"
        self.process.kill()
        self.process.wait()
        yield "killed"

    def window(self, start_ns, end_ns):
        return ["--thread", str(self.process.pid), "--time", "wall", f"--from={start_ns}ns", f"--until={end_ns}ns"]

    def assert_each_phase_fills_its_window(self, path, margin):
        for name, (start, end) in self.periods.items():
            shares = {row: ns / (end - start) for row, ns in column(self.json("report", *self.window(start, end), path), "self_ns").items()}
            self.assertAlmostEqual(shares.pop(name), 1, delta=margin, msg=name)
            self.assertLess(sum(shares.values()), margin, (name, shares))

    def assert_the_track_shows_the_phases(self):
        events = self.merged()["traceEvents"]
        [track] = [item["tid"] for item in events if item.get("args", {}).get("name") == f"program ({self.process.pid}): categories"]
        slices = [item for item in events if item["ph"] == "X" and item["tid"] == track]
        for name, (start, end) in self.periods.items():
            label = "nap: waiting" if name == "nap" else name
            own = [(item["ts"] * 1000, (item["ts"] + item["dur"]) * 1000) for item in slices if item["name"].startswith(label)]
            self.assertGreater(sum(max(0, min(last, end) - max(first, start)) for first, last in own), (end - start) / 2, name)

    def test_samples_place_the_phases(self):
        self.start(SAMPLED)
        for state in self.states():
            with self.subTest(state):
                self.assert_each_phase_fills_its_window(self.path, 0.4)
                self.assert_the_track_shows_the_phases()
        for view in ("interval", "wait"):
            self.assertEqual(self.json("report", "--by", view, "merged.json"), self.json("report", "--by", view, self.path))

    def test_threads_with_few_samples_keep_to_their_own_time(self):
        """Of their CPU time there are too few samples to divide by phase."""
        self.start(SAMPLED, "short_threads.c")
        for name, other, quarter in ("load", "nap", 0), ("nap", "load", 3):
            start, end = self.periods[name]
            edges = [start + (end - start) * at // 4 for at in (quarter, quarter + 1)]
            report = self.json("report", "--time", "wait", f"--from={edges[0]}ns", f"--until={edges[1]}ns", self.path)
            times = column(report, "self_ns")
            self.assertLess(times.get(other, 0), times[name] / 20)

    def test_the_timeline_alone_places_them(self):
        self.start(TIMED)
        for state in self.states():
            with self.subTest(state):
                self.assertEqual(self.merged()["ttrace"]["stretches"], [])
                self.assert_each_phase_fills_its_window(self.path, 0.2)

    def test_a_finished_trace(self):
        self.start(TIMED)
        self.process.communicate()
        self.assert_each_phase_fills_its_window(self.path, 0.2)
        self.assertNotIn("too narrow", self.ttrace("report", *self.window(*self.periods["load"]), self.path).stdout)

    def test_with_neither_samples_nor_a_timeline_a_window_says_so(self):
        self.start(TIMED, TTRACE_GRANULARITY="1000s")
        self.process.communicate()
        text = self.ttrace("report", *self.window(*self.periods["load"]), self.path).stdout
        self.assertRegex(text, "window is too narrow.* Lower TTRACE_GRANULARITY")
        self.assertIn("~ estimated, since some calls are too short", text)
