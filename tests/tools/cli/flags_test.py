"""Every command reads `-` and numbers in the same way."""

import json
import re
import shlex
import shutil
import subprocess
from xml.etree import ElementTree

from support.cli import MONDEX, ROOT, CommandTest
from support.menu import commands, flags

# Each line has a place for one file, which is given beside it.
READERS = {
    ("replay", "scenario"): ("{}", "payment.scenario"),
    ("check", "--invariant"): ("--safety --invariant {}", "ours-1.invariant"),
    ("contract check", "rules"): ("{} --max-seq 1", "scheme.cl"),
    ("contract check", "--model"): ("provider.cl --model {}", "provider.model"),
    ("contract analyse", "rules"): ("{}", "shop.cl"),
    ("contract monitor", "rules"): ("{} shop.log", "shop.cl"),
    ("contract monitor", "log"): ("shop.cl {}", "shop.log"),
    ("contract compose", "automata"): ("{}", "payment.automata"),
}
# Each has the other arguments that make the command write that file.
WRITERS = {
    ("check", "--report"): "",
    ("check", "--trace"): "",
    ("check", "--save-invariant"): "--safety",
    ("check", "--certificate"): "--safety",
    ("prove", "--report"): "--only abstract",
    ("explore", "--trace"): "--variant stale-val",
    ("fuzz", "--trace"): "--variant overdraft --seed 1",
    ("contract check", "--trace"):
        "scheme.cl --max-seq 1 --variant payer-forgets",
    ("contract monitor", "--left"): "shop.cl shop.log",
    ("conform", "--export"): "",
    ("conform", "--junit"): "card --reset " + shlex.quote(
        f"rm -f card; {shlex.quote(MONDEX)} conform --new-card card"),
}


def arguments(*placeholders):
    """Yields each argument of each command that takes such a value."""
    for command in commands(MONDEX):
        declared = flags(MONDEX, command)
        for name, placeholder in declared.items():
            if placeholder in placeholders:
                yield command, name, list(declared)


def giving(command, name, declared, value):
    if name.startswith("-"):
        return [*command.split(), name, value]
    return [*command.split(), *["x"] * declared.index(name), value]


class Flags(CommandTest):
    def setUp(self):
        super().setUp()
        for folder in ("scenarios", "contracts"):
            shutil.copytree(ROOT / "examples" / folder, self.tmp,
                            dirs_exist_ok=True)
        shutil.copy(ROOT / "tests/fixtures/ours-1.invariant", self.tmp)

    def piped(self, line, data=b""):
        return subprocess.run([MONDEX, *shlex.split(line)], input=data,
                              cwd=self.tmp, capture_output=True, timeout=600)

    def written(self, command, flag):
        return self.piped(f"{command} {WRITERS[command, flag]} {flag} -")

    def test_each_input_can_be_standard_input(self):
        for (command, _), (line, file) in READERS.items():
            with self.subTest(command=command, file=file):
                named = self.piped(f"{command} {line.format(file)}")
                text = (self.tmp / file).read_text().encode("utf-16")
                piped = self.piped(f"{command} {line.format('-')}", text)
                self.assertIn(piped.returncode, (0, 1), piped.stderr)
                self.assertEqual(piped.returncode, named.returncode)
                self.assertEqual(piped.stdout, named.stdout.replace(
                    file.encode(), b"standard input"))

    def test_an_error_names_standard_input_and_the_line(self):
        for (command, _), (line, _) in READERS.items():
            for text in (b"\n\xff", b"\n$ $ $"):
                done = self.piped(f"{command} {line.format('-')}", text)
                self.assertEqual(done.returncode, 2)
                self.assertIn(b"standard input:2:", done.stderr)

    def test_a_trace_on_standard_output_can_be_replayed(self):
        for command in ("explore", "fuzz", "contract check"):
            with self.subTest(command):
                done = self.written(command, "--trace")
                self.assertEqual(done.returncode, 1)
                self.assertIn(b"\nviolated: ", done.stderr)
                again = re.search(r"again: .* (replay - .*)",
                                  done.stderr.decode())
                replayed = self.piped(again[1], done.stdout)
                self.assertEqual(replayed.stderr, b"")
                self.assertIn(b"at the end", replayed.stdout)
        self.assertFalse((self.tmp / "-").exists())

    def test_reports_on_standard_output_have_nothing_mixed_in(self):
        vectors = json.loads(self.written("conform", "--export").stdout)
        junit = self.written("conform", "--junit")
        tests = vectors["tests"] + vectors["tests_on_other_terms"]
        self.assertEqual(len(ElementTree.fromstring(junit.stdout)), len(tests))
        self.assertIn(b"holds: ", junit.stderr)

    def test_two_things_cannot_share_a_stream(self):
        lines = [f"{command} {rest} {flag} - --json"
                 for (command, flag), rest in WRITERS.items()]
        for line in [*lines, "check --report - --trace -",
                     "contract monitor - -", "contract check - --model -"]:
            done = self.piped(line)
            self.assertEqual(done.returncode, 2, line)
            self.assertIn(b"cannot both use standard", done.stderr)

    def test_every_other_file_refuses_a_dash(self):
        others = [each for each in arguments("FILE", "CARD", "DIR")
                  if each[:2] not in READERS | WRITERS]
        self.assertGreaterEqual(len(others), 14)
        for each in others:
            self.assertIn(f"{each[1]}: this cannot be standard input or output",
                          self.mondex(*giving(*each, "-"), status=2))

    def test_a_file_can_still_be_named_dash(self):
        shutil.copy(self.tmp / "payment.scenario", self.tmp / "-")
        self.assertIn("holds: ", self.mondex("replay", "./-"))

    def test_no_number_is_hexadecimal(self):
        numbers = list(arguments("N", "S", "P", "SIZE"))
        self.assertGreaterEqual(len(numbers), 40)
        for each in numbers:
            self.assertIn(f"{each[1]}: '0x2' is not a",
                          self.mondex(*giving(*each, "0x2"), status=2))

    def test_no_number_is_octal(self):
        self.assertEqual(self.json("fuzz", "--runs", "010")["runs"], 10)
        # 15E is the most that 64 bits hold, and 017 in octal would be 15.
        for command in ("explore", "contract check scheme.cl"):
            line = f"{command} --max-seq 1 --memory"
            for size in ("015E", "090M", "0900000000", "1 GiB", "2g"):
                self.mondex(*line.split(), size)
            for size in ("017E", "0", "0M", "M", "1e9"):
                self.mondex(*line.split(), size, status=2)

    def test_a_size_is_read_as_version_0_1_0_read_it(self):
        line = "explore --max-seq 1 --memory".split()
        for size in ("0x20M", "+20M", "+0X20m", "0x9E"):
            self.mondex(*line, size)
        # 0x10E is 16E, which is one more than 64 bits hold.
        for size in ("0x10E", "++20M", "-20M", "0xM", "0x" + "9" * 20 + "K"):
            self.mondex(*line, size, status=2)
