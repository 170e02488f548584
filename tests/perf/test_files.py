"""perf.data as a TRACE: files that perf wrote, and made-up ones for what it seldom writes."""

import gzip
import os
import random
import struct
import subprocess
import time

import sampling
import support
from sampling import Sampled
from support import TTRACE

CLOCK, CYCLES, PAGE_FAULTS = (1, 0), (0, 0), (1, 2)
MS = 1_000_000
ROUND = struct.pack("<IHH", 68, 0, 8)


def record(kind, body, misc=2):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def timed(kind, body, ms, misc=2):
    return record(kind, body + struct.pack("<IIQ", 7, 7, ms * MS), misc)


def mapping(path, ms):
    return timed(1, struct.pack("<IIQQQ32s", 7, 7, 0x1000, 0x1000, 0, path.encode()), ms)


def sample(ms, period=MS):
    return record(9, struct.pack("<QIIQQ", 0x1800, 7, 7, ms * MS, period))


def made_up(event, *records):
    """A file in the form of a pipe, whose samples have an address, a thread, a time and a period."""
    with_rate_and_trailers = 1 << 10 | 1 << 18
    attributes = struct.pack("<IIQQQQQ16x", event[0], 64, event[1], 1000, 0x107, 0, with_rate_and_trailers)
    start = timed(3, struct.pack("<II8s", 7, 7, b"app"), 1, misc=0x2000)
    return b"PERFILE2" + struct.pack("<Q", 16) + record(64, attributes) + start + b"".join(records)


class MadeUp(sampling.TestCase):
    def self_ns(self, content):
        return {name: ns for name, ns in support.column(support.report(self.work.write("perf.data", content)), "self_ns").items() if ns}

    def refusal(self, content):
        return self.work.run(TTRACE, "report", self.work.write("perf.data", content), status=2).stderr

    def test_records_are_put_into_the_order_of_time(self):
        content = made_up(CLOCK, sample(5), sample(20), ROUND, mapping("/gone/a", 2), mapping("/gone/b", 10), sample(21), ROUND)
        self.assertEqual(self.self_ns(content), {"(a)": MS, "(b)": 2 * MS})
        self.assertIn("/gone/a cannot be read (No such file", self.work.run(TTRACE, "report", "perf.data").stderr)

    def test_cycles_become_time_by_the_rate(self):
        content = made_up(CYCLES, mapping("/gone/a", 2), sample(3, 100), mapping("/gone/b", 4), sample(5, 300))
        self.assertEqual(self.self_ns(content), {"(a)": MS // 2, "(b)": 3 * MS // 2})

    def test_lost_samples(self):
        content = made_up(CLOCK, mapping("/gone/a", 2), sample(3), timed(2, struct.pack("<QQ", 0, 9), 13), sample(14))
        self.assertEqual(self.self_ns(content), {"(a)": 2 * MS, "(unsampled)": 9 * MS})
        result = self.work.run(TTRACE, "report", "perf.data")
        self.assertIn("perf lost 9 samples", result.stderr)
        self.assertIn("Lost samples (9): perf could not keep up", result.stdout)

    def test_refusals(self):
        self.assertIn("-e cpu-clock", self.refusal(made_up(PAGE_FAULTS, sample(3))))
        self.assertIn("unpack or save it", self.refusal(gzip.compress(made_up(CLOCK, sample(3)))))
        self.assertIn("no samples", self.refusal(made_up(CLOCK)))
        self.assertIn("cut short", self.refusal(made_up(CLOCK, sample(3))[:-4]))
        self.assertIn("cut short", self.refusal(b"PERFILE2"))
        self.assertIn("damaged", self.refusal(made_up(CLOCK, record(9, bytes(8)))))
        self.assertIn("damaged", self.refusal(made_up(CLOCK, bytes(8))))


class Recorded(sampling.TestCase):
    def record(self, program, *options, cache=False):
        self.need_perf()
        command = ["perf", "record", "-q", "--no-bpf-event", "--user-callchains", "-F", "999", "-o", "perf.data", *options]
        result = self.work.run(*command, *([] if cache else ["-N"]), program, "callers", env={"HOME": self.work.folder})
        return Sampled(result, self.work.folder / "perf.data")

    def notes(self):
        return self.work.run(TTRACE, "report", "perf.data", env={"HOME": self.work.folder}).stderr

    def test_each_kind_of_stack(self):
        program = self.build_stacks("-g", "-fno-omit-frame-pointer")
        for options in (["--call-graph", "dwarf", "-e", "cpu-clock"], ["--call-graph", "dwarf", "-z"],
                        ["-g", "-e", "page-faults,task-clock", "--sample-cpu"]):
            with self.subTest(options=options):
                run = self.record(program, *options)
                self.assert_near(run.under_ms("main;callers;parse;helper"), run.clock_ms["parse"], run.folded)
                self.assert_near(run.under_ms("main;callers;emit;helper"), run.clock_ms["emit"], run.folded)
                self.assertNotIn("cut", self.notes())

    def test_with_no_stacks(self):
        run = self.record(self.build_stacks("-g"), "-e", "cpu-clock")
        self.assert_near(run.self_ms("function")["inlined"], run.clock_ms["inlined"])
        self.assertIn("--call-graph dwarf", self.notes())

    def test_a_binary_that_changed(self):
        for flags in ([], ["-Wl,--build-id=none"]):
            with self.subTest(flags=flags):
                run = self.record(self.build_stacks("-g", *flags), "--call-graph", "dwarf")
                self.assertNotIn("changed", self.notes())
                os.utime(self.build_stacks("-g", "-O1", *flags), (time.time() + 1,) * 2)
                self.assertIn("stacks has changed since it ran", self.notes())
                self.assert_near(run.self_ms("function")["(stacks)"], sum(run.clock_ms.values()))

    def test_perf_keeps_a_copy_of_a_binary(self):
        program = self.build_stacks("-g")
        self.record(program, "--call-graph", "dwarf", cache=True)
        program.unlink()
        result = self.work.run(TTRACE, "report", "--by", "function", "perf.data", env={"HOME": self.work.folder})
        self.assertIn("helper", result.stdout)
        self.assertIn("perf's copy", result.stderr)

    def test_damage_never_crashes_the_command(self):
        run = self.record(self.build_stacks("-g"), "--call-graph", "dwarf,256", "-F", "50")
        whole, dice = run.traces.read_bytes(), random.Random(1)
        for _ in range(40):
            content = bytearray(whole)
            for _ in range(dice.choice([1, 10, 100])):
                content[dice.randrange(8, len(content))] = dice.choice([0, 255, dice.randrange(256)])
            self.work.write("damaged.data", bytes(content))
            result = self.work.run(TTRACE, "report", "damaged.data", status=None, stdin=subprocess.DEVNULL)
            self.assertIn(result.returncode, (0, 2), result.stderr)
        self.work.write("cut.data", whole[: len(whole) // 2])
        self.assertIn("cut short", self.work.run(TTRACE, "report", "cut.data", status=2).stderr)
