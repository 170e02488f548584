"""The variables, and the names of the files: no process takes another's, or writes through a link."""

import json
import os
import re
import socket

import scenarios
import support
from scenarios import STATUS


class OutputTest(support.TestCase):
    def run_steps(self, *steps, output="trace.json", status=STATUS, env=None):
        return self.work.run(scenarios.steps(), *steps, status=status, env={"TTRACE_OUTPUT": output, **(env or {})})

    def assert_files(self, *patterns):
        """PID stands for any."""
        found = [str(path.relative_to(self.work.folder)) for path in self.work.folder.rglob("*") if not path.is_dir()]
        self.assertCountEqual([re.sub(r"(?<=-)\d{2,}", "PID", name) for name in found], patterns)

    def calls(self, name="."):
        return support.column(support.report(self.work.folder / name), "calls").get("t_work", 0)


class Variables(OutputTest):
    def events(self, **env):
        """How many of the 20 ms scopes are on the timeline, and what went to stderr."""
        errors = self.run_steps("work", env=env).stderr
        events = json.loads((self.work.folder / "trace.json").read_text())["traceEvents"]
        return sum(event["name"] == "t_work" for event in events), errors

    def test_granularity(self):
        for value in ("0", "19000", "19000us", "19 MS", "0.019s", "19000000ns", "19000µs", " 1ms\r", ""):
            self.assertEqual(self.events(TTRACE_GRANULARITY=value), (1, ""), value)
        for value in ("60000000", "60s", "60000ms"):
            self.assertEqual(self.events(TTRACE_GRANULARITY=value), (0, ""), value)
            self.assertEqual(self.calls(), 1)

    def test_buffer(self):
        for value in ("4096", "64K", "1m", "1.5 GiB", "1000000G"):
            self.assertEqual(self.events(TTRACE_BUFFER=value), (1, ""), value)
        self.assertEqual(self.events(TTRACE_BUFFER="0")[0], 0)
        self.assertEqual(self.calls(), 1)

    def test_bad_values_get_a_line_and_the_default(self):
        for name, default, values in (
            ("TTRACE_MODE", "on", ["0", "of"]),
            ("TTRACE_GRANULARITY", "500us", ["-1", "1h", "ms", "1,5ms", "9" * 20]),
            ("TTRACE_BUFFER", "256M", ["lots", "1X", "99999999999G"]),
        ):
            for value in values:
                count, errors = self.events(**{name: value})
                self.assertEqual(count, 1)
                self.assertRegex(errors, rf"\Attrace: {name}: '{value}' is not [^\n]*; using {default}\n\Z")

    def test_a_bad_output_gets_a_line_and_the_default(self):
        errors = self.run_steps("work", output="a%z\n\x1b").stderr
        self.assertRegex(errors, r"\Attrace: TTRACE_OUTPUT: 'a%z\?\?' is not [^\n]*\n\Z")
        self.assert_files("ttrace-program-PID.json")

    def test_paused_until_resumed(self):
        self.run_steps("work", "work", "resume", "work", env={"TTRACE_MODE": "Paused"})
        self.assertEqual(self.calls(), 1)

    def test_only_sampled_code_gets_a_thread(self):
        for mode, setting, threads in ("sampled", "on", 2), ("sampled", "off", 1), ("timed", "on", 1):
            with scenarios.start(self.work, scenarios.steps(mode), "wait", env={"TTRACE_MODE": setting}) as process:
                self.assertEqual(len(os.listdir(f"/proc/{process.pid}/task")), threads)
                self.assertEqual(sorted(os.listdir(f"/proc/{process.pid}/fd")), ["0", "1", "2"])


class Names(OutputTest):
    def test_default(self):
        self.work.run(scenarios.steps(), "chdir", "work", status=STATUS)
        self.assert_files("ttrace-program-PID.json")

    def test_placeholders(self):
        self.run_steps("work", output="%h/%n.%r.100%%-%p.json", env={"PMI_RANK": 3})
        self.assert_files(re.sub(r"(?<=-)\d{2,}", "PID", socket.gethostname()) + "/program.3.100%-PID.json")

    def test_folders(self):
        self.run_steps("work", output="new/deep/")
        self.run_steps("work", output="new")
        self.assert_files("new/deep/ttrace-program-PID.json", "new/ttrace-program-PID.json")

    def test_a_new_run_replaces_a_fixed_name(self):
        self.run_steps("work", "work")
        self.run_steps("work")
        self.assert_files("trace.json")
        self.assertEqual(self.calls(), 1)

    def test_an_earlier_trace_does_not_pass_for_a_crashed_run(self):
        self.run_steps("work", "work")
        self.run_steps("work", "kill", status=-9)
        self.assertEqual(self.calls("trace.json"), 1)
        self.run_steps("work", "work", "work")
        self.assert_files("trace.json")

    def test_fork(self):
        self.run_steps("work", "fork", "work")
        self.assert_files("trace.json", "trace-PID.json")
        self.assertEqual((self.calls("trace.json"), self.calls()), (2, 3))

    def test_exec(self):
        self.run_steps("work", "exec", "work", "exec", "work")
        self.assert_files("trace.json.recording", "trace-PID.json.recording", "trace-PID-2.json")
        self.assertEqual(self.calls(), 3)

    def test_exec_into_a_folder(self):
        self.run_steps("work", "exec", "work", output=".")
        self.assert_files("ttrace-program-PID.json.recording", "ttrace-program-PID-2.json")

    def test_processes_side_by_side(self):
        env = {"TTRACE_OUTPUT": "trace.json"}
        for process in [scenarios.start(self.work, scenarios.steps(), "wait", "work", env=env) for _ in range(3)]:
            process.communicate()
        self.assert_files("trace.json", "trace-PID.json", "trace-PID.json")
        self.assertEqual(self.calls(), 3)


class Links(OutputTest):
    def setUp(self):
        super().setUp()
        self.elsewhere = self.new_workspace()
        self.victim = self.elsewhere.write("victim", "precious")

    def tearDown(self):
        self.assertEqual(scenarios.files(self.elsewhere.folder), ["victim"])
        self.assertEqual(self.victim.read_text(), "precious")

    def test_planted_before_the_run(self):
        for name in ("trace.json", "trace.json.recording"):
            for plant, target in (os.symlink, self.victim), (os.symlink, f"{self.victim}.new"), (os.link, self.victim):
                self.work = self.new_workspace()
                plant(target, self.work.folder / name)
                self.assertEqual(self.run_steps("work").stderr, "")
                (trace,) = (path for path in self.work.folder.glob("*.json") if path.lstat().st_size > 200)
                self.assertEqual(self.calls(trace), 1)

    def test_planted_during_the_run(self):
        env = {"TTRACE_OUTPUT": "trace.json"}
        with scenarios.start(self.work, scenarios.steps(), "wait", *["rename"] * 60, env=env) as process:
            for name in ("trace.json", "trace.json.recording"):
                (self.work.folder / name).unlink(missing_ok=True)
                (self.work.folder / name).symlink_to(self.victim)
            self.assertRegex(process.communicate()[1], r"\Attrace: cannot extend .*\n\Z")
        self.assertEqual(process.returncode, STATUS)
        self.assertGreater(self.calls("trace.json"), 0)

    def test_a_link_to_a_descriptor_is_left_alone(self):
        link = self.work.folder / "stdout"
        link.symlink_to("/proc/self/fd/1")
        for step, status in ("work", STATUS), ("write stdout", 1):
            script = f"exec {scenarios.steps()} {step} >output"
            result = self.work.run("sh", "-c", script, env={"TTRACE_OUTPUT": link}, status=status)
            self.assertRegex(result.stderr, "not a regular file")
            self.assertTrue(link.is_symlink())
