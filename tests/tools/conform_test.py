import json
import shlex
import socket
import subprocess
from xml.etree import ElementTree

from support.cli import MONDEX, ROOT, CommandTest

RESET = [str(ROOT / "examples/conform/reset.sh"), MONDEX, "served"]


class Conform(CommandTest):
    def conform(self, *serve_flags, status):
        with socket.create_server(("127.0.0.1", 0)) as unused:
            port = str(unused.getsockname()[1])
        try:
            return self.json(
                "conform", f"tcp:{port}", "--junit", "junit.xml", "--reset",
                shlex.join([*RESET, "--port", port, *serve_flags]),
                status=status)
        finally:
            subprocess.run(RESET, cwd=self.tmp, check=True)

    def test_our_card_passes(self):
        report = self.conform(status=0)
        self.assertEqual(report["goals_met"], report["goals"])
        suite = ElementTree.parse(self.tmp / "junit.xml").getroot()
        self.assertEqual(len(suite), report["passed"])

    def test_each_of_the_twelve_variants_fails(self):
        for variant in self.json("variants")["variants"][:12]:
            with self.subTest(variant["name"]):
                report = self.conform("--variant", variant["name"], status=1)
                suite = ElementTree.parse(self.tmp / "junit.xml").getroot()
                self.assertEqual(len(suite.findall("*/failure")),
                                 len(report["failures"]))
                scenario = report["failures"][0]["scenario"]
                self.assertIn("but the model answers", scenario)
                (self.tmp / "difference").write_text(scenario)
                self.mondex("replay", "difference")

    def test_the_vectors_cover_the_table(self):
        self.mondex("conform", "--export", "vectors.json")
        tests = json.loads((self.tmp / "vectors.json").read_text())["tests"]
        goals = {goal for test in tests for goal in test["goals"]}
        self.assertEqual(len({goal.split(":")[0] for goal in goals}), 10 * 5)
        self.assertEqual(
            len({goal.split(": ")[1].split(",")[0] for goal in goals}), 1 + 13)
        for op in ("req in epr", "val in epv", "ack in epa"):
            self.assertEqual(5, sum(
                goal.startswith(f"{op}: wrong-payment, ") for goal in goals))
        self.assertIn("startTo in epa: accepted, the last number", goals)

    def test_a_bad_reset_is_not_a_failed_card(self):
        self.mondex("conform", "--new-card", "card")
        self.assertIn("did not give a new test card", self.mondex(
            "conform", "card", "--reset", "true", status=2))
        self.assertIn("command failed", self.mondex(
            "conform", "card", "--reset", "false", status=2))
        self.mondex("conform", "card", status=2)
