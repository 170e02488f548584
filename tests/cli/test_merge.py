"""ttrace merge, and how its output comes to be."""

import json
import os
import resource

import made_up
import support
from made_up import detail, sampled, thread, timed

EPOCH_US = 1798214400000000


class Merge(made_up.TestCase):
    def process(self, path, start_us, **fields):
        """A trace whose one event starts 5 us after its process."""
        main = thread(timed("parse", 3, detail("a.c", 1), sampled("lex", 2, "lexer"), category="parser"))
        trace = json.loads(made_up.trace(main, thread(timed("wait", 7), name="worker", tid=101), **fields))
        trace["ttrace"]["processes"][0][5] = str((EPOCH_US + start_us) * 1000)
        arguments = {"self_us": 9, "detail": path}
        event = {"ph": "X", "pid": 100, "tid": 100, "ts": 5, "dur": 9, "name": "parse", "args": arguments}
        del trace["ttrace"]["events"]  # as in format 1
        self.work.write(path, json.dumps({**trace, "traceEvents": [event]}))

    def setUp(self):
        super().setUp()
        self.process("job/a.json", 2000, host="north", rank=0, lost={"names": 2})
        self.process("job/b.json", 0, host="south", rank=1, complete=False)
        event = {"ph": "X", "pid": 100, "tid": 0, "ts": 7, "dur": 9, "name": "parse", "args": {"detail": "clang"}}
        self.work.write("job/c.json", json.dumps({"traceEvents": [event], "beginningOfTime": EPOCH_US + 500}))

    def events(self, path):
        return json.loads((self.work.folder / path).read_text())["traceEvents"]

    def test_no_figure_changes(self):
        self.ttrace("merge", "-o", "all.json", "job")
        for view in ("category", "function", "file", "thread", "process", "detail"):
            self.assertEqual(self.json("report", "--by", view, "all.json"), self.json("report", "--by", view, "job"))

    def test_equal_pids_stay_apart_and_the_wall_clock_aligns_them(self):
        self.ttrace("merge", "-o", "all.json", "job")
        events = self.events("all.json")
        scopes = {event["args"]["detail"]: event for event in events if event["name"] == "parse"}
        names = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
        self.assertEqual(
            {path: (event["ts"], names[event["pid"]]) for path, event in scopes.items()},
            {
                "job/a.json": (2005, "app rank 0 on north"),
                "job/b.json": (5, "app rank 1 on south (100)"),
                "clang": (507, "c.json (100)"),
            },
        )
        self.assertTrue(all(event["tid"] for event in events))

    def test_merging_in_steps_gives_the_same_events(self):
        self.ttrace("merge", "-o", "all.json", "job/a.json", "job/b.json")
        self.ttrace("merge", "-o", "first.json", "job/a.json")
        self.ttrace("merge", "-o", "second.json", "first.json", "job/b.json")
        self.ttrace("merge", "-o", "third.json", "second.json")
        self.assertEqual(self.events("third.json"), self.events("all.json"))

    def test_no_trace_is_replaced(self):
        for name in ("job/a.json", "job/c.json"):
            before = (self.work.folder / name).read_bytes()
            for traces in (["job/b.json"], ["job"], [name]):
                self.assert_refused(["merge", "-o", name, *traces], f"{name}: this is a trace")
            self.assertEqual((self.work.folder / name).read_bytes(), before)

    def test_a_merge_into_its_own_folder_can_be_run_again(self):
        whole = self.json("report", "--by", "process", "job")
        for _ in range(3):
            self.ttrace("merge", "-o", "job/all.json", "job")
            self.assertEqual(self.json("report", "--by", "process", "job/all.json"), whole)

    def test_an_earlier_merge_is_kept_only_if_it_is_an_input(self):
        for traces, count in (["job/a.json"], 1), (["all.json", "job/b.json"], 2), (["job/c.json"], 1):
            self.ttrace("merge", "-o", "all.json", *traces)
            self.assertEqual(self.json("report", "all.json")["processes"], count)

    def test_a_failure_leaves_the_earlier_file(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        earlier = self.work.write("out/all.json", "earlier")
        result = self.ttrace("merge", "-o", earlier, "job", status=2, preexec_fn=limit_size)
        self.assertIn("all.json: File too large", result.stderr)
        self.assert_refused(["merge", "-o", earlier, "job", "missing.json"], "missing.json")
        self.assertEqual([path.read_text() for path in earlier.parent.iterdir()], ["earlier"])

    def test_what_cannot_be_written_is_named(self):
        self.assert_refused(["merge", "-o", "missing/all.json", "job"], "missing/all.json: No such file")
        self.assert_refused(["merge", "-o", "job", "job"], "job: Is a directory")
        self.assert_refused(["merge", "-o", "/dev/full", "job"], "/dev/full: No space left")
        self.assert_refused(["merge", "job"], "-o FILE")

    def test_a_link_and_a_mode_are_kept(self):
        target = self.work.write("target.json", "earlier")
        target.chmod(0o640)
        os.symlink(target, self.work.folder / "link.json")
        self.ttrace("merge", "-o", "link.json", "job")
        self.assertEqual(self.events("target.json")[0]["name"], "process_name")
        self.assertEqual(target.stat().st_mode & 0o777, 0o640)

    def test_standard_output_is_written_where_it_stands(self):
        whole = self.ttrace("merge", "-o", "-", "job").stdout
        self.work.run("sh", "-c", '{ echo head; "$0" merge -o /dev/stdout job; } >log', support.TTRACE)
        self.assertEqual((self.work.folder / "log").read_text(), "head\n" + whole)
        self.assertIn("traceEvents", json.loads(whole))
