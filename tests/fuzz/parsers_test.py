"""Builds each libFuzzer target and runs it briefly, with a fixed seed."""

import re
import subprocess

from support.cli import ROOT, CommandTest

FLAGS = ["-std=c++20", "-O1", f"-I{ROOT}", "-fno-sanitize-recover=all",
         "-fsanitize=fuzzer,address,undefined"]
PURSE = sorted((ROOT / "purse").rglob("*.cpp"))


class Parsers(CommandTest):
    def fuzz(self, name, sources, runs, reached, seed=b""):
        """`reached` is a function deep enough to show that it got somewhere."""
        # The sources compile several times as fast when they are one file.
        (self.tmp / "all.cpp").write_text("".join(
            f'#include "{path}"\n'
            for path in [*sources, ROOT / f"tests/fuzz/{name}.cpp"]))
        subprocess.run(["clang++-19", *FLAGS, "-g1", "-o", name, "all.cpp"],
                       cwd=self.tmp, check=True)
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

    def test_the_key_layer(self):
        commands = [
            "8048000054 010A 0000000000000001 00000001" + "00" * 70,
            "8042000076 0109 0000000000000001 0000000000000002" + "00" * 100,
            "8044000010" + "00" * 16, "80460000",
            "8022000014 0000000000000002" + "00" * 12,
            "8026000032 0102 0000000000000002 0000000000000001" + "00" * 32]
        seed = b"".join(bytes([len(each)]) + each
                        for each in map(bytes.fromhex, commands))
        self.fuzz("layer", PURSE, 100_000, "::val(", seed=seed)

    def test_storage(self):
        self.fuzz("storage", PURSE, 300_000, "::start_to(")

    def test_contracts(self):
        seed = (b"actions a b; props t; exclusive a b; pending v: right a|b;"
                b"d: duty a; r: always [a.t? + !b] (O(a&a) else F(any) until"
                b" <a> next P(x_cancel_v) xor P(b) or O(a) xor O(b) and true);"
                b"w: right 3 a; s: !t => [(a.b*)*] O(a) xor O(b) xor O(1);")
        sources = sorted((ROOT / "tools/contract/language").glob("*.cpp"))
        self.fuzz("contract", sources, 50_000, "::atom_after(", seed=seed)
