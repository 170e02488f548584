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
        events = json.loads(self.trace.read_text())["traceEvents"]
        kept = [event["name"] for event in events if event["name"].startswith("t_")]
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

    def test_categories(self):
        self.assertEqual(self.check("categories", "too many names")["lost_events"], 100)

    def test_stacks_at_a_switch(self):
        result, report = self.run_scenario("stacks"), support.report(self.trace)
        self.assertRegex(result.stderr, r"\Attrace: too many different stacks.*\n\Z")
        self.assertEqual(support.column(report, "calls")["t_switch_at"], 270000)
        self.assertGreater(report["lost_events"], 0)

    def test_short_threads_stop_taking_room(self):
        result = self.run_scenario("short_threads", THREADS=7000, TTRACE_GRANULARITY="100s")
        self.assertEqual(result.stderr, "")
        self.assertLess(int(result.stdout), 5 << 20)
        report = support.report(self.trace, by="thread")
        self.assertLess(len(report["rows"]), 4096 + 100)
        self.assertEqual((sum(support.column(report, "calls").values()), report["lost_events"]), (7000, 0))
