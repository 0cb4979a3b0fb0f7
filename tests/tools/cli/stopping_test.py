"""A command that is stopped early is inconclusive, and says how far it came."""

import json
import pathlib
import signal
import subprocess
import time

from support.cli import MONDEX, ROOT, CommandTest

HUGE = ("--purses", "3", "--max-seq", "5")
EXPLORE = ("explore", *HUGE, "--threads", "1")
FUZZ = ("fuzz", "--runs", "1000000000")
CONTRACT = ("contract", "check", ROOT / "examples/contracts/scheme.cl",
            "--max-seq", "3")
CHECKED = r"found [\d,]+ states; every state to depth \d+ checked"


def catches_sigterm(process):
    status = pathlib.Path(f"/proc/{process.pid}/status").read_text()
    caught = int(status.split("SigCgt:")[1].split()[0], 16)
    return caught >> (signal.SIGTERM - 1) & 1


class Stopping(CommandTest):
    def start(self, *args):
        process = subprocess.Popen(
            [MONDEX, *args], cwd=self.tmp, text=True, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE)
        self.enterContext(process)
        self.addCleanup(process.kill)
        while process.poll() is None and not catches_sigterm(process):
            time.sleep(0.01)
        return process

    def stopped(self, by, *args, after=0.3):
        process = self.start(*args)
        time.sleep(after)
        process.send_signal(by)
        out, errors = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 3, out + errors)
        return out

    def test_a_limit_on_depth_gives_every_world_its_turn(self):
        report = self.json("explore", "--max-depth", 3, status=3)
        self.assertIn("the limit on depth was reached", report["summary"])
        self.assertEqual([(each["depth"], each["checked_depth"])
                          for each in report["scenarios"]], [(3, 3), (3, 3)])

    def test_a_violation_within_the_depth_is_found(self):
        flags = ("explore", "--variant", "overdraft")
        steps = len(self.json(*flags, status=1)["steps_to_violation"])
        self.mondex(*flags, "--max-depth", steps, status=1)
        self.mondex(*flags, "--max-depth", steps - 1, status=3)

    def test_a_world_within_the_limits_holds(self):
        self.mondex("explore", "--max-depth", 99, "--timeout", 999)

    def test_a_state_beyond_the_depth_is_not_said_to_be_absent(self):
        self.mondex("explore", "--find", "lost 1", "--max-depth", 3, status=3)
        self.mondex("explore", "--find", "lost 1", "--max-depth", 4)

    def test_a_limit_on_time(self):
        for command in (EXPLORE, FUZZ, CONTRACT):
            report = self.json(*command, "--timeout", 0.3, status=3)
            self.assertEqual(report["verdict"], "inconclusive")
            self.assertIn("the time limit was reached", json.dumps(report))

    def test_sigterm(self):
        self.assertRegex(self.stopped(signal.SIGTERM, *EXPLORE),
                         "inconclusive: interrupted; " + CHECKED)
        self.assertRegex(self.stopped(signal.SIGTERM, *FUZZ),
                         r"inconclusive: interrupted.* [\d,]+ checked steps")
        self.assertIn("interrupted", self.stopped(signal.SIGTERM, *CONTRACT))

    def test_ctrl_c_says_what_was_finished(self):
        self.assertRegex(
            self.stopped(signal.SIGINT, "prove", after=0.1),
            r"inconclusive: interrupted; \d+ of \d+ obligations proved")
        self.assertIn("inconclusive: interrupted",
                      self.stopped(signal.SIGINT, "check"))
        self.assertIn("interrupted",
                      self.stopped(signal.SIGINT, "check", "--safety"))
        report = json.loads(self.stopped(
            signal.SIGINT, "estimate", "--loss", "0.1", "--runs", "10000000",
            "--json"))
        self.assertEqual(report["cut_off"], "interrupted")
        self.assertTrue(0 < report["runs"] < 10000000)

    def test_a_long_search_writes_its_progress_to_a_file(self):
        line = self.start(*EXPLORE, "--json").stderr.readline()
        self.assertRegex(line, r"^[\d,]+ states, depth \d+, \d+ s, .* MiB\n$")

    def test_fuzz_writes_its_progress_too(self):
        line = self.start("fuzz", "--runs", "1000000000").stderr.readline()
        self.assertRegex(line, r"^[\d,]+ runs, [\d,]+ steps, \d+ s\n$")
