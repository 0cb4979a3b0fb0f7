"""The released command lines and stored files give the released results."""

import json
import re
import unittest

from released.record import RELEASES, runs
from support.cli import MONDEX
from support.menu import flags

RECORDED = {release: json.loads((release / "commands.json").read_text())
            for release in RELEASES}


def positionals(declared):
    return [name for name in declared if not name.startswith("-")]


def choices(placeholder):
    return set(re.findall(r"[a-z]+", placeholder))


class ReleasedCommands(unittest.TestCase):
    def assert_keeps(self, now, then, path="JSON"):
        """Everything must be equal, except that objects may have new keys."""
        if isinstance(then, dict) and isinstance(now, dict):
            for key in then:
                self.assertIn(key, now, path)
                self.assert_keeps(now[key], then[key], f"{path}.{key}")
        elif isinstance(then, list) and isinstance(now, list):
            self.assertEqual(len(now), len(then), path)
            for index, pair in enumerate(zip(now, then)):
                self.assert_keeps(*pair, f"{path}[{index}]")
        else:
            self.assertEqual(now, then, path)

    def test_each_command_keeps_its_flags(self):
        for command, then in [each for recorded in RECORDED.values()
                              for each in recorded["flags"].items()]:
            with self.subTest(command):
                now = flags(MONDEX, command)
                self.assertEqual(then.keys() - now.keys(), set())
                self.assertEqual(positionals(now)[:len(positionals(then))],
                                 positionals(then))
                for flag, value in then.items():
                    self.assertEqual(bool(now[flag]), bool(value), flag)
                    self.assertLessEqual(choices(value), choices(now[flag]))

    def test_each_run_keeps_its_exit_status_and_json(self):
        for release, recorded in RECORDED.items():
            self.compare(runs(MONDEX, release), recorded["runs"])

    def compare(self, today, released):
        for now, then in zip(today, released, strict=True):
            with self.subTest(then["line"]):
                self.assertEqual(now["line"], then["line"])
                self.assertEqual(now["status"], then["status"])
                if "keys" in then:
                    self.assertEqual({*then["keys"]} - {*now["keys"]}, set())
                else:
                    self.assert_keeps(now["same"], then["same"])
