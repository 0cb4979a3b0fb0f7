import os
import subprocess

from support import our_purse
from support.cli import MONDEX, CommandTest


class Check(CommandTest):
    def test_one_summary_of_three_engines(self):
        lines = our_purse.checked().splitlines()
        rows = [line for line in lines if not line.startswith(" ")]
        self.assertEqual([row.split()[:2] for row in rows[:3]],
                         [[engine, "holds"]
                          for engine in ("prove", "explore", "fuzz")])
        self.assertRegex(lines[2], "--purses 2 .*: 13,025 states")
        self.assertRegex(lines[3], "--purses 3 .*: 158,379 states")
        self.assertEqual(rows[3].split()[:2], ["safety", "safe"])
        self.assertIn("cannot be forged", rows[4])
        self.assertIn("any number of purses", lines[-1])

    def test_it_names_refuted_obligations_beside_a_run(self):
        text = self.mondex("check", "--variant", "payee-forgets",
                           "--trace", "trace", status=1)
        self.assertRegex(text, r"( +refuted \w+/\w+/\S+\n){3} +and \d+ more")
        self.assertIn("To see it again", text)

    def test_the_command_that_it_prints_replays_the_run(self):
        odd = self.tmp / "it's a dir"
        odd.mkdir()
        done = subprocess.run(
            [MONDEX, "explore", "--variant", "stale-val"], text=True,
            capture_output=True, env=os.environ | {"TMPDIR": str(odd)})
        command = done.stdout.split("To see it again: ")[1].splitlines()[0]
        again = subprocess.run(command, shell=True, capture_output=True)
        self.assertEqual(again.returncode, 1)
        self.assertIn(b"MONEY IS CREATED", again.stdout)

    def test_bad_usage_is_refused_before_any_work(self):
        for command in ("check", "prove", "explore", "fuzz"):
            self.assertIn("no variant is called 'x'",
                          self.mondex(command, "--variant", "x", status=2))
        self.assertIn("cannot write", self.mondex(
            "check", "--report", "nowhere/report.html", status=2))
        self.assertIn("the same file", self.mondex(
            "check", "--report", "out", "--trace", "./out", status=2))
        self.assertIn("only --level concrete", self.mondex(
            "explore", "--level", "abstract", "--variant", "any-ack", status=2))
