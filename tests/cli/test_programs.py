"""The views on real traced programs. Only counts and names are exact on a busy machine."""

from pathlib import Path

import made_up
import support
from support import column

PROGRAMS = Path(__file__).parent / "programs"


class Programs(made_up.TestCase):
    def build(self, source, filter_text=None):
        return self.work.build(support.COMPILERS[0], "-O2", "-pthread", PROGRAMS / source, filter_text=filter_text)

    def test_a_server_that_mostly_waits(self):
        self.assertIn("idle", self.ttrace("run", "-o", "out", self.build("server.c")).stdout)

        def calls(by, *options):
            return column(self.json("report", "--by", by, *options, "out"), "calls")

        self.assertEqual(calls("function", "--ignore", "idle"), {"handle": 10, "query": 10, "write_log": 13})
        self.assertEqual(calls("function", "--under", "query"), {"query": 10, "write_log": 10})
        self.assertEqual(calls("function", "--since", "warm.json")["handle"], 6)
        self.assertEqual(calls("detail"), {"handle: GET /users": 5, "handle: GET /orders": 5, "(none)": None})
        self.assertEqual(column(self.json("callers", "write_log", "out"), "calls"), {"database": 10, "(none)": 3})

    def test_a_percent_sign_in_the_folder_is_no_placeholder(self):
        self.ttrace("run", "-o", "100%p", self.build("passes.c"), "gvn=0")
        self.assertEqual(column(self.json("report", "100%p"), "calls"), {"gvn": 100})

    def test_passes_with_run_time_names(self):
        program = self.build("passes.c", "include lookup")
        self.ttrace("run", "-o", "base", program, "inline=3", "gvn=1")
        self.ttrace("run", "-o", "new", program, "inline=3", "gvn=4000")
        self.assertEqual(column(self.json("callers", "lookup", "base"), "calls"), {"inline": 3000, "gvn": 1000})
        self.assertEqual(column(self.json("diff", "--by", "function", "base", "new"), "under")["lookup"], "gvn")

    def test_the_advice_on_overhead_works_when_appended(self):
        rules = "include lookup\n"
        self.ttrace("run", "-o", "timed", self.build("passes.c", rules), "gvn=4000")
        rules += "\n".join(self.json("report", "timed")["overhead"]["filter_lines"])
        self.ttrace("run", "-o", "sampled", self.build("passes.c", rules), "gvn=4000")
        answer = self.json("report", "--by", "function", "sampled")
        self.assertNotIn("overhead", answer)
        self.assertEqual(column(answer, "calls"), {"gvn": 100, "lookup": None})
