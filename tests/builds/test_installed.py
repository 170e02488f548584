"""The installed tree, and the Debian package."""

import support
from user_project import ProjectTest

BUILD = "-fplugin=ttrace.so -fplugin-arg-ttrace-filter=app.filter main.c numbers.c shapes.c"


class Tree(ProjectTest):
    def test_a_compiler_with_no_back_end_is_told_what_to_install(self):
        prefix = self.install()
        self.work.write("main.c", "int main(void) { return 0; }\n")
        for compiler in support.COMPILERS:
            with self.subTest(compiler=str(compiler)):
                back_end = prefix / f"lib/ttrace/{compiler}.so"
                hidden = back_end.rename(back_end.with_name("gcc-3.so"))
                result = self.work.run(compiler.c, f"-fplugin={prefix}/lib/ttrace.so", "-c", "main.c", status=1)
                hidden.rename(back_end)
                package = f"{compiler}-plugin-dev" if compiler.family == "gcc" else f"lib{compiler}-dev"
                self.assertRegex(result.stderr, rf"no back end for \w+ {compiler.major}\..* gcc-3\b.*{package}")


class System(ProjectTest):
    """These install for real, over a throwaway copy of the system that nothing else sees."""

    def check_bare_name_works_after(self, install):
        work = self.copy_project()
        work.write(
            "overlay.sh",
            """
            mkdir -p layers && mount -t tmpfs tmpfs layers
            for folder in etc usr var; do
                mkdir layers/$folder layers/$folder.work
                mount -t overlay overlay /$folder \\
                    -o lowerdir=/$folder,upperdir=$PWD/layers/$folder,workdir=$PWD/layers/$folder.work
            done
            """,
        )
        isolated = ["unshare", "--mount", "sh", "-ec"]
        probe = work.run(*isolated, ". ./overlay.sh", status=None)
        if probe.returncode:
            self.skipTest(f"cannot mount overlays here: {probe.stderr.strip()}")

        steps = [". ./overlay.sh", install]
        for compiler in support.SYSTEM_COMPILERS:
            steps += [f"{compiler.c} {BUILD} -o {compiler}", f"ttrace run -o {compiler}.traces -- ./{compiler}"]
        work.run(*isolated, "\n".join(steps))
        for compiler in support.SYSTEM_COMPILERS:
            calls = support.column(support.report(work.folder / f"{compiler}.traces"), "calls")
            self.assertEqual((calls["main"], calls["area"], calls["twice"]), (1, 1, 2))

    def test_cmake_install_and_ldconfig(self):
        self.check_bare_name_works_after(f"cmake --install '{support.PREFIX}' --prefix /usr/local && ldconfig")

    def test_the_debian_package(self):
        self.work.run("cpack", "-G", "DEB", "--config", support.PREFIX / "CPackConfig.cmake")
        (package,) = self.work.folder.glob("*.deb")
        depends = self.work.run("dpkg-deb", "--field", package, "Depends").stdout
        for library in ("libc6", "libstdc++6", "libyajl2", "zlib1g"):
            self.assertIn(library, depends)
        contents = self.work.run("dpkg-deb", "--contents", package).stdout
        for path in ("man1/ttrace.1.gz", "man5/ttrace-filter.5.gz", "completions/ttrace", "completions/_ttrace"):
            self.assertIn(path, contents)
        self.check_bare_name_works_after(f"dpkg --install '{package}'")
