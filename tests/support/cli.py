"""Runs the built command as a user would."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
MONDEX = os.environ.get("MONDEX", str(ROOT / "build" / "mondex"))


class CommandTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.tmp = pathlib.Path(directory.name)

    def mondex(self, *args, status=0):
        """Returns what the command printed, stdout first."""
        done = self.run_mondex(args, status)
        return done.stdout + done.stderr

    def json(self, *args, status=0):
        return json.loads(self.run_mondex((*args, "--json"), status).stdout)

    def run_mondex(self, args, status):
        done = subprocess.run(
            [MONDEX, *map(str, args)], cwd=self.tmp, capture_output=True,
            encoding="utf-8", errors="replace", timeout=600)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done
