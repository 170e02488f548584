"""top without a terminal: what it finds, what it shows, and how it ends."""

import os
import re
import shutil
import subprocess

import subject
import support

MOST_TABLES = 100
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}


class Top(subprocess.Popen):
    def __init__(self, arguments, folder):
        command = [support.TTRACE, "top", "--interval", "0.1", *map(str, arguments)]
        super().__init__(command, cwd=folder, env={}, stdout=subprocess.PIPE, text=True)

    def table(self):
        """The next table, as each row's seconds by its name."""
        rows = {}
        for line in self.stdout:
            if line.startswith("untraced"):
                return rows
            if match := re.match(r"(?!traced|left out)(\S.*?)  +([\d.]+) (\w+) +[\d.]+%", line):
                rows[match[1]] = float(match[2]) * SECONDS[match[3]]
        raise AssertionError("top ended early")

    def table_of(self, *names):
        """Waits for a table that has just these rows."""
        for _ in range(MOST_TABLES):
            if set(rows := self.table()) == set(names):
                return rows
        raise AssertionError(f"the rows are still {rows}, not {names}")


class Plain(subject.TestCase):
    def top(self, *arguments):
        top = self.enterContext(Top(arguments, self.work.folder))
        self.addCleanup(top.kill)
        return top

    def test_it_shows_the_last_interval_alone_until_the_process_ends(self):
        process = self.start("first")
        top = self.top(process.pid)
        self.assertGreater(top.table_of("first")["first"], 0.05)
        process.order("second")
        top.table_of("second")
        self.assertEqual(process.finish(), 0)
        self.assertRegex(top.stdout.read(), r"has ended.*\n$")
        self.assertEqual(top.wait(), 0)

    def test_it_sees_that_a_process_was_killed(self):
        process = self.start("first")
        tops = [self.top(process.pid), self.top("trace.json")]
        for top in tops:
            top.table_of("first")
        process.kill()
        for top in tops:
            self.assertIn("has ended", top.stdout.read())

    def test_a_trace_a_recording_or_a_folder(self):
        self.trace()  # An earlier run's, under the same name.
        self.start("first")
        self.top("trace.json").table_of("first")
        self.top("trace.json.recording").table_of("first")
        top = self.top(".")
        top.table_of("first")
        self.start("second", "other.json")
        top.table_of("first", "second")

    def test_a_folder_is_searched_to_any_depth_and_from_run_to_run(self):
        for run in ("run-1", "run-2"):
            (self.work.folder / "runs" / run).mkdir(parents=True)
        process = self.start("first", "runs/run-1/trace.json")
        top = self.top(".")
        top.table_of("first")
        process.finish()
        self.start("second", "runs/run-2/trace.json")
        top.table_of("second")

    def test_a_process_that_runs_is_not_said_to_have_ended(self):
        self.start("first")
        os.symlink("trace.json.recording", self.work.folder / "latest")
        shown = self.ttrace("top", "latest").stdout
        self.assertIn("still running", shown)
        self.assertNotIn("has ended", shown)

    def test_it_follows_an_exec_and_outlasts_the_main_thread(self):
        process = self.start("first")
        process.order("exec", "second")
        top = self.top(process.pid)
        top.table_of("second")
        process.order("exec", "third")
        top.table_of("third")
        process.order("hand over", "fourth")
        top.table_of("fourth")
        process.order("exec untraced", "0")
        self.assertIn("its process goes on untraced", top.stdout.read())

    def test_a_forked_child_is_not_taken_for_its_parent(self):
        process = self.start("first")
        child = process.order("fork")
        self.assert_refused(["top", child], f"process {child} has no recording")
        process.order("second")
        self.top("--by", "process", child).table_of(f"top_subject ({child})")

    def test_narrowing(self):
        self.start("first")
        self.start("second", "other.json")
        self.top("--ignore", "first", ".").table_of("second")
        self.top("--under", "first_step", "--by", "function", ".").table_of("first_step")
        self.work.write("steps.filter", "category steps *_step\n")
        self.top("--categories", "steps.filter", ".").table_of("steps")
        self.assert_refused(["top", "--ignore", "frist", "."], "frist", "first")

    def test_since_keeps_all_that_came_after_a_trace(self):
        process = self.start("first")
        process.order("second")
        shutil.copy(self.work.folder / "trace.json.recording", self.work.folder / "earlier")
        process.order("third")
        self.top("--since", "earlier", process.pid).table_of("second", "third")
        self.top("--since", "trace.json", process.pid).table_of("third")
        self.assert_refused(["top", "--since", self.trace(path="other.json"), process.pid], "another process")

    def test_a_process_that_had_already_ended_gets_its_whole_run(self):
        self.start("first").finish()
        self.assertRegex(self.ttrace("top", "trace.json").stdout, r"\nfirst (.|\n)*has ended")

    def test_nothing_to_watch(self):
        self.assert_refused(["top"], "PID or TRACE")
        self.assert_refused(["top", 2**31 - 1], "no process")
        self.assert_refused(["top", os.getpid()], "has no recording")
        self.assert_refused(["top", "missing.json"], "missing.json")
        for interval in ("0", "nan", "1,5", ""):
            self.assert_refused(["top", "--interval", interval, "1"], "--interval takes seconds")
