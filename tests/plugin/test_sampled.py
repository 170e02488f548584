"""Sampled code: the word that it keeps, and what the real sampler makes of it."""

import json
import tempfile

import support
from matrix import LEVELS, PROGRAMS, over

FILTER = """\
    category a a_*
    category b b_*
    category c c_*
    category t timed_t_*
    include timed_*
    """


class Word(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.probe = f"{cls.enterClassContext(tempfile.TemporaryDirectory())}/probe.o"
        common = [support.SOURCE / f"common/{name}.c"
                  for name in ("abi/site_packing", "base/hash_index", "base/array", "base/memory_heap")]
        support.run("cc", "-r", "-fPIC", "-fexceptions", f"-I{support.SOURCE}", f"-I{support.PREFIX}/include",
                    PROGRAMS / "probe.c", *common, "-o", cls.probe)

    @over(support.COMPILERS, ["-O0 -xc++", "-O2 -xc", "-O2 -xc++ -g -fPIC", "-O2 -xc++ -flto"])
    def test_what_a_sample_would_say(self, compiler, flags):
        program = self.work.build(compiler, self.probe, *flags.split(), PROGRAMS / "word.c",
                                  cxx="++" in flags, filter_text=FILTER)
        self.assertEqual(self.work.run(program).stdout, "")

    @over(support.COMPILERS)
    def test_without_debug_information_none_is_made(self, compiler):
        self.work.write("a.c", "void a_function(void) {}\n")
        built = self.work.build(compiler, "-O2", "-c", "a.c", filter_text=FILTER)
        self.assertNotIn(b".debug_", built.read_bytes())


class Samples(support.TestCase):
    @over(support.one_of_each_family(), LEVELS)
    def test_loops_and_their_callers(self, compiler, level):
        program = self.work.build(compiler, level, PROGRAMS / "shares.c", filter_text=FILTER)
        _, traces = self.work.trace(program)
        report = support.report(traces, by="category")
        # A sixth or a third each, on a quiet machine; a loop that is put down wrongly leaves nothing.
        self.assertEqual(self.substantial(report), {"a", "b", "c", "t", "io"})
        callers = support.run(support.TTRACE, "callers", "--format", "json", "b", traces).stdout
        self.assertEqual(self.substantial(json.loads(callers)), {"a", "t"})

    def substantial(self, report):
        return {row["name"] for row in report["rows"] if row["self_ns"] > report["traced_ns"] / 100}
