"""A variant's file is compiled once, and every command can use it."""

import json
import os
import shlex
import subprocess
import time

from support.cli import MONDEX, ROOT
from support.variant_files import VariantTest, source

PROTECTED = ROOT / "examples/variants/protected-start-to.hpp"
PAYMENT = """purse alice 10
purse bob 0
alice startFrom bob 3 0
bob offer
alice req
bob val
alice ack
"""
# It notes each real compile, and shows that CXX may have arguments.
COUNTING = 'case "$*" in *" -c "*) echo >> compiles;; esac; exec c++ "$@"'


class Commands(VariantTest):
    has_own_cache = True

    def run_with(self, *args, status=0):
        return self.json(*args, "--variant", PROTECTED, status=status)

    def test_a_scenario_is_read_with_the_table_of_the_variant(self):
        self.write("paid", PAYMENT)
        self.assertIn("'offer' is not", self.error("replay", "paid"))
        purses = self.run_with("replay", "paid")["purses"]
        self.assertEqual(purses["bob"]["balance"], "3")

    def test_each_engine_takes_the_added_operation(self):
        proved = self.run_with("prove", "--only", "concrete/offer/no-wrap")
        self.assertEqual(len(proved["obligations"]), 1)
        explored = self.run_with("explore", "--only", "accounting",
                                 "--max-seq", 1)["scenarios"][0]
        self.assertGreater(explored["fired"]["offer"], 0)
        self.assertIn("offer", self.run_with("fuzz")["accepted"])

    def test_a_contract_sees_the_added_operation(self):
        self.write("paid", PAYMENT)
        self.write("never.cl", "actions startTo; never: always F(startTo);")
        audit = self.run_with("contract", "monitor", "never.cl", "paid",
                              status=1)
        self.assertEqual(audit["findings"][0]["step"], 2)
        checked = self.run_with("contract", "check", "never.cl", "--max-seq", 1,
                                "--trace", "run", status=1)
        self.assertRegex(checked["clauses"][0]["steps"][1], r"\w+ offer ")

    def test_other_operations_have_no_apdus(self):
        for command in (("card", "serve", "card"), ("explore", "--terminal")):
            self.assertIn("has no APDUs",
                          self.error(*command, "--variant", PROTECTED))

    def test_no_output_replaces_the_file(self):
        self.write("v.hpp", source())
        (self.tmp / "link").symlink_to("v.hpp")
        for line in ("explore --trace v.hpp", "fuzz --trace ./v.hpp",
                     "check --report link", "contract check c --trace link"):
            self.assertIn("an input of this command",
                          self.error(*line.split(), "--variant", "v.hpp"))
        self.assertEqual((self.tmp / "v.hpp").read_text(), source())

    def test_the_list_of_variants_mentions_files(self):
        self.assertIn("FILE.hpp", self.mondex("variants").splitlines()[-1])

    def test_a_damaged_library_is_not_loaded(self):
        self.run_with("fuzz")
        library, = self.cache.iterdir()
        os.truncate(library, 5000)
        self.run_with("fuzz")
        self.assertGreater(library.stat().st_size, 5000)


class Cache(VariantTest):
    has_own_cache = True
    NAME = "my \"own\" purse's/a $b \\c.hpp"

    def setUp(self):
        super().setUp()
        compiler = self.script("count me", COUNTING)
        (self.tmp / "scratch").mkdir()
        self.enterContext(self.environment(
            CXX=f"{shlex.quote(str(compiler))} -DUNUSED",
            TMPDIR=self.tmp / "scratch"))
        text = source("value <= kLimit", before='#include "limit.hpp"')
        self.write(self.NAME, "\ufeff" + text.replace("\n", "\r\n"))
        self.write("run", "purse a 9\npurse b 0\na startFrom b 6 0\n")
        self.set_limit(5)

    def set_limit(self, limit):
        self.write(os.path.dirname(self.NAME) + "/limit.hpp",
                   f"constexpr unsigned kLimit = {limit};")

    def compiles(self):
        return (self.tmp / "compiles").read_text().count("\n") // 2

    def replay(self, status):
        self.mondex("replay", "run", "--variant", self.NAME, status=status)

    def test_a_file_is_compiled_again_only_when_it_has_changed(self):
        both = [subprocess.Popen(
            [MONDEX, "replay", "run", "--variant", self.NAME], cwd=self.tmp,
            stdout=subprocess.DEVNULL) for _ in range(2)]
        self.assertEqual([each.wait() for each in both], [1, 1])
        library, = self.cache.iterdir()
        self.assertEqual(self.cache.stat().st_mode & 0o777, 0o700)
        self.assertEqual(library.stat().st_mode & 0o777, 0o600)
        before = self.compiles()

        trace = self.json("fuzz", "--variant", self.NAME, "--seed", 1,
                          "--trace", "found", status=1)["trace"]
        again = subprocess.run(trace["command"] + " --json", shell=True,
                               cwd=self.tmp, capture_output=True)
        self.assertEqual(json.loads(again.stdout)["verdict"], "violated")
        self.assertEqual(self.compiles(), before)

        self.set_limit(6)
        self.replay(status=0)
        self.assertEqual(self.compiles(), before + 1)
        self.assertEqual(os.listdir(self.tmp / "scratch"), [])

    def test_a_cache_that_others_can_write_is_not_used(self):
        (self.tmp / "mondex").mkdir()
        (self.tmp / "mondex").chmod(0o777)
        with self.environment(XDG_CACHE_HOME=self.tmp):
            self.replay(status=1)
        self.assertEqual(os.listdir(self.tmp / "mondex"), [])

    def test_an_interrupted_compile_leaves_nothing_behind(self):
        slow = self.script("slow", "echo $$ > draft; mv draft pid; sleep 60")
        with self.environment(CXX=slow):
            command = subprocess.Popen(
                [MONDEX, "fuzz", "--json", "--variant", self.NAME],
                cwd=self.tmp, stdout=subprocess.PIPE, text=True)
        while not (self.tmp / "pid").exists() and command.poll() is None:
            time.sleep(0.01)
        command.terminate()
        self.assertIn('"unfinished"', command.communicate(timeout=10)[0])
        self.assertEqual(command.returncode, 3)
        self.assertEqual(os.listdir(self.tmp / "scratch"), [])
