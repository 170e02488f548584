"""The names and categories of `ttrace run --perf`."""

import re

import sampling
from sampling import CC, COMPILERS, PROGRAMS

SOURCES = {
    "src/main.c": "void lex(void), send(void); int main(void) { lex(); send(); }",
    "src/parse/lex.c": '#include "burn.h"\n#include "../../util/spin.h"\nvoid lex(void) { BURN("lex", 100); spin(); }',
    "src/net/send.c": '#include "burn.h"\nvoid pack(void); void send(void) { BURN("send", 100); pack(); RETURN_HERE(); }',
    "util/spin.h": 'static inline void spin(void) { BURN("spin", 100); }',
    "pack.c": '#include "burn.h"\nvoid pack(void) { BURN("pack", 100); }',
}


class Names(sampling.TestCase):
    def setUp(self):
        super().setUp()
        self.need_perf()

    def write_tree(self):
        """Returns the arguments that build it. Its library has no debug information."""
        for name, text in SOURCES.items():
            self.work.write(name, text + "\n")
        self.work.run(CC, "-O2", "-fPIC", "-shared", f"-I{PROGRAMS}", "pack.c", "-o", "libpack.so")
        sources = [name for name in SOURCES if name.startswith("src/")]
        return ["-O2", "-g", f"-I{PROGRAMS}", *sources, self.work.folder / "libpack.so"]

    def assert_categories(self, run, parts, *options):
        found = run.self_ms("category", *options)
        for category, names in parts.items():
            self.assert_near(found[category], sum(run.clock_ms[name] for name in names), f"{category} in {found}")

    def test_cxx_names_and_lib_rules(self):
        rules = self.work.write("app.filter", """
            category app   file:shapes.cc
            category box   Box::grow geo::Box::grow
            category inner geo::Hidden::work
            category stl   lib:std::* lib:__gnu_cxx::*
            category alloc "lib:operator new*" "lib:operator delete*"
        """)
        for compiler in COMPILERS:
            with self.subTest(compiler=compiler.name):
                self.work.run(compiler.cxx, "-O2", "-g", PROGRAMS / "shapes.cc", "-o", "shapes")
                run = self.sample("./shapes", options=["--categories", rules])
                self.assert_near(run.under_ms("main;geo::Box<int>::grow"), run.clock_ms["grow"], run.folded)
                hidden = re.escape("main;geo::(anonymous namespace)::Hidden::work")
                self.assert_near(run.under_ms(hidden), run.clock_ms["work"], run.folded)
                self.assert_categories(run, {"box": ["grow"], "inner": ["work"], "stl": ["order"], "alloc": ["churn"]})

    def test_categories_from_folders_and_libraries_or_from_a_later_filter(self):
        self.work.run(CC, *self.write_tree(), "-o", "app")
        run = self.sample("./app")
        self.assert_categories(run, {"parse": ["lex", "spin"], "net": ["send"], "libpack": ["pack"]})
        self.assertEqual(len(run.notes), 1, run.notes)
        self.assertRegex(run.notes[0], r"libpack\.so has no debug information .* -g")

        rules = self.work.write("later.filter", "category all *\ncategory util file:util/\nexclude pack\n"
                                "category zip lib:pack\n")
        self.assert_categories(run, {"all": ["lex", "send"], "util": ["spin"], "zip": ["pack"]}, "--categories", rules)

    def test_a_filter_matches_as_under_recursive_make(self):
        arguments = [word for word in self.write_tree() if word != "src/net/send.c"]
        self.work.run(CC, "-O2", "-g", f"-I{PROGRAMS}", "-c", "send.c", cwd=self.work.folder / "src/net")
        self.work.run(CC, "src/net/send.o", *arguments, "-o", "app")
        rules = self.work.write("app.filter", "category wire file:src/net/\n")
        self.assert_categories(self.sample("./app", options=["--categories", rules]), {"wire": ["send", "pack"]})

    def test_a_traced_program_has_its_own_categories(self):
        arguments = self.write_tree()
        for compiler in COMPILERS:
            with self.subTest(compiler=compiler.name):
                rules = "category front lex\ncategory spinning spin\ncategory back file:net/\ncategory zip lib:pack\n"
                run = self.sample(self.work.build(compiler, *arguments, filter_text=rules))
                self.assert_categories(run, {"front": ["lex"], "spinning": ["spin"], "back": ["send"], "zip": ["pack"]})
                self.assertEqual(len(list(self.work.folder.glob("*.json")) + list(run.traces.iterdir())), 1)

    def test_debug_information_of_other_kinds(self):
        for flags in (["-gsplit-dwarf"], ["-flto"], ["-static"]):
            with self.subTest(flags=flags):
                run = self.sample(self.build_stacks("-g", *flags), "callers")
                self.assert_near(run.under_ms("main;callers;parse;inlined"), run.clock_ms["inlined"], run.folded)
                self.assert_near(run.self_ms("category")["stacks"], sum(run.clock_ms.values()))

    def test_with_no_debug_information(self):
        run = self.sample(self.build_stacks(), "callers")
        self.assert_near(run.under_ms("main;callers;parse;helper"), run.clock_ms["parse"])
        self.assertRegex(run.result.stderr, r"stacks has no debug information .* build it with -g")

        run = self.sample(self.build_stacks("-s"), "callers")
        self.assert_near(run.self_ms("function")["(stacks)"], sum(run.clock_ms.values()))
        self.assertIn("stacks has no debug information", run.result.stderr)

    def test_a_linkers_stub_needs_no_debug_information(self):
        self.work.write("tiny.c", """
            #include "burn.h"
            void tiny(void) {}
            void work(void) { REPEAT_FOR("work", 300, for (int i = 0; i < 100000; i++) tiny()); }
        """)
        self.work.write("main.c", "void work(void); int main(void) { work(); }\n")
        self.work.run(CC, "-g", "-fPIC", "-shared", f"-I{PROGRAMS}", "tiny.c", "-o", "libtiny.so")
        self.work.run(CC, "-g", "main.c", self.work.folder / "libtiny.so", "-o", "app")
        run = self.sample("./app")
        self.assert_near(run.under_ms("main;work"), run.clock_ms["work"], run.folded)
        self.assertEqual(run.notes, [])

    def test_a_binary_that_is_overwritten_during_the_run(self):
        self.build_stacks("-g")
        self.build_stacks("-g", "-O0", output="other")
        run = self.sample("sh", "-c", "./stacks callers && cat other > stacks")
        self.assertIn("stacks has changed since it ran", run.result.stderr)
        self.assertNotIn("helper", run.self_ms("function"))
        self.assert_near(run.self_ms("function")["(stacks)"], sum(run.clock_ms.values()))
