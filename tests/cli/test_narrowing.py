"""--ignore, --under and --categories."""

import made_up
from made_up import BLOCK, MS, sampled, thread, timed
from support import column

SERVER = timed(
    "worker",
    1,
    timed("wait", 900, category="idle"),
    timed("handle", 10, timed("log", 4, timed("worker", 2)), sampled("hash", 20, "util"), category="request"),
    timed("log", 8),
)


class Narrowing(made_up.TestCase):
    def report(self, *options, by="function", tree=SERVER):
        return self.json("report", "--by", by, *options, self.trace(thread(tree, untraced_ms=5)))

    def test_ignore_a_category_and_a_function(self):
        answer = self.report("--ignore", "idle", "--ignore", "log")
        self.assert_self_ms(answer, {"hash": 20, "handle": 10, "worker": 3})
        self.assertEqual(column(answer, "total_ns"), {"hash": None, "handle": 32 * MS, "worker": 33 * MS})
        self.assertEqual((answer["left_out_ns"], answer["thread_ns"]), (912 * MS, 950 * MS))

    def test_a_process_that_only_waited_keeps_its_row(self):
        self.trace(timed("work", 9), timed("wait", 1), pid=1, path="job/1.json")
        self.trace(timed("wait", 10), pid=2, path="job/2.json")
        self.trace(pid=3, path="job/launcher.json")
        answer = self.json("report", "--by", "process", "--ignore", "wait", "job")
        self.assert_self_ms(answer, {"app (1)": 9, "app (2)": 0})
        self.assertEqual(answer["imbalance"]["ratio"], 2)

    def test_a_rank_with_no_traced_time_keeps_its_row(self):
        self.trace(timed("work", 9), pid=1, rank=0, path="job/1.json")
        self.trace(pid=2, rank=1, path="job/2.json")
        self.assertEqual(self.json("report", "--by", "process", "job")["imbalance"]["ratio"], 2)
        self.assertEqual(self.json("diff", "--by", "process", "job", "job")["rows"][0]["name"], "app (rank 0)")

    def test_under(self):
        answer = self.report("--under", "handle")
        self.assert_self_ms(answer, {"hash": 20, "handle": 10, "log": 4, "worker": 2})
        self.assertEqual((column(answer, "calls")["worker"], column(answer, "total_ns")["worker"]), (1, 2 * MS))

    def test_under_keeps_the_callers(self):
        answer = self.json("callers", "--by", "function", "--under", "log", "log", self.trace(SERVER))
        self.assert_self_ms(answer, {"worker": 8, "handle": 4})

    def test_names_are_checked(self):
        path = self.trace(SERVER)
        self.assert_refused(["report", "--ignore", "idel", path], "--ignore", "'idel'", "'idle'")
        self.assert_refused(["report", "--under", "hash", path], "'hash' is a sampled function, not a timed scope")
        self.assert_refused(["diff", "--under", "Handle", path, path], "the nearest are 'handle'")

    def test_a_name_need_only_be_in_one_trace(self):
        paths = self.trace(timed("f", 1), path="a.json"), self.trace(SERVER)
        self.assertEqual(self.json("report", "--under", "wait", *paths)["traced_ns"], 900 * MS)

    def test_categories_are_inherited_afresh(self):
        rules = self.work.write("new.filter", "category pool worker\ncategory output log\n")
        self.assert_self_ms(self.report("--categories", rules, by="category"), {"pool": 933, "output": 12})
        answer = self.json("callers", "--categories", rules, "pool", self.trace(SERVER))
        self.assert_self_ms(answer, {"(none)": 931, "output": 2})

    def test_a_block_keeps_its_category_unless_the_filter_gives_one(self):
        tree = timed("f", 1, *(timed(name, ms, category="io", kind=BLOCK) for name, ms in (("a", 2), ("b", 4))))
        rules = self.work.write("new.filter", "category disk b")
        self.assert_self_ms(self.report("--categories", rules, by="category", tree=tree), {"disk": 4, "io": 2, "(none)": 1})

    def test_a_sampled_caller_follows_its_category_unless_that_is_split(self):
        callers = [sampled("lex", 1, "lexer"), sampled("expr", 1, "parser"), sampled("stmt", 1, "parser")]
        paid = [sampled("hash", 6, "util", via="lexer"), sampled("hash", 3, "util", via="parser")]
        rules = self.work.write("new.filter", "category all *\ncategory front lex expr\ncategory hashing hash")
        answer = self.json("callers", "--categories", rules, "hashing", self.trace(timed("main", 1, *callers, *paid)))
        self.assert_self_ms(answer, {"front": 6, "all": 3})

    def test_bad_filters(self):
        path = self.trace(SERVER)
        self.work.write("bad.filter", "\ninclde f\n")
        self.work.write("none.filter", "include f\n")
        for name, phrase in (("bad", ":2: unknown rule"), ("none", "'category' rule"), ("missing", "No such file")):
            self.assert_refused(["report", "--categories", f"{name}.filter", path], f"{name}.filter", phrase)

    def test_a_missing_filter_is_named_safely_and_with_no_advice_on_builds(self):
        result = self.ttrace("report", "--categories", "gone\x1b", self.trace(SERVER), status=2)
        self.assertEqual(result.stderr, "ttrace: gone\\x1b: cannot read the filter: No such file or directory\n")

    def test_a_filter_that_matches_nothing_gets_a_warning(self):
        paths = self.trace(SERVER), self.trace(timed("f", 1), path="other.json")
        for pattern, warns in (("lgo", True), ("log", False)):
            rules = self.work.write("new.filter", f"category output {pattern}")
            result = self.ttrace("report", "--categories", rules, *paths)
            self.assertEqual("matches no recorded function" in result.stderr, warns)

    def test_a_second_since_is_refused(self):
        path = self.trace(SERVER)
        self.assert_refused(["report", "--since", path, "--since", path, path], "--since may be given only once")
