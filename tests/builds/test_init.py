"""`ttrace init`: its filter, given to a compiler, puts each file where a user would expect."""

import re

import support


class Init(support.TestCase):
    def categories(self, names, top="app", folder=None, edit=str):
        """Makes a tree, and returns the category of each file that has one.

        Files are compiled by their full paths, or by their bare names from `folder`.
        """
        top = self.work.folder / top
        for number, name in enumerate(names):
            self.work.write(top / name, f"int f{number}(void) {{ return {number}; }}\n")
        self.work.write(top / "app.filter", edit(self.work.run(support.TTRACE, "init", top).stdout).encode())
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
                "include/list.h": "list",
                "out/generated.c": None,
                ".git/hook.c": None,
            }
        )

    def test_a_category_for_each_file_of_a_flat_tree(self):
        self.check({"lex.c": "lex", "lex.h": "lex", "vm.c": "vm", "list.h": "list"})
        self.check({"src/lex.c": "lex", "src/vm.c": "vm"}, top="other")

    def rules(self, files):
        """The words of each line that is not a comment, for a tree with these texts."""
        work = self.new_workspace()
        for name, text in files.items():
            work.write(name, text)
        lines = work.run(support.TTRACE, "init").stdout.splitlines()
        return [line.split()[1:] for line in lines if "file:" in line and not line.startswith("#")]

    def test_a_grammar_shares_a_line_with_what_it_generates(self):
        self.assertEqual(
            self.rules(dict.fromkeys(["parser.c", "parser.h", "parser.y", "vm.c"], "")),
            [["parser", "file:parser.c", "file:parser.h", "file:parser.y"], ["vm", "file:vm.c"]],
        )

    def test_a_header_with_no_function_gets_no_line(self):
        declares = "/* (c) { */ // (c) {\nint f(void);\nstruct point { int x; };\n"
        defines = "struct point {\n    int get() const noexcept /* ; */\n    { return 1; }\n};\n"
        self.assertEqual(
            self.rules({"a.c": "", "declares.h": declares, "defines.h": defines}),
            [["a", "file:a.c"], ["defines", "file:defines.h"]],
        )

    def test_a_folder_with_most_of_the_program_is_split(self):
        own = {f"engine/{name}.c": name for name in ("lex", "vm", "gc")} | {"tool/a.c": "tool"}
        bundled = {f"deps/lua/src/{name}.c": "lua" for name in ("vm", "api", "gc", "lex", "table")}
        self.check(own | bundled | {f"tests/{number}.c": None for number in range(5)})

    def test_most_of_the_program_can_be_a_few_large_files(self):
        files = {f"core/{name}.c": ";" * 1000 for name in "abc"} | {f"io/{number}.c": ";" for number in range(2)}
        files |= {f"ui/{number}.c": ";" for number in range(2)}
        self.assertEqual([words[0] for words in self.rules(files)], ["a", "b", "c", "io", "ui"])

    def test_a_crowded_src_is_split_though_it_is_not_most(self):
        parts = {f"src/{part}/{number}.c": part for part in ("net", "db") for number in range(6)}
        self.check(parts | {f"src/part{number}.c": f"part{number}" for number in range(10)})

    def test_headers_go_with_their_sources(self):
        self.check(
            {
                "src/emitter.cpp": "emitter",
                "src/scanner.cpp": "scanner",
                "src/scanner-inl.h": "scanner",
                "src/regex.h": "regex",
                "src/net/http.cpp": "net",
                "include/app/emitter.h": "emitter",
                "include/app/http.h": "net",
                "include/app/net/socket.h": "net",
                "include/app/node/node.h": "node",
                "include/app/node/detail/memory.h": "node",
            }
        )

    def test_a_folder_right_below_include_can_be_a_component(self):
        self.check({"src/net/a.c": "net", "include/net/b.h": "net", "src/db/a.c": "db", "include/db/c.h": "db"})

    def test_tests_and_examples_are_left_out(self):
        expected = {
            "main.c": "app",
            "src/net/http.c": "net",
            "src/doc/page.c": "doc",
            "third_party/zlib/inflate.c": "zlib",
            "third_party/stb_image.h": "stb_image",
        }
        extras = {
            "Tests/a.c": "Tests",
            "docs/a.c": "docs",
            "examples/hello/main.c": "examples",
            "src/net/http_test.c": "tests",
            "src/net/HttpTest.c": "tests",
            "src/net/http_perftest.c": "tests",
            "src/net/test/a.c": "test",
            "third_party/googletest/a.c": "googletest",
        }
        self.check(expected | dict.fromkeys(extras))
        self.check(expected | extras, edit=lambda text: text.replace("# category", "category"))

    def test_a_tree_of_examples_alone_is_the_program(self):
        self.check({"examples/a.c": "a", "examples/b.c": "b"})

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
