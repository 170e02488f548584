"""Counters and marks, and the newer calls of ttrace.h on an older runtime."""

import json

import support

PROGRAM = r"""
    #include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <ttrace.h>
    #include <unistd.h>

    int main(int argc, char **argv)
    {
        char text[2000] = "queue";

        ttrace_mark("start \"here\"\n");
        ttrace_counter(text, -1.5);
        strcpy(text, "changed");
        ttrace_counter("odd", NAN);
        ttrace_pause();
        ttrace_mark("unseen");
        ttrace_counter("queue", 99);
        ttrace_resume();
        {
            TTRACE_SCOPE("long");
            usleep(100000);
        }
        for (int count = 0; count < atoi(argv[argc - 1]); count++) {
            ttrace_counter("queue", count);
            snprintf(text, sizeof text, "%0*d", 1 + count % 120, count);
            ttrace_mark(text);
        }
        TTRACE_SCOPE_DYNAMIC(NULL, "named at the end");
    }
"""

# The table of an older runtime, followed by what is no part of it.
OLDER_RUNTIME = r"""
    #include <stdlib.h>
    #include <ttrace.h>

    static int begun, ended;
    static uint32_t site(const char *category, const char *name, const char *file, int line) { return 5; }
    static uint64_t begin(uint32_t number) { return begun += number; }
    static void end(uint64_t token) { ended += token; }

    static const struct { struct ttrace_api api; } table = {{
        .size = 88, .site = site,
        .here = (void *)abort, .task_site = (void *)abort, .counter = (void *)abort, .mark = (void *)abort,
    }};

    const struct ttrace_module *ttrace_linked_module(void)
    {
        static const struct ttrace_module module = {.begin = begin, .end = end, .api = &table.api};
        return &module;
    }

    int main(void)
    {
        ttrace_counter("queue", 1);
        ttrace_mark("text");
        {
            TTRACE_SCOPE_FROM(ttrace_here(), "task");
        }
        return begun != 5 || ended != 5;
    }
"""


def instants(path):
    events = sorted(json.loads(path.read_text())["traceEvents"], key=lambda event: event.get("ts", 0))
    values = [value for event in events if event["ph"] == "C" and event["name"] == "queue" for value in event["args"].values()]
    return values, [event["name"] for event in events if event["ph"] in "iI"], {event["name"] for event in events if event["ph"] == "X"}


class Instants(support.TestCase):
    def trace(self, count, **settings):
        program = self.work.build(support.COMPILERS[0], self.work.write("instants.c", PROGRAM))
        self.work.run(program, count, env={"TTRACE_OUTPUT": "trace.json", **settings})
        return self.work.folder / "trace.json"

    def test_they_are_on_the_timeline_and_survive_a_merge(self):
        trace = self.trace(300)
        self.work.run(support.TTRACE, "merge", "-o", "merged.json", trace)
        for path in (trace, self.work.folder / "merged.json"):
            values, marks, _ = instants(path)
            self.assertEqual(values, [-1.5, *range(300)])
            self.assertEqual(marks, ['start "here"\n', *(str(count).zfill(1 + count % 120) for count in range(300))])
        self.assertEqual(support.column(support.report(trace), "calls"), {"long": 1, "named at the end": 1})

    def test_a_flood_is_thinned_within_the_cap(self):
        trace = self.trace(200_000, TTRACE_BUFFER="1M")
        values, marks, scopes = instants(trace)
        report = support.report(trace)
        self.assertLess(len(values) + len(marks), (1 << 20) / 48)
        self.assertEqual(len(values) + len(marks) + report["lost"]["timeline"], 2 * 200_000 + 2)
        self.assertEqual((values[0], marks[0], report["lost"]["names"]), (-1.5, 'start "here"\n', 0))
        self.assertGreater(values[-1], 150_000)
        self.assertIn("long", scopes)

    def test_an_older_runtime_only_loses_the_new_calls(self):
        source = self.work.write("older.c", OLDER_RUNTIME)
        self.work.run(support.COMPILERS[0].c, "-DTTRACE_ENABLE", f"-I{support.PREFIX}/include", source, "-o", "older")
        self.work.run("./older")
