"""The HTML report of real programs, against their own clocks."""

import re
import sys

import page
import support
from page import each, find, labelled, lines, texts

sys.path.append(str(support.SOURCE / "tests/perf"))
import sampling

SERVER = """
    #include "burn.h"
    #include <poll.h>
    #include <ttrace.h>

    APART void sort_keys(void) { BURN("sort_keys", 200); }
    APART void await_client(void) { poll(NULL, 0, 10); }

    static void serve(int number)
    {
        TTRACE_SCOPE("request");
        TTRACE_DETAIL("%s", number == 20 ? "SORT" : "GET");
        if (number == 20)
            sort_keys();
    }

    int main(void)
    {
        for (int number = 0; number < 40; number++) {
            await_client();
            serve(number);
        }
    }
"""


def ms_of(text):
    number, unit = re.fullmatch(r"~?([\d.]+) (\S+)", text).groups()
    return float(number) * {"ns": 1e-6, "µs": 1e-3, "ms": 1, "s": 1e3}[unit]


def ms_by_name(list_id):
    return {name: ms_of(time) for name, time, _ in lines(f"#{list_id} .entry")}


class Programs(page.TestCase, sampling.TestCase):
    def test_a_server_that_mostly_waits_shows_its_work_and_its_slow_request(self):
        source, rules = self.work.write("server.c", SERVER), "category commands sort_keys\ncategory events await_client\n"
        program = self.work.build(support.COMPILERS[0], "-O2", f"-I{sampling.PROGRAMS}", source, filter_text=rules)
        run = sampling.Sampled(*self.work.trace(program))
        self.open(run.traces)
        self.assertEqual(texts("#times [aria-pressed=true]"), ["CPU time"])
        self.assert_near(ms_by_name("parts")["commands"], run.clock_ms["sort_keys"])
        self.assertGreater(sum(ms for wait, ms in ms_by_name("wait-kinds").items() if wait in ("poll", "ppoll")), 200)

        self.assertEqual(lines("#latency-body tr")[0][:2], ["request", "40"])
        self.assertRegex(texts(".slow-call p")[0], "SORTcommands")
        find(".slow-call .link").click()
        self.assertEqual(texts("#parts .name")[0], "commands")

    def test_a_trace_from_perf_has_real_callers(self):
        run = self.sample(self.build_stacks("-g"), "callers")
        self.open(run.traces)
        self.assertEqual(texts("#totals dt"), ["CPU time"])
        self.assertEqual(each("#over-time, #waits, #latency", "e.hidden"), [False, True, True])
        self.assertLessEqual({"main", "callers", "parse", "emit", "helper", "inlined"}, set(texts(".frame")))
        labelled("#functions-body button", "helper").click()
        for caller in ("parse", "emit"):
            self.assert_near(ms_by_name("paying-functions")[caller], run.clock_ms[caller])
