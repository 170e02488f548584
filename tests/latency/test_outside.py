"""save, pause and resume, on a server that does only what it is told."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import support
from support.kept_builds import kept_build

SOURCE = Path(__file__).with_name("server.c")
FILTERS = {"timed": "include serve\n", "sampled": "category serving serve\n", "both": "category all main serve\ninclude serve\n"}
MS = 1_000_000


class Outside(support.TestCase):
    def start(self, mode="timed", prefix=(), **settings):
        program = kept_build(f"outside_{mode}", support.COMPILERS[0], {"server": ["-O2", SOURCE]}, FILTERS[mode], [SOURCE]).folder / "server"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.server = self.enterContext(subprocess.Popen([*prefix, program], cwd=self.work.folder, env={"TTRACE_OUTPUT": "out/", **settings}, **pipes))
        self.pid = int(self.server.stdout.readline())

    def serve(self, line):
        print(line, file=self.server.stdin, flush=True)
        self.pid = int(self.server.stdout.readline())

    def finish(self):
        self.server.stdin.close()
        self.assertEqual(self.server.wait(), 0)

    def ttrace(self, *arguments, **options):
        return self.work.run(support.TTRACE, *arguments, **options)

    def save(self, name="saved.json"):
        self.assertEqual(self.ttrace("save", "-o", name, self.pid).stderr, "")
        return support.report(self.work.folder / name)

    def start_saving(self, length):
        """Returns once the command has its first reading, and waits with SIGINT."""
        command = [support.TTRACE, "save", "--for", length, "-o", "window.json", str(self.pid)]
        saver = self.enterContext(subprocess.Popen(command, cwd=self.work.folder, stderr=subprocess.PIPE, text=True))
        while saver.poll() is None and "sigtimedwait" not in Path(f"/proc/{saver.pid}/wchan").read_text():
            time.sleep(0.01)
        return saver

    def calls(self, *arguments):
        return support.column(json.loads(self.ttrace("latency", "--format", "json", *arguments).stdout), "calls")

    def test_a_saved_trace_is_whole_and_can_be_subtracted(self):
        self.start()
        self.serve("1000 0")
        report = self.save("first.json")
        self.assertEqual((report["complete"], report["running"], support.column(report, "calls")), (True, False, {"serve": 1000}))
        self.serve("30 0")
        self.save()
        self.assertEqual(support.column(self.save(), "calls"), {"serve": 1030})
        self.assertEqual(self.calls("--since", "first.json", "saved.json"), {"serve": 30})
        self.finish()

    def test_a_window_has_its_own_slowest_calls(self):
        self.start()
        self.serve("10 40")
        saver = self.start_saving("100s")
        self.serve("1 5")
        self.serve("100 0")
        saver.send_signal(signal.SIGINT)
        self.assertEqual((saver.wait(), saver.stderr.read()), (0, ""))

        answer = json.loads(self.ttrace("latency", "--name", "serve", "--format", "json", "window.json").stdout)
        self.assertEqual((answer["complete"], answer["rows"][0]["calls"]), (True, 101))
        self.assertGreaterEqual(answer["slowest"][0]["duration_ns"], 5 * MS)
        self.assertAlmostEqual(answer["rows"][0]["max_ns"], answer["slowest"][0]["duration_ns"], delta=answer["rows"][0]["max_ns"] / 8)
        self.finish()

    def test_a_window_lasts_as_long_as_was_asked(self):
        self.start()
        began = time.monotonic_ns()
        self.ttrace("save", "--for", "300ms", "-o", "window.json", self.pid)
        took = time.monotonic_ns() - began
        self.assertTrue(250 * MS <= support.report(self.work.folder / "window.json")["thread_ns"] <= 1.01 * took)
        self.finish()

    def test_a_window_ends_with_its_process(self):
        self.start()
        saver = self.start_saving("100s")
        self.serve("7 0")
        self.finish()
        self.assertEqual(saver.wait(), 0)
        self.assertIn("has ended", saver.stderr.read())
        self.assertEqual(self.calls("window.json"), {"serve": 7})

    def test_a_server_that_starts_paused(self):
        self.start(TTRACE_MODE="paused")
        self.serve("5 0")
        self.assertIn("paused already", self.ttrace("pause", self.pid).stderr)
        self.assertIn("ttrace resume", self.ttrace("save", "--for", "1ms", "-o", "none.json", self.pid).stderr)
        for _ in range(2):
            self.assertEqual(self.ttrace("resume", self.pid).stderr, "")
            self.serve("100 0")
            self.assertEqual(self.ttrace("pause", self.pid).stderr, "")
            self.serve("3 1")
        self.assertEqual(support.column(self.save(), "calls"), {"serve": 200})
        self.finish()
        self.assertEqual(self.calls("out"), {"serve": 200})

    def test_a_sampled_server(self):
        self.start("sampled", TTRACE_MODE="paused")
        self.serve("1 300")
        began = time.monotonic_ns()
        self.ttrace("resume", self.pid)
        self.serve("1 600")
        self.ttrace("pause", self.pid)
        took = time.monotonic_ns() - began
        self.serve("1 300")
        self.assertTrue(400 * MS <= support.column(self.save(), "self_ns")["serve"] <= took)
        self.finish()

    def test_a_daemon_that_starts_paused(self):
        for mode in ("timed", "sampled"):
            with self.subTest(mode):
                self.start(mode, TTRACE_MODE="paused")
                self.serve("fork")
                if mode == "timed":
                    self.assertIn("has run no traced code yet", self.ttrace("resume", self.pid, status=2).stderr)
                    self.serve("1 0")
                self.ttrace("resume", self.pid)
                self.serve("1 300")
                self.assertGreater(support.column(self.save(), "self_ns")["serve"], 150 * MS)
                self.assertIn("paused already", self.ttrace("pause", self.server.pid).stderr)
                self.finish()

    def test_a_server_in_a_container(self):
        """It has PID 1 there, and its recording is on a file system that we do not have."""
        (self.work.folder / "out").mkdir()
        container = ["unshare", "-Urpfm", "--mount-proc", "sh", "-c", 'mount -t tmpfs none out && exec "$@"', "sh"]
        if refusal := self.work.run(*container, "true", status=None).stderr:
            self.skipTest(refusal.strip())
        self.start("both", container, TTRACE_MODE="paused", PATH=os.environ["PATH"])
        self.assertEqual(self.pid, 1)
        pid = Path(f"/proc/{self.server.pid}/task/{self.server.pid}/children").read_text().strip()
        for command, requests in (("resume", "40 1"), ("pause", "3 0")):
            self.assertEqual(self.ttrace(command, pid).stderr, "")
            self.serve(requests)
        self.assertEqual(self.ttrace("save", "-o", "saved.json", pid).stderr, "")
        self.assertEqual(self.calls("saved.json"), {"serve": 40})
        self.assertEqual(list((self.work.folder / "out").iterdir()), [])
        self.finish()

    def test_no_value_in_what_the_commands_write_does_harm(self):
        self.work.run("cc", f"-I{support.SOURCE}", SOURCE.with_name("scribble.c"), "-o", "scribble")
        self.start("both", TTRACE_BUFFER="1M")
        (recording,) = (self.work.folder / "out").iterdir()
        for seed in range(40):
            self.work.run("./scribble", recording, seed)
            self.serve("2000 0")
            self.serve("2 5")
        self.assertLess(recording.stat().st_size, 8 << 20)
        self.finish()

    def test_refusals(self):
        self.start()
        gone = subprocess.Popen(["true"])
        gone.wait()
        for command in (["pause"], ["resume"], ["save", "-o", "x.json"]):
            for pid, phrase in (("server", "'server' is no PID"), ("0", "is no PID"), (gone.pid, "there is no process")):
                self.assertIn(phrase, self.ttrace(*command, pid, status=2).stderr)
        self.assertIn("has no recording", self.ttrace("pause", os.getpid(), status=2).stderr)
        self.assertIn("-o FILE is missing", self.ttrace("save", self.pid, status=2).stderr)
        self.assertIn("above 0", self.ttrace("save", "--for", "0s", "-o", "x.json", self.pid, status=2).stderr)

        (recording,) = (self.work.folder / "out").iterdir()
        self.assertIn("a recording's name", self.ttrace("save", "-o", recording, self.pid, status=2).stderr)
        recording.unlink()
        self.assertIn("has been removed", self.ttrace("resume", self.pid, status=2).stderr)
        self.assertFalse((self.work.folder / "x.json").exists())
        self.finish()

    def test_another_users_process(self):
        if os.getuid() == 0:
            self.start()
            pid, runner = self.pid, {"user": 65534, "cwd": "/"}
            self.work.folder.chmod(0o755)
        else:
            pid, runner = 1, {}
        command = self.work.write("ttrace", support.TTRACE.read_bytes())
        command.chmod(0o755)
        self.assertIn("another user's", self.work.run(command, "pause", pid, status=2, **runner).stderr)
