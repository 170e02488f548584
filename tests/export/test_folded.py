"""Folded stacks, read by hand and by flamegraph.pl."""

import re
from xml.etree import ElementTree

import support
import traces
from cli.made_up import MS, detail, timed

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"  # of libdevel-nytprof-perl


class Folded(traces.TestCase):
    def stacks(self, *arguments):
        """Milliseconds by stack. The weights are checked against the report."""
        lines = [line.rsplit(" ", 1) for line in self.export("folded", *arguments).read_text().splitlines()]
        weights = {stack: int(weight) for stack, weight in lines}
        self.assertEqual(sum(weights.values()), self.json("report", *arguments)["traced_ns"])
        return {stack: weight / MS for stack, weight in weights.items()}

    def drawn(self, trace):
        """The frames of flamegraph.pl's picture, each as its name and milliseconds."""
        result = support.run("perl", FLAMEGRAPH, self.export("folded", trace))
        self.assertEqual(result.stderr, "")
        titles = ElementTree.fromstring(result.stdout).iterfind(".//{*}g/{*}title")
        frames = [re.match(r"(.*) \(([\d,]+) samples", title.text).groups() for title in titles]
        return sorted((name, int(weight.replace(",", "")) / MS) for name, weight in frames)

    def test_cpu_time_and_waiting(self):
        path, poll = self.trace(traces.WAITER), "main;[loop];poll"
        self.assertEqual(self.stacks(path), {"main": 20, poll: 80})
        self.assertEqual(self.stacks("--time", "cpu", path), {"main": 20, poll: 10})
        self.assertEqual(self.stacks("--time", "wait", path), {poll: 70})
        self.assertEqual(self.stacks("--by", "wait", path), {f"{poll};[epoll_wait]": 65, f"{poll};[(other)]": 5})

    def test_each_stack_has_its_self_time(self):
        expected = {
            "main": 50,
            "main;parse": 250,
            "main;parse;lex": 200,
            "main;parse;[memory];arena_get": 200,
            "main;emit": 80,
            "main;emit;[memory];arena_get": 100,
            "emit": 120,
        }
        self.assertEqual(self.stacks(self.trace(*traces.COMPILER)), expected)

    def test_the_openmp_library_has_a_frame(self):
        self.assertEqual(self.stacks(self.trace(traces.OPENMP)), {"relax": 10, "relax;[(openmp)]": 30, "relax;row": 60})

    def test_equal_stacks_make_one_line(self):
        first = self.trace(timed("main", 0, timed("read", 1, detail("a.txt", 2)), timed("read", 4, file="b.c")))
        second = self.trace(timed("main", 0, timed("read", 8, category="io")), path="second.json")
        self.assertEqual(self.stacks(first, second), {"main;read": 15})

    def test_narrowing(self):
        trace = self.trace(*traces.COMPILER)
        self.assertEqual(self.stacks("--under", "parse", "--ignore", "memory", trace), {"parse": 250, "parse;lex": 200})
        self.assertEqual(self.stacks("--under", "emit", "--ignore", "emit", trace), {"emit;[memory];arena_get": 100})
        regrouping = self.work.write("heap.filter", "category heap arena_*\n")
        self.assertEqual(self.stacks("--categories", regrouping, trace)["main;emit;[heap];arena_get"], 100)

    def test_no_traced_time_gives_no_lines(self):
        self.assertEqual(self.stacks(self.trace()), {})

    def test_a_very_deep_stack_keeps_its_outermost_callers_and_its_function(self):
        stacks = self.stacks(self.trace(*traces.deep(3045)))
        kept = "even;odd;" * 1022 + "even;[deeper calls];"
        self.assertEqual((stacks[kept + "even"], stacks[kept + "odd"]), (500, 499))
        self.assertIn("2045 callers", self.result.stderr)

    def test_flamegraph_draws_the_totals(self):
        frames = self.drawn(self.trace(*traces.COMPILER))
        for frame in [("all", 1000), ("main", 880), ("parse", 650), ("arena_get", 200), ("emit", 120)]:
            self.assertIn(frame, frames)

    def test_no_name_is_taken_for_syntax(self):
        trace = self.trace(*traces.AWKWARD)
        stacks = self.stacks(trace)
        self.assertLessEqual({"a:b", "two\\nlines", "pass_2", "größe\\x1b[2J", "<!--<script>"}, set(stacks))
        count = len(traces.AWKWARD_NAMES)
        self.assertEqual(sorted(ms for _, ms in self.drawn(trace)), [1] * count + [count])
