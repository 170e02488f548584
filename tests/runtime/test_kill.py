"""SIGKILL at random moments loses nothing, and a finished trace is whole or absent."""

import json
import random
import struct
import time

import scenarios
import support

KILLS = 200
ROUNDS = 300
THREADS = 3
SETTINGS = {"TTRACE_OUTPUT": "trace.json", "TTRACE_GRANULARITY": "0", "TTRACE_BUFFER": "128K"}


class Kill(support.TestCase):
    def kill_once(self, program, while_ending, delay_s):
        work = self.new_workspace()
        with scenarios.start(work, program, str(ROUNDS if while_ending else 10**9), env=SETTINGS) as process:
            if while_ending:
                process.stdout.readline()
            time.sleep(delay_s)
            process.kill()

        trace = work.folder / "trace.json"
        report = support.report(trace)
        self.assertEqual(report["complete"], trace.exists())
        if trace.exists():
            json.loads(trace.read_bytes())
        finished = sum(struct.unpack(f"{THREADS}q", (work.folder / "progress").read_bytes()))
        self.assertIn(support.column(report, "calls").get("t_round", 0), range(finished, finished + THREADS + 1))

    def test_random_moments(self):
        program, moments = scenarios.busy(), random.Random(4)
        for kill in range(KILLS):
            delay_s = moments.random() ** 2 * 0.012
            with self.subTest(kill=kill, delay_s=delay_s):
                self.kill_once(program, kill % 3 == 0, delay_s)

    def test_a_trace_is_written_while_threads_run(self):
        self.work.run(scenarios.busy(), 5000, "midway.json", env=SETTINGS, status=scenarios.STATUS)
        midway, final = (support.report(self.work.folder / name) for name in ("midway.json", "trace.json"))
        self.assertTrue(midway["complete"])
        self.assertLessEqual(support.column(midway, "calls").get("t_round", 0), THREADS * 5000)
        self.assertEqual(support.column(final, "calls")["t_round"], THREADS * 5000)
