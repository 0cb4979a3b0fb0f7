"""With --json, every outcome of every command is one object on stdout."""

import json
import socket
import threading

from support.cards import ENQUIRE, CardTest, read_frame
from support.cli import MONDEX
from support.menu import commands

BAD_INPUT = {
    "check": "--variant none",
    "prove": "--only nothing-has-this-name",
    "explore": "--level abstract --symmetry",
    "fuzz": "--trace nowhere/trace",
    "replay": "missing",
    "play": "missing",
    "issuer init": "db",
    "issuer issue": "db alice --balance 1",
    "issuer collect": "db missing",
    "issuer reconcile": "alice",
    "issuer load": "db missing 1",
    "issuer redeem": "missing alice 1",
    "issuer refund": "db db",
    "issuer retire": "alice alice",
    "issuer audit": "db missing",
    "issuer show": "missing",
    "issuer block": "missing 1",
    "issuer write-off": "missing 1",
    "pay": "alice bob",
    "conform": "",
    "card show": "db",
    "card apdu": "alice 00",
    "card serve": "missing",
    "contract check": "missing",
    "contract analyse": "alice",
    "contract monitor": "missing missing",
    "contract compose": "missing",
}
# These take nothing that the parser of flags does not check in full.
NO_INPUT = {"variants", "estimate"}


class Json(CardTest):
    def failure(self, line, kind, status):
        """Returns the object, which must repeat what stderr says."""
        done = self.run_mondex([*line.split(), "--json"], status)
        report = json.loads(done.stdout)
        self.assertEqual(report["error"]["kind"], kind)
        self.assertTrue(report["error"]["message"])
        self.assertIn(report["error"]["message"], done.stderr)
        return report

    def test_bad_usage(self):
        for command in ["", "issuer", "no-such-command", *commands(MONDEX)]:
            with self.subTest(command):
                self.failure(f"{command} --no-such-flag", "usage", 2)
        for line in ("fuzz --runs 0", "replay", "replay s --format html"):
            self.failure(line, "usage", 2)

    def test_bad_input(self):
        self.assertEqual({*BAD_INPUT, *NO_INPUT}, set(commands(MONDEX)))
        for command, args in BAD_INPUT.items():
            with self.subTest(command):
                self.failure(f"{command} {args}", "bad_input", 2)

    def test_without_the_flag_a_failure_leaves_stdout_empty(self):
        for command, args in BAD_INPUT.items():
            done = self.run_mondex(f"{command} {args}".split(), 2)
            self.assertEqual(done.stdout, "", command)

    def test_refusals(self):
        self.failure("issuer issue db twin --balance 1 --name 1", "refused", 1)
        self.mondex("pay", "alice", "bob", 1, "--tear-at", 11, status=3)
        self.failure("issuer collect db alice", "refused", 1)
        self.serve("bob")
        self.failure("card show bob", "refused", 1)

    def test_a_command_that_is_cut_short_keeps_what_it_had_found(self):
        with socket.create_server(("127.0.0.1", 0)) as card:
            def answer_once():
                with card.accept()[0] as peer, peer.makefile("rb") as stream:
                    for _ in ("select", "enquire"):
                        read_frame(stream)
                        peer.sendall(b"\0\2\x90\0")
            threading.Thread(target=answer_once, daemon=True).start()
            report = self.failure(
                f"card apdu tcp:{card.getsockname()[1]} {ENQUIRE} {ENQUIRE}",
                "unfinished", 3)
        self.assertEqual([each["sw"] for each in report["responses"]], ["9000"])

    def test_a_message_that_is_not_utf8_is_still_json(self):
        report = self.json("replay", "caf\udce9", status=2)
        self.assertIn("caf\ufffd", report["error"]["message"])

    def test_help_and_version(self):
        for command in commands(MONDEX):
            self.assertEqual(self.json(*command.split(), "--help"),
                             {"help": self.mondex(*command.split(), "--help")})
        self.assertEqual(self.mondex("--version").split()[1],
                         self.json("--version")["version"])
