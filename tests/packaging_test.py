"""Other projects can use the purse, installed or fetched."""

import os
import pathlib
import shutil
import subprocess

from support.cli import MONDEX, ROOT, CommandTest

BUILD = pathlib.Path(MONDEX).parent
PAID = {"C": "alice 7, bob 3\n", "CXX": "paid\n"}
# The purse must configure with none of the tools' dependencies in reach.
HIDDEN = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in
          "Boost CLI11 fmt nlohmann_json PkgConfig rapidcheck Catch2".split()]


class Packaging(CommandTest):
    def sh(self, *command, **environment):
        done = subprocess.run(command, cwd=self.tmp, capture_output=True,
                              text=True, env=os.environ | environment)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def install(self):
        self.sh("cmake", "--install", BUILD, "--prefix", self.tmp / "usr")
        return self.tmp / "usr"

    def consume(self, flag):
        for folder in ("consumer", "support"):
            shutil.copytree(ROOT / "tests" / folder, self.tmp / folder)
        shutil.copy(ROOT / "examples/c/pay.c", self.tmp / "consumer")
        for language, paid in PAID.items():
            self.sh("cmake", "-S", "consumer", "-B", language, "-G", "Ninja",
                    f"-DLANGUAGE={language}", flag, *HIDDEN)
            self.sh("cmake", "--build", language, "--target", "pay")
            self.assertEqual(self.sh(f"{language}/pay"), paid)

    def test_find_package(self):
        prefix = self.install()
        self.assertIn("mondex", self.sh(prefix / "bin/mondex", "--version"))
        self.consume(f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_fetch_content_from_a_git_url(self):
        # A repository of the files as they are now, committed or not.
        shutil.copytree(ROOT, self.tmp / "origin",
                        ignore=shutil.ignore_patterns(".*", "build*"))
        git = ("git", "-C", "origin", "-c", "user.name=test",
               "-c", "user.email=test@example.invalid")
        self.sh(*git, "init", "-b", "main")
        self.sh(*git, "add", ".")
        self.sh(*git, "commit", "-m", "Copy")
        self.consume(f"-DGIT_URL={(self.tmp / 'origin').as_uri()}")

    def test_the_examples_with_pkg_config(self):
        library = next(self.install().rglob("libmondex_purse.so"))
        flags = self.sh(
            "pkg-config", "--cflags", "--libs", "mondex", "libsodium",
            PKG_CONFIG_PATH=library.parent / "pkgconfig")
        for link in ([], ["-static"]):
            self.sh("cc", "-Wall", "-Wextra", "-Werror", *link, "-o", "pay",
                    ROOT / "examples/c/pay.c", *flags.split())
            self.assertEqual(
                self.sh("./pay", LD_LIBRARY_PATH=library.parent), PAID["C"])
        self.assertEqual(
            self.sh("python3", ROOT / "examples/python/pay.py", library),
            PAID["C"])

    def test_the_debian_package(self):
        self.sh("cpack", "--config", BUILD / "CPackConfig.cmake")
        package = next(self.tmp.glob("mondex_*.deb"))
        self.assertIn("libz3", self.sh("dpkg-deb", "-f", package, "Depends"))
        self.assertIn("g++", self.sh("dpkg-deb", "-f", package, "Recommends"))
        listing = self.sh("dpkg-deb", "--contents", package)
        for name in ("usr/bin/mondex", "mondex.pc", "mondexConfig.cmake",
                     "purse/mondex.h", "purse/mondex_keys.h",
                     "purse/keys/layer.hpp",
                     "spec/variant.hpp", "libmondex_purse.a",
                     "man/man1/mondex.1.gz", "completions/mondex",
                     "doc/mondex/README.md", "doc/mondex/docs/card.md"):
            self.assertIn(name, listing)
        self.assertRegex(listing, r"(?m)^-rwx.*doc/mondex/.*/reset\.sh$")
        self.sh("dpkg-deb", "--extract", package, "root")
        self.pay_with_a_variant(self.tmp / "root/usr")

    def pay_with_a_variant(self, prefix):
        """The stripped command needs no header but those that it carries."""
        shutil.rmtree(prefix / "include")
        variant = next(prefix.rglob("protected-start-to.hpp"))
        (self.tmp / "empty").mkdir()
        found = self.sh(
            "env", "-C", "empty", prefix / "bin/mondex", "explore", "--variant",
            variant, "--max-seq", "1", "--find", "bob.balance 2",
            "--trace", "paid", XDG_CACHE_HOME=self.tmp / "cache")
        self.assertIn("bob offer alice>bob:1@0,0", found)
