"""No output replaces a card, a database or an input, by any of its names."""

import shutil
import subprocess

from support.cli import MONDEX, ROOT
from support.scheme import SchemeTest

WRITERS = ["conform --export", "conform bob --reset true --junit",
           "fuzz --variant stale-val --trace", "check --report",
           "explore --variant stale-val --trace", "check --safety --trace",
           "check --safety --save-invariant", "contract check my.cl --trace"]


class Outputs(SchemeTest):
    def setUp(self):
        super().setUp()
        for name in ("provider.cl", "provider.model"):
            shutil.copy(ROOT / "examples/contracts" / name,
                        self.tmp / name.replace("provider", "my"))

    def names_of(self, name):
        (self.tmp / f"{name}.soft").symlink_to(name)
        (self.tmp / f"{name}.hard").hardlink_to(self.tmp / name)
        return [name, self.tmp / name, f"{name}.soft", f"{name}.hard"]

    def assert_refused(self, line, name, cause):
        before = self.files()
        self.assertIn(cause, self.mondex(*line.split(), name, status=2))
        self.assertEqual(self.files(), before)

    def test_no_folder_of_queries_takes_a_journals_name(self):
        for folder in ("db-journal", "db-wal/queries"):
            self.assertIn("the database uses", self.mondex(
                "prove", "--smt2", folder, status=2))
        self.mondex("issuer", "show", "db")

    def test_cards_and_databases(self):
        sound = (self.tmp / "alice").read_bytes()
        (self.tmp / "torn").write_bytes(bytes(4096) + sound[4096:])
        (self.tmp / "to-journal").symlink_to("db-journal")
        for names, cause in [
                ([*self.names_of("alice"), "torn"], "which is a card"),
                (self.names_of("db"), "which is a database"),
                (["db-journal", "db-wal", "to-journal"], "the database uses")]:
            for line in WRITERS:
                for name in names:
                    self.assert_refused(line, name, cause)

    def test_inputs(self):
        for name in self.names_of("my.cl") + self.names_of("my.model"):
            self.assert_refused("contract check my.cl --model my.model --trace",
                                name, "an input")
        self.assert_refused("conform --new-card new --export", "./new",
                            "an input")

    def test_the_file_behind_standard_input(self):
        with open(self.tmp / "my.cl") as rules:
            done = subprocess.run(
                [MONDEX, "contract", "check", "-", "--trace", "my.cl"],
                cwd=self.tmp, stdin=rules, capture_output=True, text=True)
        self.assertIn("an input", done.stderr)

    def test_a_link_in_the_folder_of_queries(self):
        (self.tmp / "queries").mkdir()
        (self.tmp / "queries/any.smt2").symlink_to("../alice")
        self.assert_refused("prove --smt2", "queries", "which is a card")

    def test_the_script_that_builds_firmware(self):
        before = self.files()
        done = subprocess.run([ROOT / "tools/firmware", "--output", "alice"],
                              cwd=self.tmp, capture_output=True, text=True)
        self.assertIn("will not overwrite", done.stderr)
        self.assertEqual(self.files(), before)

    def test_an_earlier_output_and_a_device_may_be_written(self):
        for name in ("trace", "trace", "/dev/null"):
            self.mondex("fuzz", "--variant", "overdraft", "--trace", name,
                        status=1)
        self.mondex("replay", "trace")
