"""`ttrace init`: its filter, given to a compiler, puts each file where a user would expect."""

import re

import support


class Init(support.TestCase):
    def categories(self, names, top="app", folder=None):
        """Makes a tree, and returns the category of each file that has one.

        Files are compiled by their full paths, or by their bare names from `folder`.
        """
        top = self.work.folder / top
        for number, name in enumerate(names):
            self.work.write(top / name, f"int f{number}(void) {{ return {number}; }}\n")
        self.work.write(top / "app.filter", self.work.run(support.TTRACE, "init", top).stdout.encode())
        sources = [top / name for name in names if not folder or (top / name).parent == top / folder]
        options = [f"-fplugin-arg-ttrace-filter={top}/app.filter", "-fplugin-arg-ttrace-list", "-c", "-xc"]
        result = self.work.compile(
            support.COMPILERS[0],
            *options,
            *(path.name if folder else path for path in sources),
            cxx=False,
            cwd=top / folder if folder else self.work.folder,
        )
        return {names[int(number)]: name for number, name in re.findall(r"sampled f(\d+) in (\S+)", result.stderr)}

    def check(self, expected, **options):
        self.assertEqual(self.categories(list(expected), **options), {k: v for k, v in expected.items() if v})

    def test_a_category_for_each_source_folder(self):
        self.work.write("app/out/CMakeCache.txt", "")
        self.check(
            {
                "main.c": "app",
                "util/a.c": "util",
                "src/a.c": "src",
                "src/parse/lex.cc": "parse",
                "src/parse/lex.h": "parse",
                "src/net/http.cpp": "net",
                "src/net/util/main.c": "net/util",
                "include/list.h": None,
                "out/generated.c": None,
                ".git/hook.c": None,
            }
        )

    def test_a_category_for_each_file_of_a_flat_tree(self):
        self.check({"lex.c": "lex", "lex.h": "lex", "vm.c": "vm", "list.h": None})
        self.check({"src/lex.c": "lex", "src/vm.c": "vm"}, top="other")

    def test_a_grammar_shares_a_line_with_what_it_generates(self):
        for name in ("parser.c", "parser.h", "parser.y", "vm.c"):
            self.work.write(f"app/{name}", "")
        lines = self.work.run(support.TTRACE, "init", "app").stdout.splitlines()
        self.assertEqual(
            [line.split()[1:] for line in lines if line.startswith("category")],
            [["parser", "file:parser.c", "file:parser.h", "file:parser.y"], ["vm", "file:vm.c"]],
        )

    def test_a_folder_with_most_of_the_sources_is_split(self):
        self.check({f"src/part{number}.c": f"part{number}" for number in range(10)} | {"test/a.c": "test"})

    def test_headers_count_where_there_is_nothing_else(self):
        self.check({"include/map.hpp": "map", "include/set.hpp": "set"})

    def test_a_folder_named_like_one_above_the_tree_takes_only_its_own(self):
        self.check({"lib/a.c": "lib", "src/b.c": "src"}, top="src/app")

    def test_recursive_make(self):
        self.assertEqual(self.categories(["net/a.c", "parse/a.c"], folder="parse"), {"parse/a.c": "parse"})

    def test_odd_names_stay_names(self):
        self.check({"a b, c/x.c": "a_b__c", "[größe]*/x.c": "[größe]_", "no\u00a0break/x.c": "no_break", "#/x.c": "_"})

    def test_what_is_no_source_tree_is_refused(self):
        self.assertIn("no C or C++ files", self.work.run(support.TTRACE, "init", status=2).stderr)
        self.assertIn("nowhere: cannot read", self.work.run(support.TTRACE, "init", "nowhere", status=2).stderr)
