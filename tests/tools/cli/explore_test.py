import os
import pty
import signal
import subprocess

from support.cli import MONDEX, CommandTest

ENDLESS = ("explore", "--purses", "3", "--max-seq", "5")


class Explore(CommandTest):
    def test_the_defaults_hold_and_show_the_witnesses(self):
        report = self.json("explore")
        self.assertEqual(report["verdict"], "holds")
        self.assertEqual([each["states"] for each in report["scenarios"]],
                         [13025, 158379])
        first = report["scenarios"][0]
        self.assertEqual([len(each["steps"]) for each in first["witnesses"]],
                         [9, 3, 4])
        self.assertTrue(all(first["fired"].values()))

    def test_a_missing_witness_is_no_violation(self):
        text = self.mondex("explore", "--max-seq", "1")
        self.assertIn("non-empty: not within these bounds", text)
        self.assertIn("181 concrete states", text)

    def test_the_other_levels(self):
        for level in ("intermediate", "abstract"):
            text = self.mondex("explore", "--level", level, "--max-seq", "1")
            self.assertIn(f"{level} states", text)
            self.assertIn("value is lost: in", text)

    def test_the_memory_limit_is_inconclusive(self):
        text = self.mondex(*ENDLESS, "--memory", "20M", status=3)
        self.assertRegex(
            text, r"inconclusive: the memory limit .*; found [\d,]+ states; "
            r"every state to depth \d+ checked")
        world, = self.json(*ENDLESS, "--memory", "20M", status=3)["scenarios"]
        self.assertLess(world["checked_depth"], world["depth"])

    def test_a_terminal_shows_progress_and_ctrl_c_stops_cleanly(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([MONDEX, *ENDLESS], stdout=subprocess.PIPE,
                              stderr=terminal, text=True) as search:
            os.close(terminal)
            progress = os.read(screen, 200)
            search.send_signal(signal.SIGINT)
            self.assertIn("inconclusive: interrupted; found",
                          search.stdout.read())
        self.assertIn(b"states, depth", progress)
        self.assertEqual(search.returncode, 3)

    def test_numbers_are_decimal(self):
        self.assertIn("--balance 10 ", self.mondex(
            "explore", "--max-seq", "1", "--balance", "010"))

    def test_bad_flags_are_refused_with_their_cause(self):
        for flags, cause in [
                ("--purses 1", "from 2 to 8"),
                ("--purses -2", "not a whole number"),
                ("--max-seq 0", "--max-seq must be"),
                ("--max-seq 99 --max-value 99", "must be from 1 to 4096"),
                ("--log-capacity 9", "from 1 to 8"),
                ("--balance 18446744073709551615", "give --max-balance"),
                ("--balance 18446744073709551616", "not a whole number"),
                ("--balance 5 --max-balance 4", "above --max-balance"),
                ("--purses 7 --symmetry", "at most 6 purses"),
                ("--level intermediate --max-seq 99", "at most 4096"),
                ("--level intermediate --purses 6 --max-seq 4 --symmetry",
                 "--symmetry is too slow"),
                ("--level intermediate --trace t", "runs for --trace"),
                ("--level abstract --trace t", "runs for --trace"),
                ("--level abstract --symmetry", "no names for --symmetry"),
                ("--level abstract --only accounting", "no checks for --only"),
                ("--threads 0", "--threads"),
                ("--memory lots", "--memory"),
                ("--memory 1.5G", "such as 1500M"),
                ("--memory -1", "--memory"),
                ("--only everything", "--only"),
                ("--trace nowhere/trace", "cannot write nowhere/trace")]:
            with self.subTest(flags):
                self.assertIn(cause,
                              self.mondex("explore", *flags.split(), status=2))
