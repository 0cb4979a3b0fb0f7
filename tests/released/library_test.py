"""The released programs and names work with today's installed purse."""

import json
import os
import pathlib
import shutil
import subprocess

from released.record import RELEASES
from support.cli import MONDEX, CommandTest

HEADERS = json.loads((RELEASES[0] / "headers.json").read_text())
PROGRAMS = RELEASES[0] / "programs"
PAID = "alice 7, bob 3\n"


def uses_of(header):
    """Returns C++ that uses all that the header gave, itself or by an include.
    """
    given = HEADERS[header]
    return {
        *(f"namespace user {{ using mondex::{name}; }}"
          for name in given["names"]),
        *(f"static_assert(sizeof({name}*) > 0);" for name in given["types"]),
        *(f"static_assert(sizeof(&{name}) > 0);" for name in given["members"]),
        *(f"static_assert(static_cast<long>({name}) == {value});"
          for name, value in given["constants"].items()),
        *(use for other in given["includes"] for use in uses_of(other))}


class ReleasedLibrary(CommandTest):
    def sh(self, *command, **environment):
        done = subprocess.run(command, cwd=self.tmp, capture_output=True,
                              text=True, env=os.environ | environment)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def setUp(self):
        super().setUp()
        self.prefix = self.tmp / "usr"
        self.sh("cmake", "--install", pathlib.Path(MONDEX).parent,
                "--prefix", self.prefix)
        self.library = next(self.prefix.rglob("libmondex_purse.so.0"))

    def pkg_config(self, *args):
        folder = self.library.parent / "pkgconfig"
        return self.sh("pkg-config", *args, PKG_CONFIG_PATH=folder).split()

    def test_each_header_compiles_alone_and_gives_its_names(self):
        for header in HEADERS:
            with self.subTest(header):
                (self.tmp / "use.cpp").write_text("\n".join([
                    f"#include <purse/{header}>", "using namespace mondex;",
                    *sorted(uses_of(header))]))
                self.sh("c++", "-std=c++20", "-fsyntax-only", "use.cpp",
                        *self.pkg_config("--cflags", "mondex"))

    def test_the_later_headers_do_too(self):
        uses = json.loads((RELEASES[1] / "headers.json").read_text())
        for header, lines in uses.items():
            with self.subTest(header):
                (self.tmp / "use.cpp").write_text(
                    "\n".join([f"#include <{header}>", *lines]))
                self.sh("c++", "-std=c++20", "-fsyntax-only", "use.cpp",
                        *self.pkg_config("--cflags", "mondex"))

    def test_the_c_header_keeps_its_declarations(self):
        self.sh("cc", "-std=c11", "-Werror", "-fsyntax-only",
                PROGRAMS / "c/api.c", *self.pkg_config("--cflags", "mondex"))

    def test_the_c_program(self):
        self.sh("cc", "-Wall", "-Werror", "-o", "pay", PROGRAMS / "c/pay.c",
                *self.pkg_config("--cflags", "--libs", "mondex", "libsodium"))
        self.assertEqual(
            self.sh("./pay", LD_LIBRARY_PATH=self.library.parent), PAID)

    def test_the_python_program(self):
        self.assertEqual(
            self.sh("python3", PROGRAMS / "python/pay.py", self.library), PAID)

    def test_the_cmake_project(self):
        shutil.copytree(PROGRAMS, self.tmp, dirs_exist_ok=True)
        self.sh("cmake", "-S", "consumer", "-B", "out", "-G", "Ninja",
                "-DLANGUAGE=CXX", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.sh("cmake", "--build", "out")
        self.assertEqual(self.sh("out/pay"), "paid\n")
