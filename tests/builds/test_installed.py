"""The installed tree, and the Debian package."""

import support
from user_project import BARE_NAME_BUILD, ProjectTest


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

    def test_ldconfig_finds_the_plugin_under_its_bare_name(self):
        prefix = self.install()
        cache = ["/sbin/ldconfig", "-C", self.work.folder / "cache"]
        self.work.run(*cache, "-X", "-i", "-f", self.work.write("ld.so.conf", f"{prefix}/lib\n"))
        listed = self.work.run(*cache, "--print-cache").stdout
        for name in "ttrace.so", "libttrace.so.1":
            self.assertRegex(listed, rf"\t{name} .*=> {prefix}/lib/")

    def test_the_debian_package(self):
        package = self.debian_package()
        depends = self.work.run("dpkg-deb", "--field", package, "Depends").stdout
        for library in ("libc6", "libstdc++6", "libyajl2", "zlib1g"):
            self.assertIn(library, depends)
        contents = self.work.run("dpkg-deb", "--contents", package).stdout
        for path in ("man1/ttrace.1.gz", "man5/ttrace-filter.5.gz", "completions/ttrace", "completions/_ttrace"):
            self.assertIn(path, contents)

        work = self.copy_project()
        work.run("dpkg-deb", "--extract", package, "root")
        usr = work.folder / "root/usr"
        work.run(support.SYSTEM_COMPILERS[0].c, *BARE_NAME_BUILD, f"-I{usr}/include", env={"LD_LIBRARY_PATH": usr / "lib"})
        self.check_traces(work, "./a.out")
