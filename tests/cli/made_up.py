"""Traces with made-up call trees, whose figures are exact, and the command that reads them."""

import itertools
import json
from dataclasses import dataclass

import support

MS = 1_000_000
TIMED, SAMPLED, BLOCK = 0, 1, 2  # a site's kinds
SCOPE_NODE, DETAIL_NODE, SAMPLED_NODE = 0, 1, 2
LOSSES = ("scopes", "paths", "timeline", "names", "details", "samples")

process_ids = itertools.count(1)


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


def timed(name, self_ms, *children, **fields):
    return Node(name, self_ms, children, **fields)


def sampled(name, self_ms, category, **fields):
    return Node(name, self_ms, calls=None, category=category, kind=SAMPLED, **fields)


def detail(text, self_ms, *children, calls=1):
    return Node("", self_ms, children, calls, detail=text)


def thread(*roots, name="main", tid=100, count=1, untraced_ms=0):
    return {"roots": roots, "name": name, "tid": tid, "count": count, "untraced_ms": untraced_ms}


class Tables:
    def __init__(self):
        self.strings, self.sites, self.nodes, self.threads = {"": 0}, {}, [], []

    def string(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def add_node(self, node, parent, site, context):
        if not node.detail:
            texts = [self.string(text) for text in (node.name, node.symbol, node.file)]
            site = self.sites.setdefault((*texts, node.line, self.string(node.category), node.kind), len(self.sites))
        for category in (node.via, node.category):
            if category and category != context[0]:
                context = (category, context[0])
        kind = DETAIL_NODE if node.detail else SAMPLED_NODE if node.kind == SAMPLED else SCOPE_NODE
        estimated = any(other.kind == SAMPLED for other in (node, *node.children))
        texts = [self.string(text) for text in (*context, node.detail)]
        index = len(self.nodes)
        self.nodes.append(
            [len(self.threads), parent, site, round(node.self_ms * MS), node.calls, *texts, kind, int(estimated)]
        )
        for child in node.children:
            self.add_node(child, index, site, context)

    def add_thread(self, roots, name, tid, count, untraced_ms):
        first = len(self.nodes)
        for root in roots:
            self.add_node(root, None, None, ("", ""))
        lifetime = sum(node[3] for node in self.nodes[first:]) + untraced_ms * MS
        self.threads.append([0, tid, self.string(name), count, lifetime])


def trace(*parts, name="app", pid=100, host="host", rank=None, complete=True, cost_ns=0, overlaps=0, lost=None):
    """The text of one process's trace, in format 1. `parts` are its threads, or its only thread's roots."""
    tables = Tables()
    for part in parts if parts and isinstance(parts[0], dict) else [thread(*parts)]:
        tables.add_thread(**part)
    process = [str(next(process_ids)), tables.string(name), tables.string(host), pid, rank, "1", MS, 0]
    process += [cost_ns * 1000, int(complete), overlaps, *((lost or {}).get(loss, 0) for loss in LOSSES)]
    profile = {
        "format": 1,
        "processes": [process],
        "sites": list(tables.sites),
        "threads": tables.threads,
        "spans": [],
        "nodes": tables.nodes,
        "strings": list(tables.strings),
    }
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
