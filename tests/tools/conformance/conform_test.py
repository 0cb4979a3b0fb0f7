import json
import os
import re

import shlex
import socket
import subprocess
import threading
from unittest import mock
from xml.etree import ElementTree

from support.cli import MONDEX, ROOT, CommandTest

RESET = [str(ROOT / "examples/conform/reset.sh"), MONDEX, "served"]


class Conform(CommandTest):
    def conform(self, *serve_flags, status, keys=()):
        with socket.create_server(("127.0.0.1", 0)) as unused:
            port = str(unused.getsockname()[1])
        try:
            return self.json(
                "conform", f"tcp:{port}", "--junit", "junit.xml", "--reset",
                shlex.join([*RESET, "--port", port, *serve_flags]), *keys,
                status=status)
        finally:
            subprocess.run(RESET, cwd=self.tmp, check=True)

    def test_our_card_passes(self):
        report = self.conform(status=0)
        self.assertEqual(report["goals_met"], report["goals"])
        suite = ElementTree.parse(self.tmp / "junit.xml").getroot()
        self.assertEqual(len(suite), report["passed"])
        self.assertEqual(report["skipped"], [])

    def test_our_card_passes_with_keys_of_its_own(self):
        report = self.conform(status=0, keys=("--keys", "per-card"))
        self.assertEqual((report["passed"], report["skipped"]),
                         (report["tests"], []))
        self.assertIn("wrong block lists", (self.tmp / "junit.xml").read_text())

    def test_a_reset_that_ignores_the_terms_still_passes(self):
        self.mondex("conform", "--new-card", "usual")
        flags = ("conform", "card", "--reset", "cp usual card")
        self.assertIn("were not tested", self.mondex(*flags))
        report = self.json(*flags, "--junit", "junit.xml")
        self.assertEqual(report["passed"], report["tests"])
        suite = ElementTree.parse(self.tmp / "junit.xml").getroot()
        self.assertEqual(len(suite.findall("*/skipped")), 15)

    def test_a_reset_that_fails_later_still_leaves_the_junit_file(self):
        self.mondex("conform", "--new-card", "once")
        self.mondex("conform", "card", "--reset", "mv once card",
                    "--junit", "junit.xml", status=2)
        self.assertIn("command failed", (self.tmp / "junit.xml").read_text())

    def test_a_new_card_takes_its_terms_from_the_environment(self):
        with mock.patch.dict(os.environ, MONDEX_BALANCE="6"):
            self.assertIn("MONDEX_MAX_BALANCE", self.mondex(
                "conform", "--new-card", "card", status=2))
            os.environ["MONDEX_MAX_BALANCE"] = "1e3"
            self.assertIn("not '1e3'", self.mondex(
                "conform", "--new-card", "card", status=2))
            os.environ["MONDEX_MAX_BALANCE"] = "1000"
            self.mondex("conform", "--new-card", "card")
        self.assertEqual(self.json("card", "show", "card")["balance"], "6")

    def test_a_failure_is_reported_as_a_scenario_that_replays(self):
        report = self.conform("--variant", "stale-val", status=1)
        suite = ElementTree.parse(self.tmp / "junit.xml").getroot()
        self.assertEqual(len(suite.findall("*/failure")),
                         len(report["failures"]))
        scenario = report["failures"][0]["scenario"]
        self.assertIn("but the model answers", scenario)
        (self.tmp / "difference").write_text(scenario)
        self.mondex("replay", "difference")

    def vectors(self):
        self.mondex("conform", "--export", "vectors.json")
        return json.loads((self.tmp / "vectors.json").read_text())["tests"]

    def test_the_vectors_cover_the_table(self):
        goals = {goal for test in self.vectors() for goal in test["goals"]}
        self.assertEqual(len({goal.split(":")[0] for goal in goals}), 10 * 5)
        self.assertEqual(
            len({goal.split(": ")[1].split(",")[0] for goal in goals}), 1 + 13)
        for op in ("req in epr", "val in epv", "ack in epa"):
            self.assertEqual(2 * 5, sum(
                goal.startswith(f"{op}: wrong-payment, ") for goal in goals))
        self.assertIn("startTo in epa: accepted, the last number", goals)
        self.assertIn(
            "clear in eaFrom: accepted, 2 records in descending order", goals)

    def test_the_vectors_cover_what_guards_the_rules(self):
        lines = "\n".join(
            f"{each['command']} {each['response']}"
            for test in self.vectors() for each in test["exchanges"])
        for what, pattern in {
                "a req as a val": r"80260000320101\w+ 6982",
                "a req as an ack": r"80280000320101\w+ 6982",
                "another version": r"80260000320202\w+ 6A80",
                "a used permit": r"802C0000220106\w{16}00000000\w+ 9D20",
                "another card's permit": r"802C\w+ 9D09",
                "a mark": r"8010000200 \w+029000",
                "a select": r"00A4\w+ 9000"}.items():
            self.assertTrue(re.search(f"^{pattern}$", lines, re.M), what)

    def test_the_reset_spares_a_process_that_has_an_old_servers_pid(self):
        (self.tmp / "served").mkdir()
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
            (self.tmp / "served/pid").write_text(str(bystander.pid))
            subprocess.run(RESET, cwd=self.tmp, check=True)
        self.assertEqual(bystander.returncode, 0)

    def test_it_waits_for_a_card_that_is_still_coming_back(self):
        with socket.create_server(("127.0.0.1", 0)) as reader:
            def come_back():
                reader.accept()[0].close()
                with reader.accept()[0] as card:
                    while card.recv(256):
                        card.sendall(b"\0\2\x6D\0")
            threading.Thread(target=come_back, daemon=True).start()
            self.assertIn("but got [6D00", self.mondex(
                "conform", f"tcp:{reader.getsockname()[1]}", "--reset", "true",
                status=2))

    def test_a_bad_reset_is_not_a_failed_card(self):
        self.mondex("conform", "--new-card", "card")
        self.assertIn("did not give a new test card", self.mondex(
            "conform", "card", "--reset", "true", status=2))
        self.assertIn("command failed", self.mondex(
            "conform", "card", "--reset", "false", status=2))
        self.mondex("conform", "card", status=2)
