"""CPU time and waiting, in `report`, `callers` and `diff`."""

import made_up
from made_up import MS, sampled, thread, timed
from support import column


def server(parse_ms=60, idle_ms=300):
    """1,000 ms, of which 100 are CPU time."""
    work = [
        sampled("parse", parse_ms + 5, "parser", cpu_ms=parse_ms, waits={"(processor)": 5}, margin_ms=(3, 2, 1)),
        sampled("malloc", 25, "alloc", via="parser", cpu_ms=25, margin_ms=1),
        sampled("poll", idle_ms + 10, "loop", cpu_ms=10, waits={"epoll_wait": idle_ms}, margin_ms=1),
    ]
    job = sampled("job", 600, "jobs", cpu_ms=5, waits={"futex": 550, "fdatasync": 40}, margin_ms=0.1)
    return [
        thread(timed("main", 0, *work, cpu_ms=0), untraced_ms=8, cpu_ms=parse_ms + 37),
        thread(job, name="jobs", tid=101),
    ]


class Report(made_up.TestCase):
    def test_each_time_has_its_own_order(self):
        path = self.trace(*server())
        for options, rows in {
            (): {"jobs": 600, "loop": 310, "parser": 65, "alloc": 25, "(none)": 0},
            ("--time", "cpu"): {"parser": 60, "alloc": 25, "loop": 10, "jobs": 5, "(none)": 0},
            ("--time", "wait"): {"jobs": 595, "loop": 300, "parser": 5, "alloc": 0, "(none)": 0},
        }.items():
            with self.subTest(options):
                self.assert_self_ms(self.json("report", *options, path), rows)

    def test_every_figure_is_of_the_chosen_time(self):
        path = self.trace(*server())
        keys = "traced_ns", "cpu_ns", "thread_ns", "left_out_ns"
        for time, head, total, margin in (
            ("wall", (975, 75, 1008, 25), 375, 3),
            ("cpu", (75, 75, 102, 25), 70, 2),
            ("wait", (900, 0, 906, 0), 305, 1),
        ):
            with self.subTest(time):
                report = self.json("report", "--by", "function", "--time", time, "--ignore", "alloc", path)
                self.assertEqual([report[key] / MS for key in keys], list(head))
                self.assertEqual(column(report, "total_ns")["main"], total * MS)
                self.assertAlmostEqual(column(report, "margin_ns")["parse"] / MS, margin, places=2)

    def test_by_wait(self):
        expected = {"futex": 550, "epoll_wait": 300, "fdatasync": 40, "(other)": 5, "(processor)": 5}
        path = self.trace(*server())
        self.assert_self_ms(self.json("report", "--by", "wait", path), expected)
        self.assert_self_ms(self.json("report", "--by", "wait", "--under", "main", "--ignore", "loop", path), {"(processor)": 5})
        self.assert_self_ms(self.json("callers", "--by", "wait", "loop", path), {"epoll_wait": 300})
        self.assertRegex(self.ttrace("report", "--by", "wait", path).stdout, "futex .* jobs 100%")
        self.assert_refused(["report", "--by", "wait", "--time", "cpu", path], "--time cpu")

    def test_the_table_leads_with_cpu_time_and_shows_the_waiting_apart(self):
        self.assertEqual(
            self.ttrace("report", self.trace(*server()), env={"LC_ALL": "C"}).stdout,
            "CPU time of app: 2 threads\n\n"
            "category       cpu   share\n"
            "parser    ~60.0 ms   60.0%  ########################\n"
            "alloc     ~25.0 ms   25.0%  ##########\n"
            "loop      ~10.0 ms   10.0%  ####\n"
            "jobs      ~5.00 ms    5.0%  ##\n"
            "traced      100 ms  100.0%\n"
            "untraced   2.00 ms\n\n"
            "Waiting is 900 ms more, 90.0% of the traced time: futex 550 ms, epoll_wait 300 ms, fdatasync 40.0 ms, "
            "(other) 5.00 ms and (processor) 5.00 ms.\n\n"
            "category   waiting  share  in\n"
            "jobs       ~595 ms  66.1%  futex 92%, fdatasync 7%, (other) 1%\n"
            "loop       ~300 ms  33.3%  epoll_wait 100%\n"
            "parser    ~5.00 ms   0.6%  (processor) 100%\n\n"
            "~ estimated from samples\n"
            "--time wait lists all the waiting, and --time wall adds it to the CPU time.\n",
        )

    def test_waiting_for_a_processor_is_explained(self):
        path = self.trace(sampled("f", 100, "c", cpu_ms=50, waits={"(processor)": 20, "read": 30}))
        self.assertIn("ready, but had no core", self.ttrace("report", path).stdout)

    def test_a_quarter_is_the_limit(self):
        for cpu_ms, title in ((75, "Self time"), (74, "CPU time")):
            path = self.trace(timed("f", 100, cpu_ms=cpu_ms))
            self.assertTrue(self.ttrace("report", path).stdout.startswith(title))
            self.assertTrue(self.ttrace("report", "--time", "wall", path).stdout.startswith("Self time"))
            self.assertIn(f",{100 * MS},", self.ttrace("report", "--format", "csv", path).stdout)

    def test_a_timed_rows_cpu_time_is_an_estimate(self):
        path = self.trace(timed("f", 100, cpu_ms=40, margin_ms=(0, 1, 1)))
        for time, estimated in (("wall", False), ("cpu", True)):
            self.assertEqual(self.json("report", "--time", time, path)["rows"][0]["estimated"], estimated)

    def test_a_function_shows_the_category_of_most_of_that_time(self):
        path = self.trace(*(timed(name, 0, timed("f", ms, cpu_ms=cpu), category=name, cpu_ms=0) for name, ms, cpu in (("a", 9, 1), ("b", 3, 3))))
        for time, category in (("wall", "a"), ("cpu", "b")):
            self.assertEqual(column(self.json("report", "--by", "function", "--time", time, path), "category")["f"], category)

    def test_unknown_cpu_time_is_never_taken_for_none(self):
        known, unknown = self.trace(*server()), self.trace(timed("f", 1), name="old", path="old.json")
        foreign = self.work.write("other.json", '[{"ph": "X", "name": "f", "ts": 0, "dur": 5, "pid": 1, "tid": 1}]')
        for paths in ([unknown], [known, unknown], [foreign]):
            self.assertIsNone(self.json("report", *paths)["cpu_ns"])
            self.assertTrue(self.ttrace("report", *paths).stdout.startswith("Self time"))
            for words in (["report", "--time", "cpu"], ["report", "--by", "wait"], ["callers", "--time", "wait", "f"]):
                self.assert_refused([*words, *paths], "TTRACE_SAMPLER=on")
        self.assert_refused(["diff", "--time", "cpu", known, unknown], "old (100)", "TTRACE_SAMPLER=on")

    def test_callers(self):
        path = self.trace(*server())
        self.assert_self_ms(self.json("callers", "--time", "cpu", "alloc", path), {"parser": 25})
        self.assertIn("25.0% of the traced CPU time", self.ttrace("callers", "alloc", path).stdout)
        for name, tables in (("parser", 1), ("loop", 2)):
            text = self.ttrace("callers", name, path).stdout
            self.assertEqual((text.count("calling category"), "Waiting is" in text), (tables, True))

    def test_perf_has_cpu_time_alone(self):
        frame = {"calls": None, "cpu_ms": 5, "margin_ms": 0.1}
        path = self.trace(timed("main", 5, timed("f", 5, **frame), **frame), from_perf=True)
        self.assertTrue(self.ttrace("report", path).stdout.startswith("CPU time"))
        self.assertIn("perf samples CPU time alone", self.ttrace("report", "--by", "wait", path).stdout)


class Diff(made_up.TestCase):
    def sides(self, **change):
        return self.trace(*server(), path="base.json"), self.trace(*server(**change), path="new.json")

    def test_the_gate_is_on_wall_time_and_says_what_that_hides(self):
        sides = self.sides(parse_ms=81)
        for form, stream in (("table", "stdout"), ("json", "stderr")):
            text = getattr(self.ttrace("diff", "--fail-above", "5%", "--format", form, *sides), stream)
            self.assertRegex(text, "90.0% .* dilutes the gate: --time cpu .* would fail, since parser grew by 21.0 ms")
        result = self.ttrace("diff", "--fail-above", "5%", "--time", "cpu", *sides, status=1)
        self.assertIn("gate failed: parser grew by 21.0 ms of CPU time (21.0% of the base)", result.stdout)
        self.assertNotIn("dilutes", result.stdout)
        self.assertNotIn("dilutes", self.ttrace("diff", "--fail-above", "1%", *sides, status=1).stdout)

    def test_the_table_leads_with_cpu_time_but_names_more_waiting(self):
        sides = self.sides(idle_ms=500)
        text = self.ttrace("diff", *sides).stdout
        self.assertTrue(text.startswith("No CPU time grew."))
        self.assertIn("loop grew by 200 ms of waiting", text)
        self.assertEqual(self.json("diff", *sides)["delta_ns"], 200 * MS)

    def test_by_wait(self):
        row = self.json("diff", "--by", "wait", *self.sides(idle_ms=500))["rows"][0]
        self.assertEqual((row["name"], row["delta_ns"], row["under"]), ("epoll_wait", 200 * MS, "poll"))
