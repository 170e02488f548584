"""Chrome traces that ttrace did not write."""

import json
import random
from collections import Counter

import made_up
import support

US = 1000


def event(phase, name, ts, **fields):
    return {"ph": phase, "name": name, "ts": ts, "pid": 1, "tid": 2, **fields}


def complete(name, start, end, **fields):
    return event("X", name, start, dur=end - start, **fields)


class TestCase(made_up.TestCase):
    def report(self, trace, by="function"):
        """The report, which must be that of the trace after a merge, too."""
        path = self.work.write("other.json", trace if isinstance(trace, str) else json.dumps(trace))
        self.ttrace("merge", "-o", "merged.json", path)
        answer = support.report(path, by=by)
        self.assertEqual(support.report(self.work.folder / "merged.json", by=by), answer)
        return answer

    def assert_self_us(self, answer, expected):
        self.assertEqual({row["name"]: row["self_ns"] / US for row in answer["rows"]}, expected)


class Forms(TestCase):
    NESTED = [complete("outer", 0, 100), complete("inner", 10, 40), complete("inner", 50, 60)]

    def test_every_form_gives_the_same_figures(self):
        items = ",\n".join(map(json.dumps, self.NESTED))
        pairs = [event("B", "outer", 0), event("B", "inner", 10), event("E", "", 40)]
        pairs += [event("B", "inner", 50), event("E", "inner", 60), event("E", "outer", 100)]
        noise = [{}, event("i", "tick", 5), event("C", "memory", 5, args={"value": [1, {}]})]
        forms = {
            "object": {"otherData": {"traceEvents": 1}, "traceEvents": self.NESTED, "displayTimeUnit": "ns"},
            "array": self.NESTED,
            "never closed": f"[{items}\n",
            "never closed, with a comma": f"[{items},\n",
            "closed after a comma": f"[{items},\n]\n",
            "out of order": self.NESTED[::-1],
            "pairs": pairs,
            "pairs out of order": pairs[::-1],
            "pairs and whole slices": [pairs[0], *self.NESTED[1:], pairs[-1]],
            "other phases": noise + self.NESTED,
            "all strings": [{key: str(value) for key, value in item.items()} for item in self.NESTED],
            "named ids": [{**item, "pid": "GPU", "tid": -7} for item in self.NESTED],
            "no ids": [{key: item[key] for key in ("ph", "name", "ts", "dur")} for item in self.NESTED],
            "since 1970": [{**item, "ts": item["ts"] + 1798214400123456} for item in self.NESTED],
            "negative": [{**item, "ts": item["ts"] - 55.125} for item in self.NESTED],
        }
        for name, trace in forms.items():
            with self.subTest(name):
                answer = self.report(trace)
                self.assert_self_us(answer, {"outer": 60, "inner": 40})
                self.assertEqual(support.column(answer, "calls"), {"outer": 1, "inner": 2})
                self.assertEqual(support.column(answer, "total_ns"), {"outer": 100 * US, "inner": 40 * US})
                self.assertTrue(answer["complete"])

    def test_a_cut_or_bad_event_is_refused(self):
        for text, phrase in [
            (json.dumps(self.NESTED)[:-9], "cut short"),
            (json.dumps({"traceEvents": self.NESTED})[:-2], "cut short"),
            (json.dumps([*self.NESTED, event("X", "f", "soon", dur=1)]), 'event 3 has no valid "ts"'),
            (json.dumps([event("X", "f", 0, dur=1e300)]), 'event 0 has no valid "dur"'),
            (json.dumps({"traceEvents": [7]}), "item 0"),
        ]:
            self.assert_refused(["report", self.work.write("bad.json", text)], "bad.json: ", phrase)

    def test_a_trace_with_no_slices_has_no_rows(self):
        self.assertEqual(self.report({"traceEvents": []})["rows"], [])

    def test_slices_that_never_end_last_to_the_end_of_the_trace(self):
        answer = self.report([event("B", "begun", 0), event("X", "open", 10, dur=-1), complete("last", 20, 50)])
        self.assert_self_us(answer, {"begun": 10, "open": 10, "last": 30})
        self.assertFalse(answer["complete"])
        self.assertIn("slices of other.json (1) never end", self.ttrace("report", "other.json").stdout)

    def test_what_cannot_be_used_is_counted(self):
        answer = self.report([event("E", "stray", 0), complete("backwards", 9, 4), complete("f", 1, 3)])
        self.assert_self_us(answer, {"f": 2})
        self.assertEqual(answer["lost_events"], 2)
        self.ttrace("merge", "-o", "all.json", "other.json")
        for path in ("other.json", "all.json"):
            shown = self.ttrace("report", path).stdout
            self.assertIn("(2): an end had no begin", shown)
            self.assertNotIn("nested too deep", shown)

    def test_ids_that_are_text_get_no_number(self):
        trace = [complete("f", 0, us, pid="GPU", tid=tid) for us, tid in ((30, "stream"), (20, "a"), (10, "b"))]
        trace += [event("M", "thread_name", 0, pid="GPU", tid=tid, args={"name": "copy"}) for tid in "ab"]
        self.assert_self_us(self.report(trace, by="process"), {"GPU": 60})
        self.assertEqual([row["name"] for row in self.report(trace, by="thread")["rows"]], ["stream", "copy", "copy"])

    def test_threads_and_processes_have_their_names(self):
        trace = [complete("f", 0, 30), complete("f", 0, 20, tid="2"), complete("f", 0, 7, pid=5)]
        trace += [event("M", "thread_name", 0, args={"name": "io"})]
        trace += [event("M", "process_name", 0, tid=0, args={"name": "app"})]
        self.assert_self_us(self.report(trace, by="thread"), {"io (2)": 30, "other.json (2)": 7})
        self.assert_self_us(self.report(trace, by="process"), {"app (1)": 30, "other.json (5)": 7})

    def test_categories_are_inherited(self):
        trace = [complete("a", 0, 100, cat="gc"), complete("b", 10, 60), complete("c", 20, 30, cat="io")]
        self.assert_self_us(self.report(trace, by="category"), {"gc": 90, "io": 10})
        self.assert_self_us(self.json("callers", "io", "other.json"), {"gc": 10})

    def test_async_events_are_spans(self):
        trace = [event("b", "request", 0, id=1), event("b", "request", 5, id=2), complete("f", 0, 10)]
        trace += [event("e", "request", 20, id=1, tid=3), event("e", "request", 45, id=2)]
        self.assert_self_us(self.report(trace), {"f": 10})
        merged = json.loads((self.work.folder / "merged.json").read_text())["traceEvents"]
        self.assertEqual([item["dur"] for item in merged if item["name"] == "Total request"], [60])

    def test_the_events_of_a_ttrace_trace_are_enough(self):
        self.report(self.NESTED)
        events = json.loads((self.work.folder / "merged.json").read_text())["traceEvents"]
        self.assert_self_us(self.report(events), {"outer": 60, "inner": 40})


class Tools(TestCase):
    def merged(self, *paths):
        return json.loads(self.ttrace("merge", "-o", "-", *paths).stdout)["traceEvents"]

    def test_rows_that_repeat_others_are_left_out(self):
        span = complete("PyTorch Profiler (0)", 0, 90, cat="Trace", pid="Spans", tid="PyTorch Profiler")
        path = complete("action 'Linking app'", 10, 50, cat="critical path component", tid=0)
        answer = self.report([span, path, complete("work", 10, 50), complete("own", 60, 70, cat="Trace")])
        self.assert_self_us(answer, {"work": 40, "own": 10})
        self.assertEqual(answer["processes"], 1)

    def test_a_base_time_aligns_a_merge(self):
        for name, base_ns, ts in ("a", 1798214400_000_000_000, 7000), ("b", 1798214400_005_000_000, 3000):
            trace = {"traceEvents": [complete(name, ts, ts + 10)], "baseTimeNanoseconds": base_ns}
            self.work.write(f"{name}.json", json.dumps(trace))
        starts = {item["name"]: item["ts"] for item in self.merged("a.json", "b.json") if item["name"] in "ab"}
        self.assertEqual(starts, {"a": 0, "b": 1000})

    def test_a_span_may_end_in_another_process_unless_its_id_is_local(self):
        trace = []
        for name, ids in ("global", {"id2": {"global": "7"}}), ("plain", {"id": 7}), ("local", {"id2": {"local": 7}}):
            trace += [event("b", name, 0, **ids), event("e", name, 30, pid=5, **ids)]
        trace += [event(phase, "own", ts, id=1, pid=pid) for phase, ts, pid in zip("bbee", (0, 1, 2, 9), (1, 5, 1, 5))]
        events = self.merged(self.work.write("spans.json", json.dumps(trace)))
        totals = [(item["name"], item["pid"], item["dur"]) for item in events if item["name"].startswith("Total")]
        expected = [("Total global", 1, 30), ("Total plain", 1, 30), ("Total own", 1, 2), ("Total own", 5, 8)]
        self.assertCountEqual(totals, expected)

    def test_an_unused_string_may_have_any_size(self):
        texts = ["x" * 5_000_000, 'cpu "0"\\é\n' * 500_000, "\\" * 3_000_000]
        for text in texts:
            self.assert_self_us(self.report({"systemTraceEvents": text, "traceEvents": Forms.NESTED[:1]}), {"outer": 100})
        for shift in range(460, 512):  # so that a read ends at every place in the key and in an escape
            trace = {"pad": " " * shift, "systemTraceEvents": 'é\\"' * 300, "traceEvents": Forms.NESTED[:1]}
            self.assertEqual(support.report(self.work.write("shifted.json", json.dumps(trace)))["traced_ns"], 100 * US)
        cut = json.dumps({"traceEvents": [], "systemTraceEvents": texts[0]})[:-9]
        self.assert_refused(["report", self.work.write("cut.json", cut)], f"stops at byte {len(cut)}")

    def test_cpu_time_is_not_known(self):
        self.work.write("other.json", json.dumps(Forms.NESTED))
        nodes = json.loads(self.ttrace("merge", "-o", "-", "other.json").stdout)["ttrace"]["nodes"]
        self.assertEqual([node[10:11] for node in nodes], [[], []])


class Pairs(TestCase):
    def test_slices_that_touch_are_paired_in_any_order(self):
        slices = [("root", 0, 100), ("first", 0, 30), ("leaf", 20, 30), ("second", 30, 100), ("empty", 30, 30)]
        slices += [("inner", 30, 45), ("next", 100, 120)]
        edges = [event(phase, name, ts) for name, *times in slices for phase, ts in zip("BE", times)]
        expected = {"root": 0, "first": 20, "leaf": 10, "second": 55, "empty": 0, "inner": 15, "next": 20}
        chance = random.Random(1)
        for _ in range(25):
            chance.shuffle(edges)
            answer = support.report(self.work.write("pairs.json", json.dumps(edges)), by="function")
            self.assert_self_us(answer, expected)
            self.assertEqual((answer["overlaps"], answer["lost_events"], answer["complete"]), (0, 0, True))

    def test_ends_with_no_names_go_by_the_order_of_the_file(self):
        def edges(*items):
            return [event("B" if name else "E", name, ts) for name, ts in items]

        in_order = edges(("outer", 0), ("empty", 5), ("", 5), ("", 20))
        self.assert_self_us(self.report(in_order), {"outer": 20, "empty": 0})
        later_first = edges(("second", 3), ("", 10), ("first", 0), ("", 3))
        self.assert_self_us(self.report(later_first), {"first": 3, "second": 7})


class Overlaps(TestCase):
    def test_the_later_slice_has_the_overlap_and_goes_on_one_level_up(self):
        answer = self.report([complete("root", 0, 100), complete("a", 10, 50), complete("b", 30, 80)])
        self.assert_self_us(answer, {"root": 30, "a": 20, "b": 50})
        self.assertEqual(support.column(answer, "calls")["b"], 1)
        self.assertEqual(answer["overlaps"], 1)
        self.assert_self_us(self.json("callers", "--by", "function", "b", "other.json"), {"a": 20, "root": 30})

    def test_rounding_errors_are_no_overlaps(self):
        answer = self.report([complete("a", 0, 50), complete("child", 20, 51), complete("next", 49, 90)])
        self.assert_self_us(answer, {"a": 20, "child": 29, "next": 41})
        self.assertEqual(support.column(answer, "total_ns")["a"], 49 * US)
        self.assertEqual(answer["overlaps"], 0)

    def test_of_equal_slices_clang_writes_the_child_first(self):
        events = [complete("first", 0, 10), complete("second", 0, 10)]
        self.assert_self_us(self.report(events), {"first": 0, "second": 10})
        self.assert_self_us(self.report({"traceEvents": events, "beginningOfTime": 1}), {"first": 10, "second": 0})

    def test_each_instant_belongs_to_the_slice_that_started_last(self):
        chance = random.Random(1)
        for _ in range(10):
            starts = chance.sample(range(0, 1000, 10), 40)
            slices = [(start, start + 10 * chance.randint(1, 30), chance.choice("abcd")) for start in starts]
            expected = Counter(dict.fromkeys((name for *_, name in slices), 0))
            for now in range(0, 1300, 10):
                if around := [item for item in slices if item[0] <= now < item[1]]:
                    expected[max(around)[2]] += 10
            self.assert_self_us(self.report([complete(name, start, end) for start, end, name in slices]), expected)

    def test_a_long_staircase_does_not_explode(self):
        answer = self.report([complete(f"step {step}", 10 * step, 10 * step + 9000) for step in range(900)])
        self.assertEqual(answer["overlaps"], 899)
        self.assertLess((self.work.folder / "merged.json").stat().st_size, 20_000_000)


class Clang(TestCase):
    def test_headers_are_slices_also_where_they_are_async(self):
        def source(start, end, header):
            fields = {"cat": "Source", "id": 0}
            return [event("b", "Source", start, args={"detail": header}, **fields), event("e", "Source", end, **fields)]

        events = [*source(10, 20, "inner.h"), *source(10, 50, "outer.h"), complete("Frontend", 0, 100)]
        events += [complete("Total Frontend", 0, 100, tid=3, args={"count": 1, "avg ms": 0})]
        answer = self.report({"traceEvents": events, "beginningOfTime": 1}, by="detail")
        self.assert_self_us(answer, {"(none)": 60, "Source: outer.h": 30, "Source: inner.h": 10})
        self.assertEqual(self.json("report", "other.json")["by"], "function")

    def test_a_real_build(self):
        clangs = [compiler for compiler in support.COMPILERS if compiler.family == "clang"]
        if not clangs:
            self.skipTest("there is no Clang")
        self.work.write("box.h", "#include <cstddef>\ntemplate <class T> struct box { T get() { return T(); } };")
        self.work.write("a.cc", '#include "box.h"\nint f() { return box<int>().get(); }')
        compile_us = 0
        for clang in clangs:
            folder = self.work.folder / "build" / clang.name
            folder.mkdir(parents=True)
            self.work.run(clang.cxx, "-ftime-trace", "-ftime-trace-granularity=0", "-c", "a.cc", "-o", folder / "a.o")
            events = json.loads((folder / "a.json").read_text())["traceEvents"]
            compile_us += sum(item["dur"] for item in events if item.get("name") == "ExecuteCompiler")

        build = self.work.folder / "build"
        phases, details = support.report(build), support.column(support.report(build, by="detail"), "calls")
        self.assertEqual(phases["traced_ns"], compile_us * US)
        self.assertEqual([row for row in phases["rows"] if row["name"].startswith("Total")], [])
        self.assertEqual(details["Source: ./box.h"], len(clangs))
        self.assertEqual(details["InstantiateClass: box<int>"], len(clangs))
