"""`ttrace run --perf` leaves the program as it is, and says why when perf cannot sample."""

import errno
import os
import shutil
import signal
import subprocess
from pathlib import Path

import sampling
import support
from support import TTRACE

# What perf prints where kernel.perf_event_paranoid or a container forbids it.
REFUSING_PERF = """\
    #!/bin/sh
    echo 'Error:' >&2
    echo 'Consider adjusting /proc/sys/kernel/perf_event_paranoid setting' >&2
    exit 255
"""


class WithoutPerf(sampling.TestCase):
    def refused(self, script):
        touch = shutil.which("touch")
        if script:
            self.work.write("bin/perf", script).chmod(0o755)
        result = self.work.run(TTRACE, "run", "--perf", touch, "ran", status=2,
                               env={"PATH": self.work.folder / "bin", "TMPDIR": self.work.folder})
        self.assertEqual([path.name for path in self.work.folder.iterdir()], ["bin"] if script else [])
        return result.stderr

    def test_no_perf(self):
        self.assertIn("linux-perf", self.refused(None))

    def test_no_permission(self):
        level = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
        message = self.refused(REFUSING_PERF)
        self.assertIn(f"kernel.perf_event_paranoid is {level}", message)
        self.assertIn("sysctl kernel.perf_event_paranoid=2" if level > 2 else "--cap-add PERFMON", message)

    def test_any_other_failure_is_quoted(self):
        self.assertIn("perf said: no such \\x1b", self.refused("#!/bin/sh\necho 'no such \x1b' >&2; exit 1\n"))

    def test_bad_usage(self):
        for words, cause in [(["--perf=0"], "from 1 to"), (["--perf=fast"], "not 'fast'"), (["--perf="], "not ''"),
                             (["--perf", "250"], "--perf=250"), (["--perf", "--categories", "absent"], "absent")]:
            self.assertIn(cause, self.work.run(TTRACE, "run", *words, "true", status=2).stderr)


class Running(sampling.TestCase):
    def test_arguments_input_descriptors_and_environment_are_the_programs(self):
        script = 'printf "[%s]" "$@"; cat; ls /proc/$$/fd; ulimit -n; grep "^Sig[BI]" /proc/self/status; env | sort; echo END'
        command = ["sh", "-c", script, "sh", "two words", "", "--perf", "-o", "$HOME;*", "\n"]
        plain = self.work.run(*command, input="typed\n", env={"TTRACE_MODE": "off"}).stdout
        self.assertEqual(self.sample(*command, input="typed\n").result.stdout[: len(plain)], plain)

    def test_the_status_is_passed_on(self):
        self.sample("sh", "-c", "exit 7", status=7)
        run = self.sample("sh", "-c", "kill -KILL $$", status=128 + signal.SIGKILL)
        self.assertIn("ended by signal 9", run.result.stderr)
        self.assertEqual(self.sample("./absent", status=2).notes, ["ttrace: cannot run ./absent: No such file or directory"])

    def test_a_sandbox_that_refuses_perf(self):
        self.need_perf()
        self.work.run(sampling.CC, sampling.PROGRAMS / "sandbox.c", "-o", "sandbox")
        for error, cause in [(errno.EPERM, "--cap-add PERFMON"), (errno.ENOSYS, "has no perf_event_open")]:
            self.assertIn(cause, self.work.run("./sandbox", error, TTRACE, "run", "--perf", "touch", "ran", status=2).stderr)
        self.assertFalse((self.work.folder / "ran").exists())

    def test_samples_that_perf_loses_keep_their_time(self):
        script = 'perf=$(pgrep -x -P $PPID perf); kill -STOP $perf; ./stacks callers; ./stacks callers; kill -CONT $perf; ./stacks callers'
        self.build_stacks("-g")
        run = self.sample("taskset", "-c", min(os.sched_getaffinity(0)), "sh", "-c", script)  # into one buffer
        self.assertRegex(run.result.stderr, r"perf lost \d+ samples")
        self.assert_near(support.report(run.traces)["traced_ns"] / 1e6, 3 * sum(run.clock_ms.values()))

    def start(self, script):
        self.need_perf()
        self.build_stacks("-g")
        process = self.enterContext(subprocess.Popen(
            [TTRACE, "run", "--perf", "-o", "out", "sh", "-c", f"./stacks callers > clock; echo ready; {script}"],
            cwd=self.work.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def test_a_signal_ends_the_program_and_the_report_follows(self):
        process = self.start("exec cat")
        process.terminate()
        process.wait(support.TIMEOUT_S)
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)
        self.assertIn("helper", support.column(support.report(self.work.folder / "out"), "self_ns"))

    def test_the_program_outlives_perf(self):
        process = self.start("cat; ./stacks callers >> clock; exit 3")
        os.kill(int(self.work.run("pgrep", "-x", "-P", process.pid, "perf").stdout), signal.SIGKILL)
        errors = process.communicate("", support.TIMEOUT_S)[1]
        self.assertEqual(process.returncode, 3)
        self.assertIn("perf was ended by signal 9", errors)
        clock_ms = sum(float(line.split()[1]) for line in (self.work.folder / "clock").read_text().splitlines())
        parsed = support.report(self.work.folder / "out")
        self.assert_near(parsed["traced_ns"] / 1e6, clock_ms)
        self.assertGreater(parsed["unsampled_ns"], parsed["traced_ns"] / 3)

    def test_repeated_runs_pass_the_gate(self):
        run = self.sample(self.build_stacks("-g"), "threads", options=["--repeat", "2"])
        self.assertEqual(sorted(path.name for path in run.traces.iterdir()), ["run-1", "run-2"])
        self.work.run(TTRACE, "diff", "--fail-above", "50%", run.traces, run.traces)
