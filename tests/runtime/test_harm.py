"""Ended threads cost nothing, the program's limits stay its own, and no thread of it waits for long."""

import errno
import os

import scenarios
import support
from scenarios import STATUS, needs_real_time


class Harm(support.TestCase):
    def run_scenario(self, name, *wrapper, **env):
        """Returns the figures that it printed, and its traces."""
        program = scenarios.program("lives.c", mode="both")
        result, traces = self.work.trace(*wrapper, program, name, status=STATUS, env=env, timeout=120)
        self.errors = result.stderr
        return [int(word) for word in result.stdout.split()], traces

    def calls(self, traces):
        return support.column(support.report(traces), "calls")

    def test_deep_threads_leave_no_frames(self):
        env = {"THREADS": 1000, "DEPTH": 3500, "DETAILS": 1, "TTRACE_GRANULARITY": "100s"}
        (_, peak_kb), traces = self.run_scenario("one_thread_after_another", **env)
        self.assertLess(peak_kb, 60_000)  # Their frames would take four times that.
        self.assertEqual((self.calls(traces)["t_descend"], self.errors), (3_500_000, ""))

    def test_threads_with_a_detail_each_run_in_flat_memory(self):
        env = {"THREADS": 24_000, "DEPTH": 1, "DETAILS": 1000, "TTRACE_GRANULARITY": "100s"}
        (halfway_kb, peak_kb), traces = self.run_scenario("one_thread_after_another", **env)
        self.assertLess(peak_kb - halfway_kb, 1200)  # 100 bytes a thread
        self.assertEqual(self.calls(traces)["t_job"], 24_000)

    def test_a_stack_that_is_used_again_is_left_alone(self):
        _, traces = self.run_scenario("reusing_the_stack_of_an_ended_thread")
        rows = support.column(support.report(traces), "self_ns")
        self.assertEqual((rows.keys() - {"(unsampled)"}, self.errors), ({"sampled_nap"}, ""))

    def test_mlockall_under_the_usual_limit(self):
        without_the_right = ["setpriv", "--bounding-set=-ipc_lock", "--inh-caps=-ipc_lock"] if os.geteuid() == 0 else []
        _, traces = self.run_scenario("locking_all_memory", "prlimit", f"--memlock={8 << 20}", *without_the_right)
        self.assertEqual((self.calls(traces)["t_descend"], self.errors), (1001, ""))

    def test_a_child_keeps_its_room_for_data(self):
        _, traces = self.run_scenario("child_with_a_limit_on_data")
        self.assertEqual((self.calls(traces)["t_descend"], self.errors), (1001, ""))

    def test_no_address_space_is_reserved(self):
        (traced,), _ = self.run_scenario("address_space")
        (off,), _ = self.run_scenario("address_space", TTRACE_MODE="off")
        self.assertLess(traced - off, 4 << 20)

    def test_writing_a_trace_holds_up_no_other_thread(self):
        (longest_request_ns, writing_ns), _ = self.run_scenario("writing_beside_requests", TTRACE_GRANULARITY=0)
        self.assertLess(longest_request_ns, writing_ns / 2)

    @needs_real_time
    def test_the_lock_passes_on_priority(self):
        (late,), _ = self.run_scenario("three_priorities", *scenarios.ON_ONE_CORE)
        self.assertEqual(late, 0)

    def test_a_signal_to_every_task_is_answered_and_sampling_goes_on(self):
        _, traces = self.run_scenario("signalling_every_task")
        self.assertGreater(support.column(support.report(traces), "self_ns")["sampled_spin"], 60e6)
        self.assertEqual(self.errors, "")


class FileSystems(support.TestCase):
    FLOCK, MMAP = {"x86_64": (73, 9), "aarch64": (32, 222)}[os.uname().machine]

    def faulty(self, call, error, **env):
        return {"LD_PRELOAD": scenarios.FAULTY_RUNTIME, "FAIL": f"{call} 0 {error}", "TTRACE_OUTPUT": "app.json", **env}

    def check_two_at_once(self, env):
        """The first is seen to live, and the second leaves its recording alone."""
        with scenarios.start(self.work, scenarios.steps(), "work", "wait", env=env) as first:
            self.assertTrue(support.report(self.work.folder / "app.json")["running"])
            self.work.run(scenarios.steps(), "work", env=env, status=STATUS)
            self.assertEqual(first.communicate()[1], "")
        report = support.report(*self.work.folder.glob("app*.json"))
        self.assertEqual((support.column(report, "calls"), report["complete"]), ({"t_work": 2}, True))

    def test_a_live_process_without_a_lock(self):
        """As on overlayfs, where a mapping does not keep one."""
        self.check_two_at_once(self.faulty(self.FLOCK, errno.ENOLCK))

    def test_a_crashed_run_is_replaced_where_locks_fail(self):
        env = self.faulty(self.FLOCK, errno.EBADF)
        self.work.run(scenarios.steps(), "work", "work", "kill", env=env, status=-9)
        os.utime(self.work.folder / "app.json.recording", (1, 1))
        self.work.run(scenarios.steps(), "work", env=env, status=STATUS)
        self.assertEqual([path.name for path in self.work.folder.glob("app*")], ["app.json"])
        self.assertEqual(support.column(support.report(self.work.folder / "app.json"), "calls"), {"t_work": 1})

    def test_no_shared_mappings(self):
        result = self.work.run(scenarios.steps(), "work", env=self.faulty(self.MMAP, errno.ENODEV, FAIL_SHARED=1), status=STATUS)
        self.assertRegex(result.stderr, r"\Attrace: .*no shared mappings.*Set TTRACE_OUTPUT to a folder on a local one.*\n\Z")
        self.assertEqual(list(self.work.folder.glob("app*")), [])
