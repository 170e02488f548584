"""Four real Open MPI ranks, on this machine alone."""

import json
import shutil
import unittest
from pathlib import Path

import support

STEP_NS = 20_000_000
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--host", "localhost:4", "-np", "4"]
MPIRUN += ["--mca", "plm_rsh_agent", "false", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
MPIRUN += ["--mca", "btl_vader_single_copy_mechanism", "none"]


@unittest.skipUnless(shutil.which("mpirun") and shutil.which("mpicc"), "Open MPI is not installed")
class Ranks(support.TestCase):
    def test_one_report_and_one_timeline(self):
        flags = self.work.run("mpicc", "--showme").stdout.split()[1:]
        program = self.work.build(support.SYSTEM_COMPILERS[0], "-O2", Path(__file__).with_name("ranks.c"), *flags)
        job, merged = self.work.folder / "job", self.work.folder / "merged.json"
        job.mkdir()
        self.work.run(*MPIRUN, program, env={"TTRACE_OUTPUT": job / "rank-%r.json"})

        self.assertEqual(sorted(path.name for path in job.iterdir()), [f"rank-{rank}.json" for rank in range(4)])
        self.assertEqual(support.column(support.report(job), "calls"), {"step": 10, "meet": 4})

        rows = support.report(job, by="process", options=["--ignore", "waiting"])["rows"]
        self.assertEqual({row["rank"]: row["calls"] for row in rows}, {0: 1, 1: 2, 2: 3, 3: 4})
        for row in rows:
            self.assertGreater(row["self_ns"], 0.9 * STEP_NS * row["calls"])

        self.work.run(support.TTRACE, "merge", "-o", merged, job)
        for view in ("category", "function", "thread", "process"):
            self.assertEqual(support.report(merged, by=view), support.report(job, by=view))

        # No rank leaves the barrier before the last has finished its steps.
        events = json.loads(merged.read_text())["traceEvents"]
        last_step = max(event["ts"] for event in events if event["name"] == "step")
        departures = [event["ts"] + event["dur"] for event in events if event["name"] == "meet"]
        self.assertGreaterEqual(len(departures), 3)  # The last to come may be too quick for the timeline.
        self.assertGreater(min(departures), last_step)
