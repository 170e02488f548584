"""Every way to leave a function, end or copy a process, switch stacks and arrive in a signal handler."""

import scenarios
import support
from scenarios import MODES


class Scenarios(support.TestCase):
    def check_all(self, source, flags_for=lambda compiler, mode: ()):
        for compiler in support.representatives():
            for mode in MODES:
                program = scenarios.program(source, mode=mode, compiler=compiler, flags=flags_for(compiler, mode))
                scenarios.check_each(self, [program], scenarios.names_in(source), mode, f"{mode}, {compiler}")

    def test_leaving_functions(self):
        self.check_all("leaving.c", lambda *_: [scenarios.foreign_object()])

    def test_ending_and_copying_processes(self):
        self.check_all("processes.c")

    def test_allocator(self):
        self.check_all("allocator.c", lambda *_: ["-fno-builtin"])

    def test_switching_stacks(self):
        self.check_all("stacks.c")

    def test_unwinding(self):
        def flags_for(compiler, mode):
            in_c = scenarios.program("unwound.c", mode=mode, compiler=compiler, flags=["-c"])
            return ["-std=c++20", in_c, scenarios.foreign_object()]

        self.check_all("unwinding.cc", flags_for)
