"""The attributes, the predefined macro, and the rows that timed functions get."""

import re

import support
from matrix import LEVELS, PROGRAMS, over, stated_calls, traced_calls


class Attributes(support.TestCase):
    @over(support.COMPILERS, LEVELS)
    def test_every_place_of_an_attribute(self, compiler, level):
        source = PROGRAMS / "attributes.cc"
        other = self.work.write("other.cc", "__attribute__((ttrace)) int elsewhere(int n) { return n; }")
        _, traces = self.work.trace(self.work.build(compiler, level, source, other))
        report = support.report(traces)
        calls, categories = support.column(report, "calls"), support.column(report, "category")

        # Each compiler has its own name for a lambda.
        (lambda_name,) = [name for name in calls if name.endswith("operator()")]
        self.assertEqual(calls, stated_calls(source) | {lambda_name: 2})
        expected = {lambda_name: "lambda", "on_definition": "own", "on_declaration": "own",
                    "Box<int>::get": "own", "a scope": "io", "square": "(none)"}
        self.assertEqual({name: categories[name] for name in expected}, expected)
        under = support.report(traces, options=["--under", "catches_another_type"])
        self.assertEqual(set(support.column(under, "calls")), {"catches_another_type", "thrower"})

    @over(support.COMPILERS, ["bad.c", "bad.cc"])
    def test_a_bad_attribute_is_an_error_at_its_line(self, compiler, name):
        lines = [
            '__attribute__((ttrace("good"))) void good(void);',
            "__attribute__((ttrace(1))) void number(void);",
            '__attribute__((ttrace("a", "b"))) void two(void);',
            '__attribute__((ttrace(""))) void empty(void);',
            '__attribute__((ttrace("a\\0b"))) void nul(void);',
            '__attribute__((ttrace(L"wide"))) void wide(void);',
            '__attribute__((no_ttrace("a"))) void argument(void);',
            "__attribute__((ttrace)) int variable;",
            "__attribute__((no_ttrace)) int other_variable;",
        ]
        self.work.write(name, "\n".join(lines))
        errors = self.work.compile(compiler, "-c", name, status=1).stderr
        places = re.findall(rf"^{name}:(\d+):\d+: error: .*ttrace", errors, re.MULTILINE)
        self.assertEqual(sorted(set(map(int, places))), list(range(2, len(lines) + 1)), errors)

    @over(support.COMPILERS)
    def test_two_categories_are_an_error(self, compiler):
        self.work.write("a.c", '__attribute__((ttrace("a"))) void f(void);\n__attribute__((ttrace("b"))) void f(void) {}\n')
        self.assertRegex(self.work.compile(compiler, "-c", "a.c", status=1).stderr, "a.c:2:.*two categories")

    @over(support.COMPILERS)
    def test_preprocessing_on_its_own_keeps_the_tracing(self, compiler):
        self.work.write("a.c", "#include <ttrace.h>\nTTRACE int main(void) { return __TTRACE__ - 1; }\n")
        self.work.compile(compiler, "-E", "a.c", "-o", "a.i")
        self.assertEqual(traced_calls(self.work, self.work.build(compiler, "a.i")), {"main": 1})


class Rows(support.TestCase):
    @over(support.COMPILERS, LEVELS)
    def test_a_row_is_a_name_and_a_file(self, compiler, level):
        self.work.write("include/shared.h", """\
            extern volatile int work;
            inline void t_inline() { work = 1; }
            template <typename T> void t_template(T) { work = 2; }
            """)
        self.work.write("one.cc", """\
            #include "include/shared.h"
            volatile int work;
            void two();
            static void t_static() { work = 3; }
            void t_overload(int) { work = 4; }
            void t_overload(double) { work = 5; }
            int main() { t_inline(); t_static(); t_overload(1); t_overload(1.0); t_template(1); two(); }
            """)
        self.work.write("sub/two.cc", """\
            #include "../include/shared.h"
            static void t_static() { work = 6; }
            void two() { t_inline(); t_static(); t_static(); t_template(1); t_template('c'); }
            """)
        program = self.work.build(compiler, level, "one.cc", "sub/two.cc", filter_text="include t_*\n")
        rows = support.report(self.work.trace(program)[1])["rows"]
        self.assertCountEqual(
            [(row["name"], row["file"], row["calls"]) for row in rows],
            [
                ("t_inline", "include/shared.h", 2),
                ("t_template<int>", "include/shared.h", 2),
                ("t_template<char>", "include/shared.h", 1),
                ("t_overload", "one.cc", 2),
                ("t_static", "one.cc", 1),
                ("t_static", "sub/two.cc", 2),
            ],
        )
