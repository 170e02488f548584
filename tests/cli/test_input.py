"""Files and folders as the command meets them: whole, saved in other ways, damaged, or no traces."""

import gzip
import json
import os
import pty
import subprocess

import made_up
import support
from made_up import MS, sampled, timed


def edited(text, **keys):
    trace = json.loads(text)
    trace["ttrace"].update(keys)
    return json.dumps(trace)


def with_cell(text, table, row, column, value):
    rows = json.loads(text)["ttrace"][table]
    rows[row][column] = value
    return edited(text, **{table: rows})


CLEAN = made_up.trace(timed("parse", 3, timed("émit", 2), sampled("lex", 1, "lexer")))
FOREIGN = '[{"ph": "X", "name": "f", "pid": 1, "ts": 0, "dur": 4000}]'  # 4 ms
CLEAN_TIMES = {"parse": 3, "émit": 2, "lex": 1}


class TestCase(made_up.TestCase):
    def functions(self, *arguments, **options):
        return self.json("report", "--by", "function", *arguments, **options)


class Files(TestCase):
    def refuse(self, content, *phrases):
        self.work.write("bad.json", content)
        self.assert_refused(["report", "bad.json"], "ttrace: bad.json: ", *phrases)

    def test_any_way_of_saving_gives_the_same_figures(self):
        parsed = json.loads(CLEAN)
        wider = [[*node, "new", {"a": [1]}] for node in parsed["ttrace"]["nodes"]]
        forms = {
            "gzip": gzip.compress(CLEAN.encode()),
            "two gzip members": gzip.compress(CLEAN[:99].encode()) + gzip.compress(CLEAN[99:].encode()),
            "BOM and CRLF": b"\xef\xbb\xbf" + json.dumps(parsed, indent=1).replace("\n", "\r\n").encode(),
            "sorted keys": json.dumps(parsed, sort_keys=True, ensure_ascii=False).encode(),
            "more keys and columns": edited(CLEAN, nodes=wider, later={"x": [[]] * 9999}).encode(),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assert_self_ms(self.functions(self.work.write("trace", content)), CLEAN_TIMES)

    def test_a_pipe_is_read(self):
        self.assert_self_ms(self.functions("/dev/stdin", input=CLEAN), CLEAN_TIMES)

    def test_a_trace_cut_anywhere_is_refused(self):
        for length in [*range(12, len(CLEAN), 13), len(CLEAN) - 1]:
            self.refuse(CLEAN[:length].encode(), "cut short", f"byte {length}")
        self.refuse(gzip.compress(CLEAN.encode())[:-4], "gzip data is cut short")

    def test_a_bad_checksum_is_refused(self):
        self.refuse(gzip.compress(CLEAN.encode())[:-8] + bytes(8), "gzip data is damaged")

    def test_bad_json_is_placed(self):
        self.refuse(CLEAN.replace('"traceEvents": []', '\n\n"traceEvents": [{"a" 1}]'), "line 3")
        self.refuse(CLEAN + CLEAN, "trailing garbage")

    def test_what_is_no_trace_is_named(self):
        self.refuse(b"", "empty")
        self.refuse(b"\x7fELF\x02", "not JSON")
        self.refuse(CLEAN.encode("utf-16"), "not JSON in UTF-8")
        self.refuse('{"name": "package"}', "no trace events")
        self.refuse('[{"file": "a.c"}]', "no trace events")
        self.refuse("[]", "no trace events")
        self.assert_refused(["report", "gone\x1b.json"], "gone\\x1b.json: No such file")

    def test_a_newer_format_is_refused_by_name(self):
        self.refuse(edited(CLEAN, format=3, nodes="anything"), "format 3", "upgrade")
        self.refuse(b"ttrace\0R\x09\0\0\0" + bytes(4096), "recording has format 9", "upgrade")

    def test_a_bad_recording_is_refused(self):
        self.refuse(b"ttrace\0R\x01\0\0\0", "recording is cut short")
        self.refuse(b"ttrace\0R\x01\0\0\0" + bytes(4096), "recording is damaged")

    def test_limits(self):
        self.refuse("[" * 5_000_000, "limit of 256 levels")
        self.refuse('{"traceEvents": [{"args": ' + "[" * 5_000_000, "limit of 256 levels")
        self.refuse('{"traceEvents": [{"name": "' + "x" * 5_000_000, "limit of 4 MiB")

    def test_impossible_tables_are_refused(self):
        cells = {
            "no such thread": ("nodes", 0, 0, 1),
            "its own parent": ("nodes", 1, 1, 1),
            "no such site": ("nodes", 1, 2, 3),
            "more time than the thread": ("nodes", 1, 3, 7 * MS),
            "negative time": ("nodes", 1, 3, -1),
            "a scope with no count": ("nodes", 1, 4, None),
            "no such string": ("nodes", 1, 5, 99),
            "a detail of nothing": ("nodes", 0, 8, 1),
            "no such kind": ("sites", 0, 5, 6),
            "no such process": ("threads", 0, 0, 1),
            "an array for a number": ("threads", 0, 1, [1]),
        }
        for name, (table, row, column, value) in cells.items():
            with self.subTest(name):
                self.refuse(with_cell(CLEAN, table, row, column, value), "damaged", f"{table}[{row}]")
        self.refuse(edited(CLEAN, nodes=[[0, None]]), "nodes[0]")
        self.refuse(edited(CLEAN, strings=["", "a", "a"]), "strings[2]")
        self.refuse(CLEAN.replace('"spans"', '"other"'), "spans is missing")

    def test_sums_cannot_overflow(self):
        self.refuse(with_cell(CLEAN, "nodes", 0, 4, 2**63), "292 years")
        for name in "ab":
            self.work.write(name, with_cell(made_up.trace(timed("f", 1)), "threads", 0, 4, 2**62))
        self.assert_refused(["report", "a", "b"], "b: ", "292 years")


class Folders(TestCase):
    def runs(self, folder):
        """How many runs `diff` sees, where the folder's traces have 12 ms in all."""
        return 12 * MS / self.json("diff", "--by", "function", folder, folder)["rows"][0]["base_ns"]

    def test_what_is_no_trace_is_skipped_and_named(self):
        self.work.write("out/trace.json", CLEAN)
        skipped = {"notes.txt": "hello", "empty.recording": "", ".trace.json.1.tmp": CLEAN[:99]}
        for name, content in skipped.items():
            self.work.write(f"out/{name}", content)
        os.mkfifo(self.work.folder / "out/fifo")
        os.symlink(".", self.work.folder / "out/loop")
        result = self.ttrace("report", "--by", "function", "--format", "json", "out")
        self.assert_self_ms(json.loads(result.stdout), CLEAN_TIMES)
        for name in [*skipped, "fifo", "loop"]:
            self.assertIn(f"skipped out/{name}: ", result.stderr)

    def test_a_damaged_trace_is_not_skipped(self):
        for number in range(9):
            self.trace(timed("f", 1), path=f"out/{number}.json")
        self.work.write("out/5.json", made_up.trace(timed("f", 1))[:-9])
        self.assert_refused(["report", "out"], "out/5.json: ", "cut short")
        self.work.write("out/5.json", gzip.compress(CLEAN.encode())[:-8] + bytes(8))
        self.assert_refused(["report", "out"], "out/5.json: ", "damaged")

    def test_a_key_named_ttrace_makes_no_trace(self):
        self.work.write("out/trace.json", CLEAN)
        for value in ({"filter": "x"}, {"format": "json", "threads": 4}, {}, [1], "1.0"):
            with self.subTest(value):
                self.work.write("out/other.json", json.dumps({"ttrace": value}))
                self.assertIn("skipped out/other.json: ", self.ttrace("report", "out").stderr)
                for keys in ({"ttrace": value, "traceEvents": []}, {"traceEvents": [], "ttrace": value}):
                    self.work.write("out/other.json", json.dumps(keys))
                    self.assert_refused(["report", "out"], "out/other.json: ", "damaged")
        for length in range(len('{"ttrace": {'), 45):
            self.work.write("out/other.json", CLEAN[:length])
            self.assert_refused(["report", "out"], "out/other.json: ", "cut short")

    def test_a_folder_with_no_trace_is_refused(self):
        self.work.write("out/notes.txt", "hello")
        self.assert_refused(["report", "out"], "out: there is no trace")

    def test_a_folder_of_folders_is_repeated_runs(self):
        for path in ("monday/a.json", "monday/b.json", "friday/a.json"):
            self.trace(timed("f", 4), path=f"out/{path}")
        self.work.write("out/log.txt", "hello")
        self.assertEqual(self.runs("out"), 2)

    def test_a_loose_trace_beside_runs_is_added_up_but_not_compared(self):
        for path in ("run-1/a.json", "run-2/a.json", "stray.json"):
            self.trace(timed("f", 4), path=f"out/{path}")
        self.assert_self_ms(self.functions("out"), {"f": 12})
        self.assert_refused(["diff", "out", "out"], "out/stray.json: ", "move it")
        self.ttrace("merge", "-o", "out/all.json", "out")
        os.remove(self.work.folder / "out/stray.json")
        self.assert_refused(["diff", "out", "out"], "out/all.json: ", "move it")

    def test_runs_stay_runs_beside_their_merged_trace(self):
        for run in range(3):
            self.trace(timed("f", 4), path=f"own/run-{run}/a.json")
            self.work.write(f"foreign/run-{run}/a.json", FOREIGN)
        self.trace(timed("f", 12), path="single/run-1/a.json")
        for folder, runs in (("own", 3), ("foreign", 3), ("single", 1)):
            self.ttrace("merge", "-o", f"{folder}/all.json", folder)
            self.assertEqual(self.runs(folder), runs)
            self.assert_self_ms(self.functions(folder), {"f": 12})

    def test_a_build_tree_is_one_run_unless_its_subfolders_are_named_as_runs(self):
        for run in ("run-1", "run-2"):
            for stem in ("lib1/a", "lib2/a", "main"):
                self.trace(timed("f", 2), path=f"builds/{run}/{stem}.json")
                self.work.write(f"builds/{run}/{stem}.o", b"\x7fELF")
        self.assertEqual(self.runs("builds"), 2)
        self.assertEqual(self.json("diff", "builds/run-1", "builds/run-2")["base_runs"], 1)
        os.remove(self.work.folder / "builds/run-1/main.json")
        self.assertEqual(self.json("diff", "builds/run-1", "builds/run-2")["base_runs"], 1)

    def test_ten_skipped_files_are_named_and_the_rest_counted(self):
        self.work.write("out/trace.json", CLEAN)
        for number in range(13):
            self.work.write(f"out/{number}.o", b"\x7fELF")
        *named, rest = self.ttrace("report", "out").stderr.splitlines()
        self.assertEqual([line.split(": ")[1] for line in named], [f"skipped out/{number}.o" for number in range(10)])
        self.assertIn("skipped 3 more in out", rest)

    def test_a_symbolic_link_to_one_of_the_traces_is_left_out(self):
        path = self.trace(timed("f", 12), path="out/run-1/z.json")
        os.symlink("run-1/z.json", self.work.folder / "out/latest.json")
        os.symlink("run-1", self.work.folder / "out/latest")
        self.assertEqual(self.runs("out"), 1)
        for traces in (["out"], ["out/latest.json"], ["out/latest.json", path], ["out/latest", "out/run-1"]):
            self.assert_self_ms(self.functions(*traces), {"f": 12})
        os.link(path, path.with_name("hard.json"))
        self.assert_self_ms(self.functions("out"), {"f": 24})

    def test_progress_shows_on_a_terminal_only(self):
        for number in range(3):
            self.trace(timed("f", 1), path=f"out/{number}.json")
        self.assertEqual(self.ttrace("report", "out").stderr, "")
        screen, terminal = pty.openpty()
        with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:
            command = [support.TTRACE, "report", self.work.folder / "out"]
            subprocess.run(command, stdout=subprocess.DEVNULL, stderr=stderr, check=True)
            os.write(terminal, b"$")
            text = b""
            while not text.endswith(b"$"):
                text += shown.read(999)
        self.assertRegex(text, rb"Reading trace 3 of 3\r {20,}\r\$")


class OneProcessTwice(TestCase):
    def setUp(self):
        super().setUp()
        self.work.write("out/early.json", made_up.trace(timed("load", 5), timed("serve", 1), process_id=9, duration_ms=6))
        self.work.write("out/late.json", made_up.trace(timed("serve", 8), timed("load", 5), process_id=9, duration_ms=13))

    def test_it_counts_once_at_its_latest(self):
        for traces in (["out"], ["out/late.json", "out/early.json"]):
            self.assert_self_ms(self.functions(*traces), {"serve": 8, "load": 5})
            self.assertRegex(self.ttrace("report", *traces).stderr, "early.json and out/late.json hold the same")

    def test_a_merged_trace_beside_its_parts_adds_nothing(self):
        self.trace(timed("other", 2), path="other.json")
        self.ttrace("merge", "-o", "out/all.json", "out/late.json", "other.json")
        self.assert_self_ms(self.functions("out"), {"serve": 8, "load": 5, "other": 2})

    def test_a_merged_trace_beside_other_tools_traces_adds_nothing(self):
        for name in ("a", "copy"):
            self.work.write(f"build/{name}.json", FOREIGN)
        self.ttrace("merge", "-o", "build/all.json", "build")
        self.assert_self_ms(self.functions("build"), {"f": 8})
        self.assert_self_ms(self.functions("build/all.json", "build/a.json"), {"f": 8})
        self.work.write("build/longer.json", FOREIGN.replace("4000", "5000"))
        self.assert_self_ms(self.functions("build/all.json", "build/longer.json"), {"f": 13})

    def test_the_merge_of_one_trace_is_no_copy(self):
        self.ttrace("merge", "-o", "all.json", "out/late.json")
        self.assert_self_ms(self.functions("all.json", "out/late.json"), {"serve": 8, "load": 5})

    def test_plain_copies_count_with_a_warning(self):
        self.assert_self_ms(self.functions("out/late.json", "out/late.json"), {"serve": 16, "load": 10})
        self.assertIn("both are counted", self.ttrace("report", "out/late.json", "out/late.json").stderr)

    def test_since_leaves_what_came_after(self):
        for later in ("out/late.json", "out"):
            self.assert_self_ms(self.functions("--since", "out/early.json", later), {"serve": 7})

    def test_since_says_that_nothing_ran_in_an_empty_window(self):
        shown = self.ttrace("report", "--since", "out/late.json", "out/late.json").stdout
        self.assertIn("No traced code ran in this window", shown)

    def test_since_leaves_other_processes_whole_and_says_so(self):
        self.trace(timed("child", 2), path="out/child.json")
        self.assert_self_ms(self.functions("--since", "out/early.json", "out"), {"serve": 7, "child": 2})
        self.assertIn("1 of the 2", self.ttrace("report", "--since", "out/early.json", "out").stderr)

    def test_since_needs_an_earlier_trace_of_the_same_process(self):
        self.trace(timed("load", 1), path="other.json")
        self.work.write("foreign.json", '[{"ph": "X", "ts": 0, "dur": 1}]')
        self.assert_refused(["report", "--since", "other.json", "out/late.json"], "another process")
        self.assert_refused(["report", "--since", "foreign.json", "foreign.json"], "another tool")
        self.assert_refused(["report", "--since", "out/late.json", "out/early.json"], "later than")
