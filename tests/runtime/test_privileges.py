"""A traced program gains no privilege from ttrace, and can give up its own."""

import os
import re
import shutil
import time
from pathlib import Path

import scenarios
import support
from scenarios import ARCHIVE, STATUS, needs_root

NOBODY = 65534


def users_of_threads(pid):
    statuses = (path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/status"))
    return [int(re.search(r"^Uid:\t\d+\t(\d+)", status, re.MULTILINE)[1]) for status in statuses]


class Privileges(support.TestCase):
    def setUp(self):
        super().setUp()
        self.work.folder.chmod(0o777)

    @needs_root
    def test_a_setuid_program_records_nothing_and_loads_nothing(self):
        if os.statvfs(self.work.folder).f_flag & os.ST_NOSUID:
            self.skipTest("the folder is mounted nosuid")
        for flags in ([], [ARCHIVE]):
            program = shutil.copy(scenarios.steps("sampled", flags), self.work.folder)
            os.chown(program, NOBODY, NOBODY)
            os.chmod(program, 0o4755)
            env = {"TTRACE_OUTPUT": "trace.json", "TTRACE_BUFFER": "bad", "LD_LIBRARY_PATH": support.PREFIX / "lib"}
            with scenarios.start(self.work, program, "wait", "write", "asked.json", env=env) as process:
                if users_of_threads(process.pid)[0] != NOBODY:
                    self.skipTest("this process may not gain privileges")
                self.assertEqual(users_of_threads(process.pid), [NOBODY])
                self.assertEqual(process.communicate(), ("", ""))
            self.assertEqual((process.returncode, scenarios.files(self.work.folder)), (STATUS, ["program"]))

    @needs_root
    def test_the_sampler_gives_up_root_with_the_program(self):
        for step in ("setuid", "foreign-setuid"):
            env = {"TTRACE_OUTPUT": f"{step}.json"}
            with scenarios.start(self.work, scenarios.steps("sampled"), step, "wait", "work", "work", env=env) as process:
                # A call that the plugin has not seen is only noticed afterwards.
                deadline = time.monotonic() + (30 if step == "foreign-setuid" else 0)
                while users_of_threads(process.pid) != [NOBODY] * 2 and time.monotonic() < deadline:
                    time.sleep(0.005)
                self.assertEqual(users_of_threads(process.pid), [NOBODY] * 2)
                self.assertEqual(process.communicate()[1], "")
            report = support.report(self.work.folder / f"{step}.json")
            self.assertTrue(report["complete"])
            self.assertGreater(support.column(report, "self_ns")["t_work"], scenarios.WORK_NS)

    @scenarios.needs_namespace("--user")
    def test_unshare_works_in_a_sampled_program(self):
        scenarios.check(self, self.work, [scenarios.steps("sampled"), "work", "unshare", "work"], "sampled")
