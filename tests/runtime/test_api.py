"""ttrace.h as users compile it: with the plugin, without, and linked by hand."""

import json
import os

import scenarios
import support
from scenarios import ARCHIVE, PROGRAMS

LANGUAGES = {
    "c": ["-xc", "-std=c99", "-D_POSIX_C_SOURCE=200809L", "-Wstrict-prototypes", "-Wmissing-prototypes"],
    "cxx": ["-xc++", "-std=c++11", "-Wold-style-cast", "-Wzero-as-null-pointer-constant", "-Wextra-semi"],
}
WARNINGS = ["-pedantic", "-Wall", "-Wextra", "-Werror", "-Wshadow", "-Wconversion", "-Wformat=2", "-Wundef"]
OWN_WARNINGS = {
    ("gcc", "c"): ["-Wduplicated-branches", "-Wnull-dereference", "-Wc++-compat"],
    ("gcc", "cxx"): ["-Wduplicated-branches", "-Wnull-dereference", "-Wuseless-cast", "-Weffc++"],
    ("clang", "c"): ["-Weverything", "-Wno-unsafe-buffer-usage", "-Wno-unknown-warning-option"],
    ("clang", "cxx"): ["-Weverything", "-Wno-unsafe-buffer-usage", "-Wno-unknown-warning-option"]
    + ["-Wno-c++98-compat-pedantic"],
}
BLOCKS = {"resolve imports": 1, "read file": 1, "pass 1": 2, "pass 2": 1, "serve": 1}
SHARED = [f"-L{support.PREFIX}/lib", f"-Wl,-rpath,{support.PREFIX}/lib", "-lttrace"]


def output(refused, evaluations):
    return f"errno kept\nwritten 0\nrefused {refused}\nevaluations {evaluations}\n"


def scopes_among(events):
    return [event for event in events if "self_us" in event.get("args", {})]


class Header(support.TestCase):
    def build(self, compiler, language, *flags):
        strict = [*LANGUAGES[language], *WARNINGS, *OWN_WARNINGS[compiler.family, language]]
        command = [getattr(compiler, language), "-O2", f"-I{support.PREFIX}/include", *strict, PROGRAMS / "api.c"]
        self.work.run(*command, *flags, "-o", "program")

    def each_build(self, *flags):
        for compiler in support.representatives():
            for language in LANGUAGES:
                self.work = self.new_workspace()
                self.build(compiler, language, *flags)
                yield

    def check_blocks(self, functions):
        result = self.work.run("./program", env={"TTRACE_OUTPUT": "trace.json"})
        self.assertEqual((result.stdout, result.stderr), (output(1, 5), ""))
        for trace in ("so-far.json", "trace.json"):
            report = support.report(self.work.folder / trace)
            self.assertEqual(support.column(report, "calls"), BLOCKS | functions)
            self.assertTrue(report["complete"])

    def test_without_the_plugin_it_is_nothing(self):
        for _ in self.each_build():
            self.assertEqual(self.work.run("./program").stdout, output(0, 0))
            self.assertEqual(scenarios.files(self.work.folder), ["program"])
            self.assertNotIn(b"ttrace_", (self.work.folder / "program").read_bytes())

    def test_with_the_plugin(self):
        for _ in self.each_build(f"-fplugin={support.PLUGIN}"):
            self.check_blocks({"parse": 1, "load": 2})

    def test_linked_by_hand(self):
        for _ in self.each_build("-DTTRACE_ENABLE", *SHARED):
            self.check_blocks({})

    def test_linked_statically(self):
        self.build(scenarios.COMPILER, "c", "-DTTRACE_ENABLE", "-static", "-Wl,--fatal-warnings", "-xnone", ARCHIVE)
        self.check_blocks({})


class Calls(support.TestCase):
    def setUp(self):
        super().setUp()
        self.program = scenarios.program("api.c")
        self.trace = self.work.folder / "trace.json"

    def events(self, **env):
        self.work.run(self.program, env={"TTRACE_OUTPUT": self.trace, **env})
        return json.loads(self.trace.read_text())["traceEvents"]

    def test_categories_and_details(self):
        scopes = scopes_among(self.events())
        self.assertCountEqual(
            [(event["name"], event["cat"], event["args"].get("detail")) for event in scopes],
            [("parse", "parser", None), ("resolve imports", "parser", None), ("read file", "io", "no arguments")]
            + [("load", "io", "a.c"), ("load", "(none)", "b.c"), ("pass 1", "opt", None), ("pass 1", "opt", None)]
            + [("pass 2", "(none)", None), ("serve", "(none)", None)],
        )

    def test_a_span_ends_on_another_thread(self):
        events = self.events()
        begin, end = (event for event in events if event["name"] == "request")
        (total,) = (event for event in events if event["name"] == "Total request")
        self.assertEqual((begin["ph"], end["ph"], total["args"]["count"]), ("b", "e", 1))
        self.assertGreater(total["dur"], 1900)
        # The track has the pause in it, as the wall clock does, and the total has not.
        self.assertGreater(end["ts"] - begin["ts"] - total["dur"], 1900)

    def test_a_thread_has_its_last_name(self):
        self.events()
        names = [name.rpartition(" (")[0] for name in support.column(support.report(self.trace, by="thread"), "calls")]
        self.assertCountEqual(names, ["program", "worker 3"])
        for ending, status in ((), scenarios.STATUS), (("kill",), -9):
            _, traces = self.work.trace(scenarios.steps(), "rename", *ending, status=status)
            self.assertRegex(support.report(traces, by="thread")["rows"][0]["name"], r"^renamed \(\d+\)$")

    def test_off_evaluates_nothing_and_writes_nothing(self):
        self.assertEqual(self.work.run(self.program, env={"TTRACE_MODE": "off"}).stdout, output(0, 3))
        self.assertEqual(scenarios.files(self.work.folder), [])

    def test_texts_stay_text(self):
        texts = {
            b'operator""_kg \\': 'operator""_kg \\',
            b"\x01\xff\x1b[31m\n": "\x01\ufffd\x1b[31m\n",
            b"=1+1 %s%n": "=1+1 %s%n",
            ("x" + "é" * 600).encode(): "x" + "é" * 511,
        }
        settings = {"TTRACE_OUTPUT": self.trace, "TTRACE_GRANULARITY": 0}
        self.work.run(scenarios.program("texts.c"), *map(os.fsdecode, texts), env=settings)
        scopes = scopes_among(json.loads(self.trace.read_bytes())["traceEvents"])
        found = [(event["name"], event["cat"], event["args"]["detail"]) for event in scopes]
        self.assertEqual(found, [(text,) * 3 for text in texts.values()])
        for view in ("function", "category", "detail", "thread"):
            self.assertNotRegex(support.run(support.TTRACE, "report", "--by", view, self.trace).stdout, "[\x01\x1b]")
