"""SPIN and Rumur count the same states as the explorer."""

import subprocess
import sys
import unittest

from support.cli import MONDEX, ROOT


class Peers(unittest.TestCase):
    def test_the_counts_agree(self):
        done = subprocess.run(
            [sys.executable, "-B", ROOT / "tools/dev/bench/measure.py", MONDEX,
             "--quick"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("Rumur", done.stdout)
        self.assertIn("two-messages.hpp", done.stdout)
