"""The sanitizers and Valgrind find nothing new in a traced program."""

import scenarios
import support
from scenarios import STATUS

# Older sanitizers cannot cope with the address randomisation of newer kernels.
FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"]

# With nothing left on the heap, Valgrind would not look for leaks.
KEEPS_A_BLOCK = """#include <stdlib.h>
void *volatile kept;
__attribute__((ttrace)) int main(void) { kept = malloc(1); }
"""


class Sanitizers(support.TestCase):
    def check(self, sanitizers):
        flags = [f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all"]
        wrapper = FIXED_ADDRESSES if support.run(*FIXED_ADDRESSES, "true", status=None).returncode == 0 else []
        for compiler in support.representatives():
            with self.subTest(str(compiler)):
                env = {"TSAN_OPTIONS": "atexit_sleep_ms=0", "TTRACE_SIGNAL": "always"}
                busy = scenarios.busy(compiler, flags)
                result, traces = self.work.trace(*wrapper, busy, 300, "midway.json", status=STATUS, env=env)
                self.assertEqual(result.stderr, "")
                self.assertEqual(support.column(support.report(traces), "calls")["t_round"], 900)

                flags_of_steps = [scenarios.foreign_object(), *flags]
                steps = scenarios.program("steps.c", mode="sampled", compiler=compiler, flags=flags_of_steps)
                scenarios.check(self, self.work, [*wrapper, steps, "rename", "fork", "rename"], "sampled", env=env)

    def test_address_and_undefined(self):
        self.check("address,undefined")

    def test_thread(self):
        self.check("thread")

    def test_valgrind_finishes_its_leak_check(self):
        valgrind = ["timeout", "--signal=KILL", "60", "valgrind", "--quiet", "--leak-check=full", "--error-exitcode=99"]
        source = self.work.write("kept.c", KEEPS_A_BLOCK)
        self.work.compile(support.COMPILERS[0], source, "-o", "kept")
        result, traces = self.work.trace(*valgrind, "./kept")
        self.assertEqual(result.stderr, "")
        self.assertEqual(support.column(support.report(traces), "calls")["main"], 1)
