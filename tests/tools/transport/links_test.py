"""Selecting the purse, sharing served cards, and the forms of `card apdu`."""

import concurrent.futures
import subprocess

from support.cards import ENQUIRE
from support.cli import MONDEX
from support.scheme import SchemeTest

SELECT = b"\x00\xA4"


class Links(SchemeTest):
    def applet(self, card, answer_to_select=None):
        """A card that takes no other command until it has been selected."""
        send, selected = self.talk_to(card), []

        def answer(frame):
            if frame[2:4] == SELECT:
                selected.append(True)
                return answer_to_select or send(frame)
            return send(frame) if selected else b"\0\2\x6E\0"
        return self.mock(answer)

    def test_every_command_selects_the_purse(self):
        for number, line in enumerate([
                "pay alice {} 1", "issuer collect db {}", "issuer load db {} 1",
                "issuer retire db {}", f"card apdu {{}} {ENQUIRE}"]):
            self.issuer(f"issue card{number} --balance 0")
            self.mondex(*line.format(self.applet(f"card{number}")).split())

    def test_a_card_with_no_purse_is_refused(self):
        address = self.applet("bob", b"\0\2\x6A\x82")
        self.assertIn("cannot select the purse",
                      self.mondex("pay", "alice", address, 1, status=1))

    def test_a_simulator_need_not_know_select(self):
        self.mondex("pay", "alice", self.applet("bob", b"\0\2\x6D\0"), 1)

    def test_payments_between_two_served_cards_take_turns(self):
        self.issuer("load bob 20")
        self.issuer("load alice 10")
        pair = [self.serve(card)[1] for card in ("alice", "bob")]
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda cards: self.mondex(
                "pay", *cards, 1, "--retries", 0, "--timeout", 30),
                20 * [pair, pair[::-1]]))
        self.assertEqual(self.issuer("audit " + " ".join(pair))["held"], "40")


class Apdus(SchemeTest):
    def sent(self, *args, text=None):
        done = subprocess.run([MONDEX, "card", "apdu", "alice", *args],
                              cwd=self.tmp, input=text, capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_each_way_to_type_a_command(self):
        plain = self.sent(ENQUIRE)
        for args in (["0x80 0x10 0x00 0x00"], ["0x80", "0x10", "0x0", "0x00"],
                     ["80", "10", "00", "00"], ["0x80,0X10, 0x00,0x00"],
                     ["0x80,", "0x10,", "0x00,", "0x00"], ["0x80100000"]):
            self.assertEqual(self.sent(*args), plain, args)

    def test_a_script(self):
        script = ("# Where does it stand?\r\n\r\n80 10 \\\r\n00 00\r\nRESET\r\n"
                  "80100000 # again\r\nexit\r\nnot read")
        (self.tmp / "script").write_text(script, "utf-16", newline="")
        twice = 2 * self.sent(ENQUIRE)
        self.assertEqual(self.sent("script"), twice)
        self.assertEqual(self.sent(text=script), twice)
        self.assertEqual(self.sent("-", text=script), twice)

    def test_a_bad_script_sends_nothing(self):
        start = "8020000014" + f"{2:016X}{1:016X}{0:08X}\n"
        for rest, cause in [("80 1", "script:2: "), ("80 \\", "backslash"),
                            ("reset now", "too many"), ("80 10", "4 to 261"),
                            ("#" * 2**20, "limit")]:
            (self.tmp / "script").write_text(start + rest)
            self.assertIn(cause, self.mondex("card", "apdu", "alice", "script",
                                             status=2))
        self.assertEqual(self.show("alice")["next_seq"], 0)
