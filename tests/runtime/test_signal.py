"""The tick's signal does no harm, and nor does the sampler's thread, to those who look for threads."""

import re

import scenarios
import support
from scenarios import STATUS

ALWAYS = {"TTRACE_SIGNAL": "always"}

# Go takes the same signal to stop its goroutines, and runs C on threads with signal stacks of its own.
GO_HOST = """\
package main

// #cgo LDFLAGS: ${SRCDIR}/library.so
// void t_library(void);
import "C"

import ("fmt"; "runtime"; "sync")

func main() {
    var callers sync.WaitGroup
    go func() { for {} }()
    for caller := 0; caller < 3; caller++ {
        callers.Add(1)
        go func() { C.t_library(); runtime.GC(); C.t_library(); callers.Done() }()
    }
    callers.Wait()
    fmt.Println("done")
}
"""

# The thread that loads the library starts the sampler, and its stack is unmapped after it.
LOADS_ON_A_THREAD = """
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
static void *load(void *path) { ((void (*)(void))dlsym(dlopen(path, RTLD_NOW), "t_library"))(); return 0; }
static void *rest(void *unused) { pause(); return unused; }
void stop_here(void) {}
int main(void)
{
    enum { SIZE = 1 << 20 };
    void *stack = mmap(0, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, SIZE);
    pthread_create(&thread, &attributes, load, "./library.so");
    pthread_join(thread, 0);
    munmap(stack, SIZE);
    pthread_create(&thread, 0, rest, 0);
    load("./library.so");
    stop_here();
}
"""

SPINNING_LIBRARY = """
#include <time.h>
void t_library(void) { for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;) ; }
"""


class Signal(support.TestCase):
    def test_programs_that_could_notice(self):
        for compiler in support.representatives():
            program = scenarios.program("ticked.c", mode="sampled", compiler=compiler)
            for name in scenarios.names_in("ticked.c"):
                with self.subTest(f"{name}, {compiler}"):
                    env = {"TTRACE_SIGNAL": "never"} if name == "no_signal" else ALWAYS
                    result, traces = self.work.trace(program, name, status=STATUS, env=env)
                    self.assertEqual(result.stderr, "")
                    self.assertGreater(support.column(support.report(traces), "self_ns")["t_compute"], 30e6)

    def build_library(self):
        source = self.work.write("library/library.c", SPINNING_LIBRARY)
        options = {"filter_text": "category library t_library\n", "output": "library.so"}
        self.work.build(scenarios.COMPILER, "-O2", "-shared", "-fPIC", source, **options)

    def test_a_go_host(self):
        self.build_library()
        self.work.write("host.go", GO_HOST)
        env = {"GOCACHE": support.PREFIX / "tests/go", "GOPATH": self.work.folder / "go", "CGO_ENABLED": 1}
        self.work.run("go", "build", "-o", "host", "host.go", env=env)
        result, traces = self.work.trace("./host", env=ALWAYS)
        self.assertEqual((result.stdout, result.stderr), ("done\n", ""))
        self.assertGreater(support.column(support.report(traces), "self_ns")["t_library"], 20e6)
        gate = [support.TTRACE, "diff", "--fail-above", "5%", traces, traces]
        self.assertIn("--allow-incomplete", support.run(*gate, status=2).stderr)
        support.run(*gate, "--allow-incomplete")

    def test_gdb_keeps_its_threads_and_does_not_stop(self):
        self.build_library()
        self.work.run(scenarios.COMPILER.c, "-g", "-pthread", self.work.write("host.c", LOADS_ON_A_THREAD), "-o", "host")
        commands = [f"--eval-command={command}" for command in ("break stop_here", "run", "info threads", "continue")]
        result, traces = self.work.trace("gdb", "--batch", "--nx", *commands, "./host", env=ALWAYS)
        threads = re.findall(r'^[* ] +\d+ +(?:Thread|LWP) .*?"(.*?)"', result.stdout, re.MULTILINE)
        self.assertEqual(sorted(threads), ["host", "host", "ttrace-sampler"], result.stdout)
        self.assertIn("exited normally", result.stdout)
        self.assertNotRegex(result.stdout + result.stderr, "SIGURG|Cannot find|debugging will not be")
        self.assertIn("t_library", support.column(support.report(traces), "self_ns"))
