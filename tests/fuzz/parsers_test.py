"""Builds each libFuzzer target and runs it briefly, with a fixed seed."""

import re
import subprocess

from support.cli import ROOT, CommandTest

FLAGS = ["-std=c++20", "-O1", f"-I{ROOT}", "-fno-sanitize-recover=all",
         "-fsanitize=fuzzer,address,undefined"]
PURSE = list((ROOT / "purse").glob("*.cpp"))


class Parsers(CommandTest):
    def fuzz(self, name, sources, runs, reached, seed=b""):
        """`reached` is a function deep enough to show that it got somewhere."""
        subprocess.run(["clang++-19", *FLAGS, "-g1", "-o", self.tmp / name,
                        ROOT / f"tests/fuzz/{name}.cpp", *sources], check=True)
        (self.tmp / "corpus").mkdir()
        (self.tmp / "corpus/seed").write_bytes(seed)
        done = subprocess.run(
            [f"./{name}", "-seed=126", f"-runs={runs}", "-max_len=720",
             "-timeout=60", "-print_coverage=1", "corpus"],
            cwd=self.tmp, capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stderr[-4000:])
        covered = re.findall(r"^COVERED_FUNC.*", done.stderr, re.MULTILINE)
        self.assertIn(reached, "\n".join(covered))

    def test_apdus(self):
        start = bytes.fromhex("19 80220000 14") + bytes(20)
        self.fuzz("apdu", PURSE, 300_000, "::val(", seed=start + bytes.fromhex(
            "37 80260000 32 0102") + bytes(48))

    def test_storage(self):
        self.fuzz("storage", PURSE, 300_000, "::start_to(")

    def test_contracts(self):
        seed = (b"actions a b; props t; exclusive a b; pending v: right a|b;"
                b"d: duty a; r: always [a.t? + !b] (O(a&a) else F(any) until"
                b" <a> next P(x_cancel_v) xor P(b) or O(a) xor O(b) and true);"
                b"w: right 3 a; s: !t => [(a.b*)*] O(a) xor O(b) xor O(1);")
        # The sources compile several times as fast when they are one file.
        sources = sorted((ROOT / "tools/contract/language").glob("*.cpp"))
        (self.tmp / "all.cpp").write_text("".join(
            f'#include "{path}"\n' for path in sources))
        self.fuzz("contract", [self.tmp / "all.cpp"], 50_000, "::atom_after(",
                  seed=seed)
