"""`ttrace run`, with a shell script in the place of a traced program."""

import signal
import subprocess

import made_up
import support
from made_up import timed

LEAVE_TRACE = 'cp trace.json "$TTRACE_OUTPUT"; '


class Run(made_up.TestCase):
    def setUp(self):
        super().setUp()
        self.trace(timed("work", 250))

    def run_script(self, script, *options, **keywords):
        return self.ttrace("run", *options, "--", "sh", "-c", script, env={"TMPDIR": self.work.folder}, **keywords)

    def test_reports_after_the_programs_output_and_passes_on_its_status(self):
        result = self.run_script(LEAVE_TRACE + "echo hello; exit 7", status=7)
        self.assertRegex(result.stdout, r"(?s)^hello\n.*work +250 ms")
        [kept] = self.work.folder.glob("ttrace-*/trace.json")
        self.assertIn(str(kept.parent), result.stderr)

    def test_a_damaged_trace_hides_neither_the_status_nor_the_folder(self):
        for own, passed_on in ((7, 7), (0, 2)):
            result = self.run_script(f'head -c 99 trace.json >"$TTRACE_OUTPUT/cut.json"; exit {own}', status=passed_on)
            self.assertRegex(result.stderr, r"cut short.*\nttrace: the traces are in .*/ttrace-\w+\n$")

    def test_the_programs_options_are_its_own(self):
        self.assertEqual(self.ttrace("run", "-o", "out", "echo", "-o", "--repeat").stdout, "-o --repeat\n")

    def test_repeat_writes_a_folder_of_folders(self):
        result = self.run_script(LEAVE_TRACE, "--repeat", "3", "-o", "new/runs")
        self.assertRegex(result.stdout, r"(?s)3 runs.*work +750 ms")
        self.assertEqual(self.json("diff", "new/runs", "new/runs")["base_runs"], 3)

    def test_repeat_stops_at_a_failure(self):
        result = self.run_script(LEAVE_TRACE + "mkdir once", "--repeat", "5", "-o", "runs", status=1)
        self.assertIn("after run 2 of 5", result.stderr)

    def test_refuses_a_folder_with_earlier_traces(self):
        self.work.write("notes/README", "no trace")
        self.run_script(LEAVE_TRACE, "-o", "notes")
        self.run_script(LEAVE_TRACE, "-o", "runs", "--repeat", "1")
        for folder in ("notes", "runs"):
            self.assert_refused(["run", "-o", folder, "echo", "ran"], f"{folder} holds earlier traces")

    def test_a_program_that_leaves_no_trace(self):
        self.assertIn("left no trace", self.run_script("exit 3", status=3).stderr)
        self.assertEqual(list(self.work.folder.glob("ttrace-*")), [])

    def test_bad_usage(self):
        self.assert_refused(["run", "-o", "out", "./missing"], "cannot run ./missing")
        self.assert_refused(["run", "-o", "trace.json", "true"], "trace.json")
        self.assert_refused(["run", "--repeat", "0", "true"], "--repeat")

    def test_a_signal_ends_the_program_and_not_the_report(self):
        command = [support.TTRACE, "run", "-o", "out", "sh", "-c", LEAVE_TRACE + "echo ready; exec sleep 300"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.work.folder, text=True, **pipes) as process:
            self.assertEqual(process.stdout.readline(), "ready\n")
            process.terminate()
            self.assertIn("250 ms", process.stdout.read())
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)
