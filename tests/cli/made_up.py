"""Traces with made-up call trees, whose figures are exact, and the command that reads them."""

import itertools
import json
import struct
from dataclasses import dataclass, field

import support

MS = 1_000_000
TIMED, SAMPLED, BLOCK, SPAN, COUNTER, MARK = range(6)  # a site's kinds
SCOPE_NODE, DETAIL_NODE, SAMPLED_NODE = 0, 1, 2
LOSSES = ("scopes", "paths", "timeline", "names", "details", "samples")

process_ids = itertools.count(1)


def ns(ms):
    return None if ms is None else round(ms * MS)


@dataclass
class Node:
    name: str
    self_ms: float
    children: tuple = ()
    calls: int = 1
    category: str = ""
    file: str = "app.c"
    line: int = 1
    symbol: str = ""
    kind: int = TIMED
    via: str = ""  # the category of sampled code between the parent and this
    detail: str = ""  # makes it a part of its parent
    folder: str = ""
    library: bool = False
    cpu_ms: float = None
    unsampled_ms: float = 0
    margin_ms: object = None  # one for all, or (wall, cpu, wait); by default 0, or unknown for an estimate
    waits: dict = field(default_factory=dict)  # from a name to milliseconds; needs cpu_ms
    stretches: tuple = ()  # of stretch()
    events: tuple = ()  # of event(): those of its calls that are on the timeline


def timed(name, self_ms, *children, **fields):
    return Node(name, self_ms, children, **fields)


def sampled(name, self_ms, category, **fields):
    return Node(name, self_ms, calls=None, category=category, kind=SAMPLED, **fields)


def detail(text, self_ms, *children, calls=1, **fields):
    return Node("", self_ms, children, calls, detail=text, **fields)


def stretch(start_ms, end_ms, self_ms=None, cpu_ms=None, wait="", samples=None):
    """By default it fills its interval with a sample a millisecond: of CPU time, or of `wait` if that is given."""
    self_ms = end_ms - start_ms if self_ms is None else self_ms
    cpu_ms = (0 if wait else self_ms) if cpu_ms is None else cpu_ms
    return ns(start_ms), ns(end_ms), samples or max(1, round(self_ms)), ns(self_ms), ns(cpu_ms), wait


def event(start_ms, end_ms, self_ms=None, giver=0, given_ms=0):
    return ns(start_ms), ns(end_ms), ns(end_ms - start_ms if self_ms is None else self_ms), giver, ns(given_ms)


def thread(*roots, name="main", tid=100, count=1, untraced_ms=0, cpu_ms=None, life_ms=(0, 0), counters=(), marks=()):
    """`life_ms` is its start and end. A counter is (name, ms, value), and a mark is (text, ms)."""
    return dict(locals())


def slow_call(start_ms, duration_ms, detail="", categories=None, tid=100, thread_name="main"):
    """`categories` goes from a name to milliseconds."""
    return dict(locals())


def latency(name, durations_ns, slowest=(), kind=TIMED):
    """The calls of the timed function or span of that name. `slowest` is a list of slow_call()."""
    return dict(locals())


def bucket_of(duration_ns):
    """Its index and bounds, with eight buckets to a power of two."""
    shift = max(0, duration_ns.bit_length() - 4)
    top = duration_ns >> shift
    return 8 * shift + top, top << shift, (top + 1) << shift


def variances(node, estimated):
    if node.margin_ms is None:
        return [None if estimated else 0] * 3
    margins = node.margin_ms if isinstance(node.margin_ms, tuple) else (node.margin_ms,) * 3
    return [round((margin * 1000 / 1.96) ** 2) for margin in margins]


def with_differences(rows, start):
    """A start and an end, at that column, are stored as differences from the one before."""
    last = 0
    for row in rows:
        yield [*row[:start], row[start] - last, row[start + 1] - row[start], *row[start + 2 :]]
        last = row[start + 1]


class Tables:
    def __init__(self):
        self.strings, self.sites = {"": 0}, {}
        self.threads, self.spans, self.nodes, self.waits, self.stretches, self.events = [], [], [], [], [], []
        self.latencies, self.buckets, self.slow_calls, self.slow_parts = [], [], [], []

    def string(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def site(self, node):
        texts = [self.string(text) for text in (node.name, node.symbol, node.file)]
        row = (*texts, node.line, self.string(node.category), node.kind, self.string(node.folder), int(node.library))
        return self.sites.setdefault(row, len(self.sites))

    def site_named(self, name, kind):
        known = [index for row, index in self.sites.items() if (row[0], row[5]) == (self.string(name), kind)]
        return known[0] if known else self.site(Node(name, 0, kind=kind))

    def add_node(self, node, tid, parent, site, context):
        if not node.detail:
            site = self.site(node)
        for category in (node.via, node.category):
            if category and category != context[0]:
                context = (category, context[0])
        kind = DETAIL_NODE if node.detail else SAMPLED_NODE if node.kind == SAMPLED else SCOPE_NODE
        estimated = any(other.kind == SAMPLED for other in (node, *node.children))
        texts = [self.string(text) for text in (*context, node.detail)]
        index = len(self.nodes)
        row = [len(self.threads), parent, site, ns(node.self_ms), node.calls, *texts, kind, int(estimated)]
        self.nodes.append([*row, ns(node.cpu_ms), ns(node.unsampled_ms), *variances(node, estimated)])
        self.waits += [[index, self.string(name), ns(ms)] for name, ms in node.waits.items()]
        self.stretches += [[index, *figures, self.string(wait)] for *figures, wait in node.stretches]
        self.events += [[0, tid, site, *call[:3], texts[0], texts[2], *call[3:]] for call in node.events]
        for child in node.children:
            self.add_node(child, tid, index, site, context)

    def add_thread(self, roots, name, tid, count, untraced_ms, cpu_ms, life_ms, counters, marks):
        first = len(self.nodes)
        for root in roots:
            self.add_node(root, tid, None, None, ("", ""))
        lifetime = sum(node[3] for node in self.nodes[first:]) + ns(untraced_ms)
        cpu_times = [node[10] for node in self.nodes[first:]]
        cpu_ns = sum(cpu_times) if cpu_ms is None and cpu_times and None not in cpu_times else ns(cpu_ms)
        self.threads.append([0, tid, self.string(name), count, lifetime, cpu_ns, *map(ns, life_ms)])
        for text, ms, value in counters:
            bits = int.from_bytes(struct.pack("<d", value), "little")
            self.events.append([0, tid, self.site_named(text, COUNTER), ns(ms), ns(ms), bits])
        self.events += [[0, tid, self.site_named(text, MARK), ns(ms), ns(ms)] for text, ms in marks]

    def add_latency(self, name, durations_ns, slowest, kind):
        index, site = len(self.latencies), self.site_named(name, kind)
        self.latencies.append([0, site, len(durations_ns), min(durations_ns), max(durations_ns)])
        if kind == SPAN:
            self.spans.append([0, site, len(durations_ns), sum(durations_ns)])
        for bucket, calls in itertools.groupby(map(bucket_of, sorted(durations_ns))):
            self.buckets.append([index, *bucket, len(list(calls))])
        for call in slowest:
            parts = (call["categories"] or {}).items()
            self.slow_parts += [[len(self.slow_calls), self.string(category), ns(ms)] for category, ms in parts]
            row = [index, call["tid"], self.string(call["thread_name"]), ns(call["start_ms"]), ns(call["duration_ms"])]
            self.slow_calls.append([*row, self.string(call["detail"])])

    def duration_ns(self):
        ends = [row[2] for row in self.stretches] + [row[4] for row in self.events]
        return max([MS, *ends, *(max(row[4] // max(1, row[3]), row[7]) for row in self.threads)])

    def as_json(self):
        plain = ("threads", "spans", "nodes", "waits", "latencies", "buckets", "slow_calls", "slow_parts")
        return {
            "sites": list(self.sites),
            **{name: getattr(self, name) for name in plain},
            "stretches": list(with_differences(self.stretches, 1)),
            "events": list(with_differences(self.events, 3)),
            "strings": list(self.strings),
        }


def trace(
    *parts, name="app", pid=100, host="host", rank=None, complete=True, cost_ns=0, overlaps=0, lost=None,
    process_id=None, start_ms=0, duration_ms=None, blind_spots=0, from_perf=False, rules=None, latencies=(),
    ran_sampled_code=False, was_paused=False,
):  # fmt: skip
    """The text of one process's trace. `parts` are its threads, or its only thread's roots. `start_ms` places it among
    other processes, `rules` goes from a name to whether it matched, and `latencies` is a list of latency()."""
    tables = Tables()
    for part in parts if parts and isinstance(parts[0], dict) else [thread(*parts)]:
        tables.add_thread(**part)
    for entry in latencies:
        tables.add_latency(**entry)
    process = [str(process_id or next(process_ids)), tables.string(name), tables.string(host), pid, rank]
    process += [str(1 + ns(start_ms)), ns(duration_ms) or tables.duration_ns(), 0, cost_ns * 1000, int(complete)]
    process += [overlaps, *((lost or {}).get(loss, 0) for loss in LOSSES), blind_spots, int(from_perf)]
    process += [0, 0, int(was_paused), int(ran_sampled_code)] if was_paused or ran_sampled_code else []
    rule_rows = [[0, tables.string(text), int(matched)] for text, matched in (rules or {}).items()]
    profile = {"format": 2, "processes": [process], "rules": rule_rows, **tables.as_json()}
    return json.dumps({"ttrace": profile, "traceEvents": []})


class TestCase(support.TestCase):
    def trace(self, *parts, path="trace.json", **process):
        return self.work.write(path, trace(*parts, **process).encode())

    def ttrace(self, *arguments, env=None, **options):
        return self.work.run(support.TTRACE, *arguments, env={"COLUMNS": "", "LC_ALL": "C.UTF-8", **(env or {})}, **options)

    def json(self, command, *arguments, **options):
        return json.loads(self.ttrace(command, "--format", "json", *arguments, **options).stdout)

    def assert_refused(self, arguments, *phrases):
        result = self.ttrace(*arguments, status=2)
        self.assertEqual(result.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def assert_self_ms(self, answer, expected):
        """The rows are these, in this order, and add up."""
        rows = [(row["name"], row["self_ns"] / MS) for row in answer["rows"]]
        self.assertEqual(rows, list(expected.items() if isinstance(expected, dict) else expected))
        self.assertEqual(sum(row["self_ns"] for row in answer["rows"]), answer["traced_ns"])
