"""`ttrace report`: the rows of each view, in JSON and CSV."""

import csv
import subprocess

import made_up
import support
from made_up import BLOCK, MS, detail, sampled, thread, timed
from support import column

COMPILER = timed(
    "main",
    1,
    timed("parse", 40, timed("lex", 20, calls=7, line=9), calls=3, category="parser", file="parse.c", line=40),
    timed("emit", 8, sampled("alloc", 30, "memory", file="heap.c"), category="output"),
)


class Views(made_up.TestCase):
    def test_head_and_row(self):
        answer = self.json("report", "--by", "function", self.trace(thread(COMPILER, untraced_ms=3)))
        head = {"format": 1, "by": "function", "traced_ns": 99 * MS, "thread_ns": 102 * MS, "complete": True}
        self.assertEqual(answer, answer | head | {"lost_events": 0})
        row = {"name": "parse", "category": "parser", "file": "parse.c", "line": 40, "calls": 3}
        self.assertEqual(answer["rows"][0], row | {"self_ns": 40 * MS, "total_ns": 60 * MS, "estimated": False, "cpu_ns": None, "margin_ns": 0})

    def test_every_view_adds_up(self):
        path = self.trace(COMPILER)
        for by, rows in {
            "category": {"parser": 60, "memory": 30, "output": 8, "(none)": 1},
            "function": {"parse": 40, "alloc": 30, "lex": 20, "emit": 8, "main": 1},
            "file": {"parse.c": 40, "heap.c": 30, "app.c": 29},
            "thread": {"main (100)": 99},
            "process": {"app (100)": 99},
            "detail": {"(none)": 99},
        }.items():
            with self.subTest(by):
                self.assert_self_ms(self.json("report", "--by", by, path), rows)

    def test_default_view_is_by_category_if_any_trace_has_one(self):
        plain = self.trace(timed("main", 1), path="a.json")
        self.assertEqual(self.json("report", plain)["by"], "function")
        answer = self.json("report", plain, self.trace(timed("f", 2, category="c")))
        self.assertEqual(answer["by"], "category")
        self.assert_self_ms(answer, {"c": 2, "(none)": 1})

    def test_what_samples_leave_unknown_is_null(self):
        answer = self.json("report", "--by", "function", self.trace(COMPILER))
        figures = {row["name"]: (row["calls"], row["total_ns"], row["estimated"]) for row in answer["rows"]}
        self.assertEqual(figures["alloc"], (None, None, True))
        self.assertEqual(figures["emit"], (1, 38 * MS, True))
        self.assertEqual(figures["main"], (1, 99 * MS, False))

    def test_total_counts_recursion_once(self):
        path = self.trace(timed("a", 1, timed("b", 2, timed("a", 4, timed("b", 8)))), timed("b", 16))
        self.assertEqual(column(self.json("report", path), "total_ns"), {"a": 15 * MS, "b": 30 * MS})

    def test_a_functions_row_is_its_name_and_file(self):
        path = self.trace(timed("f", 1, line=20), timed("f", 2, line=10), timed("f", 4, file="other.c"))
        rows = [(row["file"], row["line"], row["calls"]) for row in self.json("report", path)["rows"]]
        self.assertEqual(rows, [("other.c", 1, 1), ("app.c", 10, 2)])

    def test_a_function_shows_the_category_in_which_it_spent_most(self):
        helpers = [timed(name, 1, timed("helper", ms), category=name) for name, ms in (("a", 3), ("b", 4), ("a", 2))]
        answer = self.json("report", "--by", "function", self.trace(*helpers))
        self.assertEqual(column(answer, "category")["helper"], "a")

    def test_details(self):
        details = detail("a.txt", 5, sampled("crc", 4, "sum"), calls=2), detail("b.txt", 3)
        path = self.trace(timed("read", 1, *details, timed("close", 6)), timed("write", 0, detail("a.txt", 2), calls=0))
        answer = self.json("report", "--by", "detail", path)
        self.assert_self_ms(answer, {"read: a.txt": 9, "(none)": 7, "read: b.txt": 3, "write: a.txt": 2})
        first = answer["rows"][0]
        self.assertEqual([first[key] for key in ("scope", "detail", "calls", "total_ns")], ["read", "a.txt", 2, None])
        answer = self.json("report", "--by", "function", path)
        self.assertEqual((column(answer, "calls")["read"], column(answer, "total_ns")["read"]), (4, 19 * MS))

    def test_threads(self):
        path = self.trace(thread(timed("f", 2)), thread(timed("f", 5), name="worker", tid=0, count=900))
        self.assert_self_ms(self.json("report", "--by", "thread", path), {"worker (900 threads)": 5, "main (100)": 2})

    def test_equal_pids_from_two_hosts_stay_apart(self):
        paths = [self.trace(timed("f", ms), host=host, path=host) for host, ms in (("east", 1), ("west", 2))]
        for by in ("process", "thread"):
            self.assertEqual([row["host"] for row in self.json("report", "--by", by, *paths)["rows"]], ["west", "east"])

    def test_imbalance_is_that_of_the_ranks(self):
        for rank, ms in ((0, 10), (1, 20), (2, 60), (None, 500)):
            self.trace(timed("f", ms), rank=rank, pid=ms, path=f"job/{ms}.json")
        expected = {"mean_ns": 30 * MS, "min_ns": 10 * MS, "max_ns": 60 * MS, "ratio": 2}
        self.assertEqual(self.json("report", "--by", "process", "job")["imbalance"], expected)
        self.assertIn("rank 2, has 2.00 times the mean", self.ttrace("report", "--by", "process", "job").stdout)


class Warnings(made_up.TestCase):
    def test_each_format_tells(self):
        path = self.trace(timed("f", 1), complete=False, lost={"scopes": 1200, "details": 3}, overlaps=4)
        answer = self.json("report", path)
        self.assertEqual((answer["complete"], answer["lost_events"], answer["overlaps"]), (False, 1203, 4))
        for text in (self.ttrace("report", path).stdout, self.ttrace("report", "--format", "csv", path).stderr):
            for phrase in ("incomplete", "app (100)", "Lost calls (1,200)", "Lost details (3)", "nesting (4)"):
                self.assertIn(phrase, text)

    def test_overhead_is_named_above_two_percent(self):
        def path(calls):
            return self.trace(timed("main", 60, timed("tiny", 40, calls=calls), category="core"), cost_ns=20)

        self.assertNotIn("overhead", self.json("report", path(99_000)))
        overhead = self.json("report", path(101_000))["overhead"]
        self.assertEqual([scope["name"] for scope in overhead["scopes"]], ["tiny"])
        self.assertEqual(overhead["filter_lines"], ["exclude tiny", "category core tiny"])
        self.assertIn("\n  exclude tiny\n", self.ttrace("report", path(101_000)).stdout)
        self.assertIn("\n  exclude tiny\n", self.ttrace("report", "--format", "csv", path(101_000)).stderr)

    def test_filter_lines_match_awkward_names_and_no_others(self):
        names = ["V::operator*", "V::operator[]", 'operator""_kg', "get<unsigned int, char*>", "(anonymous namespace)::f"]
        hot = [timed(name, 10, calls=10**6, category="my core") for name in names]
        path = self.trace(*hot, timed("V::operator*=", 1), cost_ns=20)
        lines = self.json("report", path)["overhead"]["filter_lines"]
        options = ["--categories", self.work.write("advice.filter", "\n".join(lines))]
        expected = dict.fromkeys(names, "my core") | {"V::operator*=": "(none)"}
        self.assertEqual(column(support.report(path, options=options), "category"), expected)

    def test_a_filter_cannot_help_a_block(self):
        path = self.trace(timed("loop body", 10, calls=10**5, kind=BLOCK), cost_ns=20)
        self.assertEqual(self.json("report", path)["overhead"]["filter_lines"], [])
        self.assertIn("TTRACE_SCOPE", self.ttrace("report", path).stdout)


class Output(made_up.TestCase):
    def test_csv_has_the_rows_of_the_json(self):
        lines = self.ttrace("report", "--by", "function", "--format", "csv", self.trace(COMPILER)).stdout.splitlines()
        self.assertEqual(lines[0], "name,category,file,line,calls,self_ns,total_ns,estimated,cpu_ns,margin_ns")
        self.assertEqual(lines[1], "parse,parser,parse.c,40,3,40000000,60000000,false,,0")
        self.assertEqual(lines[2], "alloc,memory,heap.c,1,,30000000,,true,,")

    def test_names_stay_text(self):
        cells = {"=1+1": "'=1+1", " @x": "' @x", "-2": "'-2", 'a,"b"': 'a,"b"', "\x1b[2J\n": "\\x1b[2J\\n", "é": "é"}
        path = self.trace(*(timed(name, 10 - index) for index, name in enumerate(cells)))
        self.assertEqual(list(column(self.json("report", path), "name")), list(cells))
        rows = csv.DictReader(self.ttrace("report", "--format", "csv", path).stdout.splitlines())
        self.assertEqual([row["name"] for row in rows], list(cells.values()))
        self.assertNotIn("\x1b", self.ttrace("report", path).stdout)

    def test_a_full_disk_is_an_error(self):
        for form in ("table", "json", "csv"):
            with open("/dev/full", "wb") as full:
                command = [support.TTRACE, "report", "--format", form, self.trace(COMPILER)]
                result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
            self.assertEqual(result.returncode, 2)
            self.assertIn("cannot write the output", result.stderr)

    def test_an_empty_trace(self):
        self.assertEqual(self.json("report", self.trace())["rows"], [])
        self.assertIn("No traced code ran", self.ttrace("report", self.trace()).stdout)
