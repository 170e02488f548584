"""At each cap one line says so, the loss is counted, and calls and time still add up."""

import json

import scenarios
import support
from scenarios import STATUS


class Caps(support.TestCase):
    def setUp(self):
        super().setUp()
        self.trace = self.work.folder / "trace.json"

    def run_scenario(self, name, **env):
        return self.work.run(scenarios.program("caps.c"), name, status=STATUS, env={"TTRACE_OUTPUT": self.trace, **env})

    def check(self, name, message, **env):
        result = self.run_scenario(name, **env)
        report = support.report(self.trace)
        self.assertRegex(result.stderr, rf"\Attrace: {message}[^\n]*\n\Z")
        self.assertLessEqual(scenarios.told(result.stdout, 1).items(), support.column(report, "calls").items())
        whole_ns = scenarios.told(result.stdout, 2)["t_whole"]
        self.assertGreater(report["traced_ns"], 0.99 * whole_ns)
        self.assertLessEqual(report["traced_ns"], report["thread_ns"])
        return report

    def test_timeline(self):
        report = self.check("timeline", "the timeline has reached", TTRACE_GRANULARITY=0, TTRACE_BUFFER="64K")
        kept = [event["name"] for event in json.loads(self.trace.read_text())["traceEvents"] if event["name"][:2] == "t_"]
        self.assertIn("t_whole", kept)
        self.assertLess(len(kept), 2100)
        self.assertEqual(len(kept) + report["lost_events"], 100001)

    def test_call_tree(self):
        self.assertGreater(self.check("call_tree", "the call tree is full")["lost_events"], 500000)

    def test_depth(self):
        self.assertEqual(self.check("depth", "scopes nest too deeply")["lost_events"], 300001 - 2**18)

    def test_names(self):
        report = self.check("names", "too many names")
        calls = support.column(report, "calls")
        self.assertEqual((sum(calls.values()), calls["(other names)"]), (70001, 70000 - 2**16))
        self.assertEqual(report["lost_events"], 70000 - 2**16)

    def test_details(self):
        self.assertEqual(self.check("details", "too many different details")["lost_events"], 140000 - 2**17)

    def test_short_threads_stop_taking_room(self):
        result = self.run_scenario("short_threads", THREADS=9000, TTRACE_GRANULARITY="100s")
        halfway, at_the_end = map(int, result.stdout.split())
        self.assertEqual((at_the_end, result.stderr), (halfway, ""))
        self.assertLess(at_the_end, 8 << 20)
        report = support.report(self.trace)
        self.assertEqual((support.column(report, "calls"), report["lost_events"]), ({"t_leaf": 9000}, 0))
