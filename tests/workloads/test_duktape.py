"""The main job on a real program: Duktape's time by component."""

from pathlib import Path

import support
from support.kept_builds import kept_build

WORKLOAD = Path(__file__).resolve().parent / "duktape"
DUKTAPE = Path("/usr/share/duktape")
CATEGORIES = {"api", "compiler", "executor", "json", "memory", "objects", "regexp", "strings"}


def build_traced(compiler):
    sources = [WORKLOAD / "run.c", DUKTAPE / "duktape.c"]
    outputs = {"run": ["-O2", f"-I{DUKTAPE}", *sources, "-lm"]}
    components = (WORKLOAD / "components.filter").read_text()
    return kept_build(f"duktape_{compiler}", compiler, outputs, components, sources).folder / "run"


class Duktape(support.TestCase):
    def test_runs_unharmed_and_has_every_component(self):
        self.work.run("cc", WORKLOAD / "run.c", "-lduktape", "-o", "plain")
        expected = self.work.run("./plain", WORKLOAD / "work.js").stdout
        self.assertIn("checksum", expected)
        self.assertTrue(support.COMPILERS)
        for compiler in support.representatives():
            with self.subTest(compiler=str(compiler)):
                result, traces = self.work.trace(build_traced(compiler), WORKLOAD / "work.js")
                self.assertEqual((result.stdout, result.stderr), (expected, ""))
                report = support.report(traces, by="category")
                self.assertEqual(support.column(report, "self_ns").keys() - {"(unsampled)"}, CATEGORIES)
                self.assertLess(report["unsampled_ns"], report["traced_ns"] / 4)
                self.assertTrue(report["complete"])
                self.assertEqual(report["lost_events"], 0)
