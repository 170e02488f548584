"""How a NAME is matched, names that match nothing, and threads."""

import made_up
from made_up import MS, sampled, thread, timed
from support import column

LIBRARY = timed(
    "main",
    1,
    timed("(anonymous namespace)::load", 2, timed("File::read", 4), timed("Map<int>::get", 8, symbol="_Z3get")),
    timed("serve", 16, timed("Socket::read", 32), timed("Map<long>::get", 64)),
)


class Names(made_up.TestCase):
    def test_a_name_is_matched_as_in_a_filter(self):
        path, load = self.trace(LIBRARY), "(anonymous namespace)::load"
        for name, callers in {
            "load": {"main": 2},
            "*::read": {"serve": 32, load: 4},
            "Map::get": {"serve": 64, load: 8},
            "Map<int>::get": {load: 8},
            "_Z3get": {load: 8},
        }.items():
            with self.subTest(name):
                self.assert_self_ms(self.json("callers", name, path), callers)
        self.assertIn("the 2 functions that match *::read", self.ttrace("callers", "*::read", path).stdout)
        self.assertEqual(self.json("report", "--under", "load", "--ignore", "Map::get", path)["traced_ns"], 6 * MS)
        self.assertEqual(self.json("diff", "--under", "load", path, path)["base_ns"], 14 * MS)

    def test_an_exact_name_wins(self):
        path = self.trace(timed("get", 1), timed("get<int>", 2), timed("V::operator*", 4), timed("V::operator*=", 8))
        for name, ms in (("get", 1), ("V::operator*", 4)):
            self.assertEqual(self.json("callers", name, path)["traced_ns"], ms * MS)
        other = self.trace(timed("get<long>", 16), path="other.json")
        self.assertIn("some traces have the very name", self.ttrace("callers", "get", path, other).stderr)

    def test_filter_names_that_matched_in_no_process(self):
        first = self.trace(timed("f", 1), rules={"f": True, "prase": False, "g": False, "emti": False}, path="1.json")
        second = self.trace(timed("g", 1), rules={"f": False, "prase": False, "g": True}, path="2.json")
        self.assertIn("In the filter, prase and emti matched nothing", self.ttrace("report", first, second).stdout)
        self.assertEqual(self.json("report", first, second)["unmatched_names"], ["prase", "emti"])
        self.assertNotIn("matched nothing", self.ttrace("report", self.trace(timed("f", 1), rules={"f": True, "lib:calloc": False})).stdout)

    def test_callers_says_why_it_has_none(self):
        path = self.trace(sampled("find", 5, "dict", via="db"))
        self.assertRegex(self.ttrace("callers", "--by", "function", "find", path).stdout, "no stack.*ttrace run --perf")
        self.assertIn("ttrace run --perf", self.ttrace("callers", "--by", "function", "--format", "json", "find", path).stderr)
        self.assertNotIn("--perf", self.ttrace("callers", "find", path).stdout)


class Categories(made_up.TestCase):
    def regrouped(self, rules, *nodes, **process):
        return self.json("report", "--categories", self.work.write("new.filter", rules), self.trace(*nodes, **process))

    def test_a_file_is_matched_from_the_filters_folder(self):
        for folder in ("lib/src", f"{self.work.folder}/lib/src"):
            report = self.regrouped("category lib file:lib/src/", timed("f", 2, file="work.c", folder=folder), timed("g", 1))
            self.assert_self_ms(report, {"lib": 2, "(none)": 1})

    def test_a_library_is_matched_by_lib_alone(self):
        nodes = sampled("malloc", 2, "old", file="(library)", line=0, library=True), sampled("main", 1, "old")
        self.assert_self_ms(self.regrouped("category alloc lib:ma*\ncategory own *", *nodes), {"alloc": 2, "own": 1})

    def test_a_name_that_matches_nothing_is_named(self):
        rules = self.work.write("new.filter", "category c main mian ser* nothing* lib:calloc")
        self.assertRegex(self.ttrace("report", "--categories", rules, self.trace(LIBRARY)).stderr, "matches mian\n$")


class Threads(made_up.TestCase):
    def pool(self):
        def worker(tid, ms):
            barrier = timed("barrier", 90 - ms, category="(openmp)", calls=0)
            return thread(timed("phase", ms, barrier), timed("other", tid), name=f"worker-{tid}", tid=tid)

        return self.trace(worker(1, 10), worker(2, 20), worker(3, 90), thread(timed("log", 500), name="log", tid=4))

    def test_thread(self):
        for names, rows in {
            ("log",): ["log (4)"],
            ("2", "log (4)"): ["log (4)", "worker-2 (2)"],
            ("worker*",): ["worker-3 (3)", "worker-2 (2)", "worker-1 (1)"],
        }.items():
            options = [f"--thread={name}" for name in names]
            self.assertEqual(list(column(self.json("report", "--by", "thread", *options, self.pool()), "name")), rows)
        report = self.json("report", "--by", "function", "--thread", "1", "--under", "phase", self.pool())
        self.assert_self_ms(report, {"barrier": 80, "phase": 10})
        self.assertEqual(report["left_out_ns"], 686 * MS)
        self.assert_refused(["report", "--thread", "wroker", self.pool()], "'wroker'", "--by thread")

    def test_the_imbalance_of_a_phase_is_that_of_its_work(self):
        for options in ([], ["--ignore", "(openmp)"]):
            report = self.json("report", "--by", "thread", "--under", "phase", *options, self.pool())
            self.assertEqual(report["imbalance"], {"mean_ns": 40 * MS, "min_ns": 10 * MS, "max_ns": 90 * MS, "ratio": 2.25})
        text = self.ttrace("report", "--by", "thread", "--under", "phase", self.pool()).stdout
        self.assertIn("3 threads, not counting (openmp): the longest, worker-3 (3), has 2.25 times", text)

    def test_threads_that_share_a_row_count_one_by_one(self):
        path = self.trace(thread(timed("f", 60)), thread(timed("f", 90), name="worker", tid=0, count=9))
        self.assertEqual(self.json("report", "--by", "thread", path)["imbalance"]["ratio"], 4)
