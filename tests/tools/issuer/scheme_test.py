"""Loading, redeeming, refunding and retiring."""

import concurrent.futures
import itertools
import json
import os
import re
import subprocess

from support.cards import start
from support.cli import MONDEX, ROOT
from support.scheme import SchemeTest


def imitation(summary):
    """Answers an enquiry with the summary, and all else with success."""
    def answer(frame):
        data = summary + frame[5:6] if frame[3:4] == b"\x10" else b""
        return (len(data) + 2).to_bytes(2) + data + b"\x90\0"
    return answer


class Scheme(SchemeTest):
    def test_load_and_redeem(self):
        self.assertEqual(self.issuer("load bob 7"), {
            "name": "2", "value": "7", "balance": "7", "resumed": False})
        self.assertEqual(self.issuer("load bob 7")["balance"], "14")
        self.assertEqual(self.issuer("redeem bob 4")["balance"], "10")
        self.assertEqual(self.events(),
                         [("load", 7), ("load", 7), ("redeem", 4)])
        self.assertEqual(self.issuer("audit alice bob")["circulation"], "20")

    def test_a_refusal_moves_nothing(self):
        self.issuer("issue small --balance 0 --max-balance 2")
        for line, cause, status in [
                ("redeem alice 11", "insufficient-funds", 1),
                ("load small 3", "balance-limit", 1),
                (f"load bob {2**64 - 1}", "issuer's purse", 1),
                ("load bob 0", "from 1 to", 2),
                ("load bob -1", "amount", 2)]:
            self.assertIn(cause, self.refusal(line, status))
        self.assertEqual(self.events(), [])
        self.issuer("audit alice bob small")

    def test_a_refund_is_paid_once(self):
        self.lose("alice", "bob", 3)
        self.assertIn("--abandon", self.refusal("refund alice"))
        self.assertEqual(self.issuer("refund alice --abandon")["value"], "3")
        self.assertEqual(self.issuer("refund alice")["value"], "0")
        self.assertEqual(self.issuer("refund bob")["value"], "0")
        books = self.issuer("reconcile")
        self.assertEqual((books["owed"], books["repaid"]), ([], "3"))
        self.assertEqual(self.balance("alice"), 10)

    def test_a_refund_that_does_not_fit_is_refused_and_stays_owed(self):
        self.issuer("issue small --balance 2 --max-balance 2")
        self.lose("small", "bob", 2)
        self.issuer("load small 1 --abandon")
        self.assertIn("room for only 1", self.refusal("refund small"))
        self.assertEqual(self.issuer("retire small")["due"], "3")

    def test_a_retired_card_is_of_no_use(self):
        self.assertEqual(self.issuer("retire alice")["taken_back"], "10")
        self.assertEqual(self.issuer("retire alice")["due"], "0")
        for pair in (("alice", "bob"), ("bob", "alice")):
            self.assertIn("retired", self.mondex("pay", *pair, 0, status=1))
        for line in ("load alice 1", "redeem alice 1", "refund alice"):
            self.assertIn("is retired", self.refusal(line))
        self.assertTrue(self.issuer("show")["cards"][0]["retired"])
        self.issuer("audit bob")

    def test_a_card_with_no_numbers_is_settled_on_trust(self):
        self.issuer("issue worn --balance 5 --max-seq 1")
        self.mondex("pay", "worn", "bob", 1)
        self.assertIn("give --on-trust", self.refusal("retire worn"))
        self.assertEqual(self.events(), [])
        self.assertIn("4 is taken on trust", self.mondex(
            "issuer", "retire", "db", "worn", "--on-trust"))
        self.assertEqual(self.issuer("retire worn")["due"], "0")
        self.assertEqual(self.issuer("audit alice bob worn")["held"], "11")

    def test_a_mock_with_no_key_retires_no_card(self):
        self.lose("alice", "bob", 3)
        self.issuer("collect alice --abandon")
        real = bytes.fromhex(self.send("alice", "80100000"))
        # The balance is at 17 in the answer, and the next number at 26.
        for balance, number, cause, status in (
                (900, 2**32 - 1, "--on-trust", 1),
                (0, 2**32 - 1, "--on-trust", 1), (0, 5, "the card", 3)):
            lie = (real[:17] + balance.to_bytes(8) + real[25:26] +
                   number.to_bytes(4) + real[30:76])
            self.assertIn(cause, self.refusal(
                f"retire {self.mock(imitation(lie))}", status))
        self.assertEqual(self.issuer("retire alice")["due"], "10")

    def test_a_loss_that_shows_after_retirement_is_settled(self):
        self.mondex("pay", "alice", "bob", 3, "--tear-at", 11, status=3)
        self.assertEqual(self.issuer("retire alice --abandon")["due"], "7")
        self.assertEqual(self.issuer("audit bob")["in_transit"], "3")
        self.issuer("collect bob --abandon")
        self.assertIn("retire it again", self.refusal("refund alice"))
        self.assertEqual(self.issuer("retire alice")["settled"], "3")
        self.assertEqual(self.issuer("audit bob")["circulation"], "0")

    def tears(self, line):
        """Tears the command at each frame in turn, from the same start."""
        before = self.files()
        for frame in itertools.count(1):
            self.restore(before)
            command, *rest = line.split()
            if subprocess.run(
                    [MONDEX, "issuer", command, "db", *rest, "--tear-at",
                     str(frame)], cwd=self.tmp,
                    capture_output=True).returncode != 3:
                break
            yield frame
        self.assertGreater(frame, 8)
        self.restore(before)

    def test_every_tear_is_finished_by_a_second_try(self):
        self.lose("alice", "bob", 3)
        for line, balance, events in [
                ("load alice 5 --abandon", 12, [("load", 5)]),
                ("redeem alice 5 --abandon", 2, [("redeem", 5)]),
                ("refund alice --abandon", 10, [("refund", 3)]),
                ("retire alice --abandon", 0,
                 [("take-back", 7), ("retire", 0), ("settle", 3)])]:
            for frame in self.tears(line):
                with self.subTest(line, frame=frame):
                    self.issuer("audit alice bob")
                    self.issuer(line)
                    self.assertEqual(self.balance("alice"), balance)
                    self.assertEqual(self.events(), events)

    def test_a_holder_may_walk_away_and_come_back(self):
        for line, balance in (("load alice 5", 14), ("redeem alice 5", 4)):
            for frame in self.tears(line):
                with self.subTest(line, frame=frame):
                    self.issuer("load bob 1")
                    self.mondex("pay", "alice", "bob", 1, "--abandon")
                    self.issuer(line)
                    self.assertEqual(self.balance("alice"), balance)
                    report = self.issuer("audit alice bob")
                    self.assertEqual(report["lost"], "0")

    def test_an_unfinished_order_bars_another(self):
        self.issuer("load alice 5 --tear-at 7", status=3)
        for line in ("load alice 6", "redeem alice 5", "retire alice"):
            self.assertIn("unfinished load of 5", self.refusal(line))
        self.assertIn("with the issuer", self.refusal("collect alice"))
        self.assertIn("again to finish", self.mondex("issuer", "show", "db"))
        self.assertTrue(self.issuer("load alice 5")["resumed"])

    def test_a_payment_that_a_terminal_made_up_moves_nothing(self):
        self.issuer("load bob 1")
        self.send("alice", start(0x22, 0, 1000, 1))
        self.assertEqual(self.issuer("load alice 1")["balance"], "11")
        self.assertEqual(self.issuer("refund alice")["value"], "0")
        self.issuer("audit alice bob")

    def test_the_issuer_s_purse_takes_a_free_name(self):
        self.issuer("issue zero --balance 0 --name 0")
        self.issuer("load zero 5")
        self.assertIn("already", self.refusal(
            f"issue top --balance 0 --name {2**64 - 1}"))
        self.issuer("audit alice bob zero")

    def test_commands_at_the_same_time_take_turns(self):
        served = self.serve("bob")[1]
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(self.issuer, 4 * [
                "load alice 1", f"load {served} 2", f"audit alice {served}"]))
        self.assertEqual(self.issuer(f"audit alice {served}")["held"], "22")

    def test_the_status_stands_if_the_output_is_lost(self):
        closed_pipe = subprocess.Popen(["true"], stdin=subprocess.PIPE)
        closed_pipe.wait()
        with open("/dev/full", "w") as full, closed_pipe.stdin as pipe:
            for output, (line, status) in itertools.product((full, pipe), [
                    ("pay alice bob 1", 0), ("pay alice bob 1 --json", 0),
                    ("pay alice bob 99", 1), ("issuer load db bob 10", 0)]):
                done = subprocess.run([MONDEX, *line.split()], cwd=self.tmp,
                                      stdout=output, stderr=subprocess.PIPE)
                self.assertEqual(done.returncode, status, line)
                self.assertIn(b"cannot write the output", done.stderr)
        self.assertEqual(self.balance("bob"), 24)

    def follow(self, name):
        """Each comment of the page's first commands is in their output."""
        page = (ROOT / "docs" / name).read_text()
        for line in re.search(r"(?s)```sh\n(.*?)```", page)[1].splitlines():
            command, _, comment = line.partition("#")
            if not command:
                continue
            done = subprocess.run(
                command.replace("tools/run", '"$MONDEX"'), shell=True,
                cwd=self.tmp, capture_output=True, text=True,
                env=os.environ | {"MONDEX": MONDEX})
            status = 3 if "--tear-at" in line else int("is blocked" in line)
            self.assertEqual(done.returncode, status, line)
            self.assertIn(comment.strip(), done.stdout + done.stderr)

    def test_the_theft_in_the_docs(self):
        self.follow("keys.md")

    def test_the_week_in_the_docs(self):
        self.follow("scheme.md")
        books = json.loads(self.mondex("issuer", "show", "week.db", "--json"))
        self.assertLessEqual({"load", "redeem", "refund", "retire"},
                             {each["kind"] for each in books["events"]})
