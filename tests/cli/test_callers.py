"""`ttrace callers`."""

import made_up
from made_up import MS, detail, sampled, timed
from support import column


class Callers(made_up.TestCase):
    def test_a_helper_with_no_category_is_paid_for_by_those_it_inherits(self):
        path = self.trace(
            timed(
                "main",
                1,
                timed("parse", 1, timed("helper", 30, calls=3), category="parser"),
                timed("emit", 1, timed("helper", 6, detail("x", 4)), category="output"),
                category="driver",
            ),
            timed("helper", 2),
        )
        answer = self.json("callers", "helper", path)
        self.assert_self_ms(answer, {"parser": 30, "output": 10, "(none)": 2})
        self.assertEqual(column(answer, "calls"), {"parser": 3, "output": 2, "(none)": 1})
        answer = self.json("callers", "--by", "function", "helper", path)
        self.assert_self_ms(answer, {"parse": 30, "emit": 10, "(none)": 2})

    def test_sampled_code_under_sampled_code(self):
        path = self.trace(timed("main", 1, *(sampled("hash", ms, "util", via=via) for ms, via in ((75, "a"), (25, "b")))))
        for name in ("hash", "util"):
            answer = self.json("callers", name, path)
            self.assert_self_ms(answer, {"a": 75, "b": 25})
            self.assertEqual(column(answer, "estimated"), {"a": True, "b": True})
            self.assert_self_ms(self.json("callers", "--by", "function", name, path), {"main": 100})

    def test_a_category_is_not_its_own_caller(self):
        heap = timed("alloc", 2, timed("grow", 3, timed("copy", 4)), category="heap")
        answer = self.json("callers", "--by", "function", "heap", self.trace(timed("parse", 1, heap, category="parser")))
        self.assert_self_ms(answer, {"parse": 9})
        self.assertEqual((answer["rows"][0]["category"], answer["rows"][0]["total_ns"]), ("parser", 9 * MS))

    def test_recursion(self):
        path = self.trace(timed("main", 1, timed("a", 2, timed("a", 4, timed("b", 8, timed("a", 16))))))
        self.assert_self_ms(self.json("callers", "a", path), {"b": 16, "main": 6})

    def test_a_category_beats_a_function_of_its_name_in_any_trace(self):
        paths = self.trace(timed("io", 1), path="1.json"), self.trace(timed("read", 2, category="io"), path="2.json")
        answer = self.json("callers", "io", *paths)
        self.assertEqual((answer["kind"], answer["traced_ns"]), ("category", 2 * MS))

    def test_an_unknown_name_gets_the_nearest(self):
        names = ["parse", "emit", "main", "write", "llvm::detail::SmallVector<int, 4>::push_back"]
        path = self.trace(*(timed(name, 1) for name in names))
        self.assert_refused(["callers", "prase", path], "'prase'", "the nearest are 'parse', ")
        self.assert_refused(["callers", "push_back", path], f"the nearest are '{names[-1]}', ")

    def test_a_namesake_in_another_file_is_a_caller(self):
        path = self.trace(timed("main", 1, timed("init", 2, timed("init", 4, file="b.c"), file="a.c")))
        self.assert_self_ms(self.json("callers", "init", path), {"init": 4, "main": 2})
