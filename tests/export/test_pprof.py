"""The profile for pprof, as protoc reads it with pprof's own schema."""

import codecs
import gzip
from collections import defaultdict

import support
import traces
from cli.made_up import MS, timed

SCHEMA_FOLDER = "/usr/share/gocode/src/github.com/google/pprof/proto"  # of golang-github-google-pprof-dev


def parse(lines):
    """A message in protoc's text form, as a list of values for each field."""
    message = defaultdict(list)
    for line in map(str.strip, lines):
        if line == "}":
            break
        field, _, value = line.partition(" ")
        if value == "{":
            message[field].append(parse(lines))
        elif value.startswith('"'):
            message[field.rstrip(":")].append(codecs.escape_decode(value[1:-1])[0].decode())
        else:
            message[field.rstrip(":")].append(value == "true" or int(value))
    return message


class Profile:
    def __init__(self, path):
        command = ["protoc", f"-I{SCHEMA_FOLDER}", "--decode=perftools.profiles.Profile", "profile.proto"]
        decoded = support.run(*command, input=gzip.decompress(path.read_bytes()), encoding=None, errors=None)
        self.message = parse(iter(decoded.stdout.decode().splitlines()))
        self.strings = self.message["string_table"]
        functions = {function["id"][0]: function for function in self.message["function"]}
        self.frames = {
            location["id"][0]: functions[location["line"][0]["function_id"][0]] for location in self.message["location"]
        }

    def text(self, message, field):
        return self.strings[sum(message[field])]

    def samples(self):
        """Each as its stack from the outermost frame, its category and its milliseconds."""
        for sample in self.message["sample"]:
            (value,), (label,) = sample["value"], sample["label"]
            stack = [self.text(self.frames[location], "name") for location in reversed(sample["location_id"])]
            yield stack, {self.text(label, "key"): self.text(label, "str")}["category"], value / MS


class Pprof(traces.TestCase):
    def profile(self, *arguments):
        """The weights are checked against the report."""
        profile = Profile(self.export("pprof", *arguments))
        weights = [value for sample in profile.message["sample"] for value in sample["value"]]
        self.assertEqual(sum(weights), self.json("report", *arguments)["traced_ns"])
        return profile

    def test_each_stack_has_its_category_and_self_time(self):
        expected = [
            (["main"], "driver", 50),
            (["main", "parse"], "parser", 250),
            (["main", "parse", "lex"], "parser", 200),
            (["main", "parse", "[memory]", "arena_get"], "memory", 200),
            (["main", "emit"], "codegen", 80),
            (["main", "emit", "[memory]", "arena_get"], "memory", 100),
            (["emit"], "codegen", 120),
        ]
        self.assertCountEqual(self.profile(self.trace(*traces.COMPILER)).samples(), expected)

    def test_it_says_what_it_measures_and_needs_no_binary(self):
        profile = self.profile(self.trace(*traces.COMPILER, complete=False))
        (measure,), (mapping,) = profile.message["sample_type"], profile.message["mapping"]
        self.assertEqual(profile.strings[0], "")
        self.assertEqual((profile.text(measure, "type"), profile.text(measure, "unit")), ("wall", "nanoseconds"))
        self.assertEqual((profile.text(mapping, "filename"), mapping["has_functions"]), ("app", [True]))
        self.assertIn("incomplete", profile.text(profile.message, "comment"))

    def test_wall_time_is_first_and_the_default(self):
        path = self.trace(traces.WAITER)
        for options, expected in {
            (): {"wall": [20, 80], "cpu": [20, 10]},
            ("--time", "cpu"): {"cpu": [20, 10]},
            ("--time", "wait"): {"wait": [70]},
        }.items():
            profile = Profile(self.export("pprof", *options, path))
            types = [profile.text(measure, "type") for measure in profile.message["sample_type"]]
            values = zip(*(sample["value"] for sample in profile.message["sample"]))
            self.assertEqual([(name, [ns / MS for ns in each]) for name, each in zip(types, values)], list(expected.items()))
            self.assertEqual(profile.text(profile.message, "default_sample_type"), types[0])

    def test_a_trace_from_perf_has_cpu_time_alone(self):
        hashing = timed("hash", 60, calls=None, cpu_ms=60, category="store")
        profile = self.profile(self.trace(timed("main", 0, hashing, calls=None, cpu_ms=0), from_perf=True))
        self.assertEqual([profile.text(measure, "type") for measure in profile.message["sample_type"]], ["cpu"])
        self.assertEqual(list(profile.samples()), [(["main", "hash"], "store", 60)])

    def test_statics_of_one_name_stay_apart(self):
        profile = self.profile(self.trace(timed("init", 1, file="a.c", line=3), timed("init", 2, file="b.c", line=9)))
        places = [(profile.text(frame, "filename"), *frame["start_line"]) for frame in profile.frames.values()]
        self.assertCountEqual(places, [("a.c", 3), ("b.c", 9)])

    def test_names_are_kept_as_they_are(self):
        samples = self.profile(self.trace(*traces.AWKWARD)).samples()
        self.assertCountEqual(samples, [([name], name, 1) for name in traces.AWKWARD_NAMES])

    def test_narrowing(self):
        samples = self.profile("--under", "parse", "--ignore", "memory", self.trace(*traces.COMPILER)).samples()
        self.assertCountEqual(samples, [(["parse"], "parser", 250), (["parse", "lex"], "parser", 200)])

    def test_a_profile_of_many_compressed_blocks(self):
        functions = [timed(f"f_{number * 7919 % 10007}", number / 1000) for number in range(1, 5001)]
        self.assertEqual(len(list(self.profile(self.trace(*functions)).samples())), 5000)
