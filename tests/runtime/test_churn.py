"""Threads, forks, libraries and allocations come and go while `top` reads, and every count is exact.

CHURN_SECONDS sets how long, for a trial of many minutes.
"""

import os
import subprocess

import scenarios
import support
from scenarios import STATUS

SECONDS = os.getenv("CHURN_SECONDS", "3")
LIBRARY = """
static volatile int sink;
__attribute__((noinline)) void sampled_count(void) { for (int at = 0; at < 10000; at++) sink++; }
void t_loaded(void) { sampled_count(); }
"""


class Churn(support.TestCase):
    def test_counts_stay_exact(self):
        options = {"filter_text": "include t_*\ncategory loaded sampled_*\n", "output": "loaded.so"}
        source = self.work.write("loaded.c", LIBRARY)
        library = self.work.build(scenarios.COMPILER, "-O2", "-shared", "-fPIC", source, **options)
        env = {"TTRACE_OUTPUT": "out/", "TTRACE_GRANULARITY": "100s", "PATH": os.environ["PATH"]}
        with scenarios.start(self.work, scenarios.program("churn.c", mode="both"), SECONDS, library, env=env) as churn:
            top = subprocess.Popen([support.TTRACE, "top", str(churn.pid)], stdout=subprocess.PIPE, text=True)
            screens = top.communicate()[0]
            output, errors = churn.communicate()
        self.assertEqual((churn.returncode, errors, top.returncode), (STATUS, "", 0))
        self.assertIn("loaded", screens)

        report = support.report(self.work.folder / "out")
        calls = {name: count for name, count in support.column(report, "calls").items() if name.startswith("t_")}
        self.assertEqual((calls, report["lost_events"]), (scenarios.told(output, 1), 0))
