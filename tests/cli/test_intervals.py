"""--from, --until and --by interval, as the commands take and show them."""

import made_up
from made_up import MS, sampled, stretch, thread
from support import column


def phases(load_ms=400):
    """It loads, then waits for 200 ms, and then works for 400 ms."""
    work = load_ms + 200
    return thread(
        sampled("read", load_ms, "load", cpu_ms=load_ms, margin_ms=1, stretches=[stretch(0, load_ms)]),
        sampled("nap", 200, "idle", cpu_ms=0, waits={"futex": 200}, margin_ms=1, stretches=[stretch(load_ms, work, wait="futex")]),
        sampled("sum", 400, "work", via="load", cpu_ms=400, margin_ms=1, stretches=[stretch(work, work + 400)]),
    )


class Windows(made_up.TestCase):
    def test_every_spelling_of_a_time(self):
        path = self.trace(phases())
        for start in ("0.3s", ".3s", "300ms", "300 ms", " 300MS ", "300000us", "300000µs", "300000000ns", "-0.7s"):
            with self.subTest(start):
                report = self.json("report", "--from", start, "--until", "-350ms", path)
                self.assert_self_ms(report, {"idle": 200, "load": 100, "work": 50})
        self.assertEqual(self.json("report", "--from", "0", "--until", "-0s", path)["traced_ns"], 1000 * MS)

    def test_bad_times(self):
        path = self.trace(phases())
        for value in ("", "5", "1,5s", "s", "1e3s", "nans", "0x1s", "2min", "1s2"):
            self.assert_refused(["report", "--from", value, path], "--from takes a number and ns, us, ms or s")
        self.assert_refused(["report", "--until", "9" * 30 + "s", path], "longer than any run")
        self.assert_refused(["report", "--from", "1s", "--from", "2s", path], "only once")

    def test_every_command_that_narrows(self):
        path, window = self.trace(phases()), ["--from", "500ms", "--until", "700ms"]
        self.assert_self_ms(self.json("callers", *window, "work", path), {"load": 100})
        self.assert_self_ms(self.json("report", "--by", "wait", *window, path), {"futex": 100})
        self.assertEqual(column(self.json("diff", *window, path, path), "new_ns"), {"idle": 100 * MS, "work": 100 * MS})
        stacks = self.ttrace("export", "--to", "folded", "-o", "-", *window, path).stdout
        self.assertEqual(stacks, f"[idle];nap {100 * MS}\n[work];sum {100 * MS}\n")
        self.assertIn("1 thread, from 500ms to 700ms\n", self.ttrace("top", *window, path).stdout)

    def test_too_narrow_for_what_was_kept(self):
        old = [sampled(name, 500, name, cpu_ms=500, stretches=[stretch(0, 1000, 500)]) for name in "ab"]
        path, window = self.trace(*old, duration_ms=1000), ["--from", "100ms", "--until", "110ms"]
        self.assertRegex(self.ttrace("report", *window, path).stdout, "window is too narrow .* up to 1.00 s")
        self.assertIn("too narrow", self.ttrace("report", "--format", "json", *window, path).stderr)
        self.assertIn("intervals are too narrow", self.ttrace("report", "--by", "interval", path).stdout)
        self.assertNotIn("too narrow", self.ttrace("report", "--by", "interval", self.trace(phases())).stdout)

    def test_only_the_chosen_threads_count_for_that(self):
        old = thread(*(sampled(name, 500, name, cpu_ms=500, stretches=[stretch(0, 1000, 500)]) for name in "ab"), name="old")
        sure = [thread(sampled("f", 1000, "f", cpu_ms=1000, stretches=[stretch(0, 1000)]), name="sure", tid=101 + n) for n in range(5)]
        report = ["report", "--from", "100ms", "--until", "200ms", self.trace(old, *sure, duration_ms=1000)]
        self.assertNotIn("too narrow", self.ttrace(*report).stdout)
        self.assertIn("too narrow", self.ttrace(*report, "--thread", "old").stdout)


class Intervals(made_up.TestCase):
    def test_rows_are_in_order_with_their_categories(self):
        rows = self.json("report", "--by", "interval", "--ignore", "idle", self.trace(phases()))["rows"]
        self.assertEqual([(row["start_ns"], row["end_ns"]) for row in rows], [(at * MS, (at + 50) * MS) for at in range(0, 1000, 50)])
        self.assertEqual([row["categories"] for row in rows], [{"load": 50 * MS}] * 8 + [{}] * 4 + [{"work": 50 * MS}] * 8)
        self.assertEqual([rows[index]["name"] for index in (1, 19)], ["50ms to 100ms", "0.95s to 1s"])

    def test_they_are_equal_and_each_is_a_window(self):
        path = self.trace(phases(437.123))
        report = self.json("report", "--by", "interval", "--time", "cpu", path)
        self.assertEqual(len({row["end_ns"] - row["start_ns"] for row in report["rows"]}), 1)
        self.assertEqual(sum(row["self_ns"] for row in report["rows"]), 837_123_000)
        for row in report["rows"][7:14]:
            window = self.json("report", "--time", "cpu", f"--from={row['start_ns']}ns", f"--until={row['end_ns']}ns", path)
            self.assertEqual({name: ns for name, ns in column(window, "self_ns").items() if ns}, row["categories"])

    def test_table_and_csv(self):
        path = self.trace(phases())
        text = self.ttrace("report", "--by", "interval", "--from", "300ms", "--until", "700ms", path).stdout
        self.assertRegex(text, r"\n380ms to 400ms +~20.0 ms +10.0% +█+ +~?0 ns +load 100%\n400ms to 420ms +~?0 ns +0.0% +~20.0 ms\n")
        head = self.ttrace("report", "--by", "interval", "--format", "csv", path).stdout.splitlines()[0]
        self.assertEqual(head, "name,category,file,line,calls,self_ns,total_ns,estimated,cpu_ns,margin_ns,start_ns,end_ns")

    def test_callers_and_diff(self):
        base, new = self.trace(phases()), self.trace(phases(500), path="new.json")
        rows = self.json("callers", "--by", "interval", "idle", base)["rows"]
        self.assertEqual([row["self_ns"] / MS for row in rows], [0] * 8 + [50] * 4 + [0] * 8)
        rows = self.json("diff", "--by", "interval", "--ignore", "idle", base, new)["rows"]
        self.assertEqual([row["delta_ns"] / MS for row in rows], [0] * 8 + [50] * 2 + [-50] * 2 + [0] * 6 + [50] * 2)
