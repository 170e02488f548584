"""Whatever fails, the program ends as it would have, one line names the cause, and losses count."""

import array
import errno
import os
from concurrent.futures import ThreadPoolExecutor

import scenarios
import support
from scenarios import FAULTY_RUNTIME, STATUS

ROUNDS = 300
CALLS = 3 * ROUNDS
CLONE, WRITE = {"x86_64": (56, 1), "aarch64": (220, 64)}[os.uname().machine]
FIRST_CALLS = 12  # Of each system call; later ones repeat these.


class Faults(support.TestCase):
    def run_busy(self, set_up, *wrapper, then="", **env):
        script = f"{set_up} && {scenarios.busy()} {ROUNDS}; status=$?; {then or ':'}; exit $status"
        result = self.work.run(*wrapper, "sh", "-c", script, status=STATUS, env={"TTRACE_OUTPUT": "out/", **env})
        self.assertEqual(result.stdout, "started\nending\n")
        return result.stderr

    def assert_line(self, errors, cause):
        self.assertRegex(errors, rf"\Attrace: [^\n]*{os.strerror(cause)}[^\n]*\n\Z")

    def assert_losses_count(self, folder):
        report = support.report(self.work.folder / folder)
        self.assertGreater(report["lost_events"], 0)
        self.assertGreaterEqual(support.column(report, "calls").get("t_round", 0) + report["lost_events"], CALLS)

    def on_small_disk(self, set_up):
        (self.work.folder / "out").mkdir()
        mount = "mount -t tmpfs -o size=64k none out"
        probe = self.work.run("unshare", "-Urm", "sh", "-c", mount, status=None)
        if probe.returncode:
            self.skipTest(f"may not mount: {probe.stderr.strip()}")
        return self.run_busy(f"{mount} && {set_up}", "unshare", "-Urm", then="cp -r out kept")

    def test_a_folder_that_cannot_be_written(self):
        without_privileges = ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else []
        self.assert_line(self.run_busy("mkdir -m 555 out", *without_privileges), errno.EACCES)

    def test_a_folder_that_is_missing(self):
        self.assert_line(self.run_busy(":", TTRACE_OUTPUT="missing/trace.json"), errno.ENOENT)

    def test_a_disk_that_is_full_at_the_start(self):
        self.assert_line(self.on_small_disk("fallocate -l 64K out/filler"), errno.ENOSPC)
        self.assertEqual(scenarios.files(self.work.folder / "kept"), ["filler"])

    def test_a_disk_that_fills_midway(self):
        self.assert_line(self.on_small_disk(":"), errno.ENOSPC)
        self.assert_losses_count("kept")

    def test_a_limit_on_file_size(self):
        self.assert_line(self.run_busy("ulimit -f 64"), errno.EFBIG)
        self.assert_losses_count("out")

    def test_a_limit_on_file_size_below_the_header(self):
        self.assert_line(self.run_busy("ulimit -f 1"), errno.EFBIG)

    def test_a_limit_on_address_space(self):
        for scenario, cause in ("timeline", "ulimit -v"), ("details", os.strerror(errno.ENOMEM)):
            script = f"ulimit -v 12000 && exec {scenarios.program('caps.c')} {scenario}"
            env = {"TTRACE_GRANULARITY": 0 if scenario == "timeline" else "100s"}
            result, traces = self.work.trace("sh", "-c", script, status=STATUS, env=env)
            self.assertRegex(result.stderr, rf"\Attrace: .*{cause}.*\n\Z")
            self.assertGreater(support.report(traces)["lost_events"], 0)

    def test_a_generous_limit_on_address_space(self):
        self.assertEqual(self.run_busy("ulimit -v 400000"), "")
        self.assertEqual(support.column(support.report(self.work.folder / "out"), "calls")["t_round"], CALLS)

    def test_no_thread_to_be_had(self):
        env = {"LD_PRELOAD": FAULTY_RUNTIME, "FAIL": f"{CLONE} 0 {errno.EAGAIN}"}
        result, traces = self.work.trace(scenarios.busy(), ROUNDS, status=STATUS, env=env)
        self.assert_line(result.stderr, errno.EAGAIN)
        self.assert_losses_count(traces)

    def test_a_closed_pipe_for_stderr(self):
        reader, writer = os.pipe()
        os.close(reader)
        script = f"exec {scenarios.steps()} work 2>&{writer}"
        self.work.run("bash", "-c", script, env={"TTRACE_MODE": "bad"}, pass_fds=[writer], status=STATUS)
        os.close(writer)


class SystemCalls(support.TestCase):
    ROUNDS = 40

    def run_failing(self, program, work, fault):
        env = {"LD_PRELOAD": FAULTY_RUNTIME, "FAIL": fault, "TTRACE_OUTPUT": "out/"}
        result = work.run(program, self.ROUNDS, env=env, status=STATUS, timeout=60)
        self.assertEqual(result.stdout, "started\nending\n")
        self.assertRegex(result.stderr, r"\A(ttrace: .*\n){0,2}\Z")
        if not list(work.folder.glob("out/*")):
            return self.assertTrue(result.stderr or fault.startswith(f"{WRITE} 0 "))

        report = support.report(work.folder / "out")
        if support.column(report, "calls").get("t_round") != 3 * self.ROUNDS:
            self.assertGreater(report["lost_events"], 0)
        if report["lost_events"] or not report["complete"]:
            self.assertNotEqual(result.stderr, "")

    def test_each_fails_in_turn(self):
        program = scenarios.busy()
        self.run_failing(program, self.work, "-1 0 0")
        table = array.array("q", (self.work.folder / "calls").read_bytes())
        counts = {number: count for number, count in enumerate(table) if count}
        self.assertGreater(len(counts), 20)

        faults = [
            f"{number} {nth} {errno.EIO}"
            for number, count in counts.items()
            for nth in {0, *range(1, min(count, FIRST_CALLS) + 1), count}
        ]
        with ThreadPoolExecutor(2) as pool:
            runs = {fault: pool.submit(self.run_failing, program, self.new_workspace(), fault) for fault in faults}
        for fault, run in runs.items():
            with self.subTest(FAIL=fault):
                run.result()
