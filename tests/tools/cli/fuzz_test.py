import os
import signal
import subprocess
import time

from support.cli import MONDEX, CommandTest


class Fuzz(CommandTest):
    def test_the_same_seed_gives_the_same_runs(self):
        def coverage(seed):
            return self.json("fuzz", "--seed", seed, "--runs", 30)["coverage"]
        self.assertEqual(coverage(5), coverage(5))
        self.assertNotEqual(coverage(5), coverage(6))

    def test_the_same_seed_gives_the_same_trace(self):
        for name in ("first", "second"):
            self.mondex("fuzz", "--variant", "any-ack", "--seed", 3,
                        "--trace", name, status=1)
        self.assertEqual((self.tmp / "first").read_text(),
                         (self.tmp / "second").read_text())

    def test_it_states_its_scope(self):
        self.assertIn(
            "holds: 3,000 checked steps in 3 random runs of 16 purses, --seed",
            self.mondex("fuzz", "--runs", 3, "--steps", 1000, "--purses", 16))

    def test_limits(self):
        for flag, value in [("--purses", 1), ("--purses", 17), ("--runs", 0),
                            ("--steps", 10001), ("--seed", "x")]:
            self.assertIn(flag, self.mondex("fuzz", flag, value, status=2))

    def test_a_later_ctrl_c_kills_a_command_that_is_stuck(self):
        unread = self.tmp / "pipe"
        os.mkfifo(unread)
        stuck = subprocess.Popen([MONDEX, "fuzz", "--variant", "overdraft",
                                  "--seed", "1", "--trace", unread])
        self.addCleanup(stuck.kill)
        for pause in (2, 0.05, 1.2):
            time.sleep(pause)
            self.assertIsNone(stuck.poll())
            stuck.send_signal(signal.SIGINT)
        self.assertEqual(stuck.wait(10), -signal.SIGINT)
