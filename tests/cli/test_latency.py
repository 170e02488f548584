"""ttrace latency on made-up traces, other tools' and format 1's."""

import json
import math
import random

import made_up
import support
from made_up import MS, SPAN, event, latency, slow_call, thread, timed

PERCENTS = {"p50_ns": 50, "p90_ns": 90, "p99_ns": 99}


def slice_of(name, start_us, duration_us, **fields):
    return {"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start_us, "dur": duration_us, **fields}


class Latency(made_up.TestCase):
    def assert_describes(self, row, durations, tolerance=0.1):
        ordered = sorted(durations)
        self.assertEqual((row["calls"], row["min_ns"], row["max_ns"]), (len(ordered), ordered[0], ordered[-1]))
        for key, percent in PERCENTS.items():
            true = ordered[math.ceil(len(ordered) * percent / 100) - 1]
            self.assertAlmostEqual(row[key], true, delta=tolerance * true, msg=key)

    def test_percentiles_over_processes_and_runs(self):
        chance, everything = random.Random(1), []
        for run in range(2):
            for pid in range(3):
                durations = [1 + int(chance.lognormvariate(6 + 2 * pid, 2)) for _ in range(500)]
                everything += durations
                self.trace(timed("get", 1), latencies=[latency("get", durations)], pid=pid + 1, path=f"runs/{run}/{pid}.json")
        (row,) = self.json("latency", "runs")["rows"]
        self.assert_describes(row, everything)

    def test_the_edges_of_buckets_are_within_a_tenth(self):
        for duration in (3, 17, 1024, 1151, 2047, 10**12):
            durations = [1, *[duration] * 200, 10**13]
            path = self.trace(timed("get", 1), latencies=[latency("get", durations)])
            self.assert_describes(self.json("latency", path)["rows"][0], durations)

    def server(self):
        slowest = [slow_call(2, 3, "key=a", {"db": 1, "": 2}), slow_call(10, 50, "key=\x1b[2J", {"db": 45, "net": 5})]
        latencies = [
            latency("Map::get", [1000] * 98 + [3 * MS, 50 * MS], slowest),
            latency("Set::get", [10, 20]),
            latency("upload", [70 * MS], kind=SPAN),
        ]
        nodes = timed("Map::get", 60, calls=100), timed("Set::get", 1, calls=2), timed("unfinished", 1)
        return self.trace(*nodes, made_up.sampled("hash", 1, "util"), latencies=latencies, duration_ms=100)

    def test_rows(self):
        answer = self.json("latency", self.server())
        self.assertEqual(list(support.column(answer, "calls").items()), [("upload", 1), ("Map::get", 100), ("Set::get", 2)])
        self.assertNotIn("slowest", answer)
        lines = self.ttrace("latency", "--format", "csv", self.server()).stdout.splitlines()
        self.assertEqual(lines[0], "name,calls,min_ns,p50_ns,p90_ns,p99_ns,max_ns,file,line,span")
        self.assertEqual(lines[3], "Set::get,2,10,10,20,20,20,app.c,1,false")

    def test_one_name(self):
        answer = self.json("latency", "--name", "Map::get", self.server())
        calls = [[call[key] for key in ("start_ns", "duration_ns", "thread", "detail", "categories")] for call in answer["slowest"]]
        self.assertEqual(calls[0], [10 * MS, 50 * MS, "main", "key=\x1b[2J", {"db": 45 * MS, "net": 5 * MS}])
        self.assertEqual(calls[1:], [[2 * MS, 3 * MS, "main", "key=a", {"(none)": 2 * MS, "db": MS}]])
        bins = answer["histogram"]
        self.assertEqual([item["high_ns"] for item in bins[:-1]], [item["low_ns"] for item in bins[1:]])
        self.assertEqual([(item["low_ns"], item["calls"]) for item in bins if item["calls"]], [(1000, 98), (2 * MS, 1), (50 * MS, 1)])

        table = self.ttrace("latency", "--name", "Map::get", self.server()).stdout
        self.assertRegex(table, r"50\.0 ms +0\.010000s .*db 90%, net 10%")
        self.assertIn("--from 0.010000s --until 0.060000s", table)
        self.assertNotIn("\x1b", table)

    def test_names_match_as_patterns(self):
        (row,) = self.json("latency", "--name", "*::get", self.server())["rows"]
        self.assertEqual((row["name"], row["calls"], row["min_ns"], row["max_ns"]), ("*::get", 102, 10, 50 * MS))
        (row,) = self.json("latency", "--name", "unfinished", self.server())["rows"]
        self.assertEqual((row["calls"], row["max_ns"]), (0, None))
        self.assert_refused(["latency", "--name", "Map::gte", self.server()], "'Map::gte'", "'Map::get'")
        self.assert_refused(["latency", "--name", "hash", self.server()], "is a sampled function")

    def test_an_exact_name_wins(self):
        path = self.trace(timed("f", 1), timed("f<int>", 1), latencies=[latency("f<int>", [5, 5]), latency("f", [7])])
        self.assertEqual(support.column(self.json("latency", "--name", "f", path), "calls"), {"f": 1})

    def test_the_ten_slowest_of_several_processes_count_from_the_earliest(self):
        for pid in (1, 2):
            calls = [slow_call(30 * at, 2 * at + pid, f"{pid}") for at in range(10)]
            calls = latency("get", [call["duration_ms"] * MS for call in calls], calls)
            self.trace(timed("get", 200), latencies=[calls], pid=pid, start_ms=1000 * pid, duration_ms=400, path=f"run/{pid}.json")
        slowest = self.json("latency", "--name", "get", "run")["slowest"]
        self.assertEqual([call["duration_ns"] // MS for call in slowest], list(range(20, 10, -1)))
        self.assertEqual([(call["pid"], call["start_ns"] // MS) for call in slowest[:2]], [(2, 1270), (1, 270)])

    def test_since_finds_slow_calls_on_the_timeline(self):
        early, late = [50 * MS] * 10, [2000] * 99 + [5 * MS]
        slowest = [slow_call(50 * at, 50) for at in range(10)]
        common = {"process_id": 7}
        self.trace(timed("get", 500, calls=10), latencies=[latency("get", early, slowest)], duration_ms=600, path="a.json", **common)
        node = timed("get", 501.2, timed("read", 4, category="db", events=[event(701, 705)]), calls=110, events=[event(700, 705, 1)])
        self.trace(thread(node), latencies=[latency("get", early + late, slowest)], duration_ms=800, path="b.json", **common)

        answer = self.json("latency", "--since", "a.json", "--name", "get", "b.json")
        (row,), (call,) = answer["rows"], answer["slowest"]
        self.assertEqual(row["calls"], 100)
        for key, true in (("min_ns", 2000), ("p99_ns", 2000), ("max_ns", 5 * MS)):
            self.assertAlmostEqual(row[key], true, delta=true / 10)
        self.assertEqual((call["start_ns"], call["duration_ns"]), (700 * MS, 5 * MS))
        self.assertAlmostEqual(call["categories"]["db"], 4 * MS, delta=MS / 4)

    def test_another_tools_trace(self):
        events = [slice_of("walk", 1000 * at, 10 + at) for at in range(100)]
        events += [slice_of("walk", 99002, 50), slice_of("read", 99060, 40, cat="io")]
        path = self.work.write("other.json", json.dumps(events))
        answer = self.json("latency", "--name", "walk", path)
        self.assert_describes(answer["rows"][0], [1000 * (10 + at) for at in range(100)], tolerance=0.01)
        self.assertEqual(answer["slowest"][0]["categories"], {"(none)": 69000, "io": 40000})

    def test_a_timeline_alone_leaves_out_what_it_cannot_tell(self):
        text = made_up.trace(timed("get", 30, calls=100, events=[event(0, 2), event(5, 25)]))
        parsed = json.loads(text)
        parsed["ttrace"]["processes"][0][7] = MS // 2  # the granularity
        result = self.ttrace("latency", "--format", "json", self.work.write("old.json", json.dumps(parsed)))
        (row,) = json.loads(result.stdout)["rows"]
        self.assertEqual([row[key] for key in ("calls", "min_ns", "p90_ns", "p99_ns", "max_ns")], [100, None, None, 2 * MS, 20 * MS])
        self.assertIn("lacks the calls below 500", result.stderr)

    def test_nothing_timed(self):
        self.assertIn("'include'", self.ttrace("latency", self.trace(made_up.sampled("hash", 1, "util"))).stdout)
        self.assert_refused(["latency", self.trace(timed("f", 1, calls=None, cpu_ms=1), from_perf=True)], "perf")
        self.assert_refused(["latency"], "needs a TRACE")
