import contextlib
import itertools
import resource
import signal
import socket
import subprocess

from support.cards import read_frame, start
from support.cli import MONDEX
from support.scheme import SchemeTest

FRAMES = 14  # two enquiries and five commands, each with its reply


class Pay(SchemeTest):
    def balances(self):
        return [int(self.show(card)["balance"]) for card in ("alice", "bob")]

    def tear(self, frame):
        """Once the payee's ack is in, the payment is known to be made."""
        return self.json("pay", "alice", "bob", 3, "--tear-at", frame,
                         status=0 if frame > 12 else 3)

    def owed(self):
        for card in ("alice", "bob"):
            self.mondex("issuer", "collect", "db", card, "--abandon")
            self.assertEqual(self.show(card)["log"], [])
        return self.json("issuer", "reconcile", "db")["owed"]

    def test_a_payment(self):
        self.assertEqual(self.mondex("pay", "alice", "bob", 3),
                         "paid: 3 from card 1 to card 2\n")
        self.mondex("pay", self.serve("bob")[1], "alice", 0)
        self.assertEqual(self.show("alice")["balance"], "7")

    def test_every_tear_then_resume_pays_once_or_not_at_all(self):
        new = self.files()
        for frame in range(1, FRAMES + 2):
            with self.subTest(frame):
                self.restore(new)
                money = self.tear(frame)["money"]
                self.assertIn(self.balances(), {
                    None: [[10, 0]], "not_debited": [[10, 0]],
                    "perhaps_debited": [[10, 0], [7, 0]],
                    "perhaps_credited": [[7, 0], [7, 3]],
                    "credited": [[7, 3]]}[money])
                for _ in range(2):
                    self.mondex("pay", "alice", "bob", "--resume")
                    self.assertEqual(self.balances(),
                                     [7, 3] if frame > 5 else [10, 0])
                self.assertEqual(self.owed(), [])

    def test_every_tear_with_no_resume_is_accounted_for(self):
        new = self.files()
        for frame in range(1, FRAMES + 1):
            with self.subTest(frame):
                self.restore(new)
                self.tear(frame)
                owed = self.owed()
                self.assertEqual(owed, [{"payer": "1", "value": "3"}]
                                 if frame in (10, 11) else [])
                self.assertEqual(sum(self.balances()) + 3 * len(owed), 10)

    def test_a_lost_ack_leaves_a_harmless_record(self):
        self.tear(12)
        self.assertIn("paid: 3", self.mondex("pay", "alice", "bob", "--resume"))
        self.mondex("issuer", "collect", "db", "alice")
        self.assertIn("no loss yet:\n  1>2:3@0,0, logged only by its payer",
                      self.mondex("issuer", "reconcile", "db"))

    def test_when_the_cards_no_longer_tell(self):
        self.tear(12)
        self.mondex("issuer", "issue", "db", "carol", "--balance", 1)
        self.mondex("pay", "carol", "bob", 1)
        self.assertIn("unknown",
                      self.mondex("pay", "alice", "bob", "--resume", status=3))

    def test_resume_cancels_rather_than_abort_another_payment(self):
        self.tear(7)
        self.send("bob", start(0x22, 9, 1, 0))
        self.assertIn("not paid",
                      self.mondex("pay", "alice", "bob", "--resume", status=1))
        self.assertEqual(self.show("bob")["status"], "epv")

    def test_only_a_payment_that_could_lose_value_needs_abandon(self):
        self.tear(9)
        self.mondex("pay", "alice", "bob", 1)
        self.tear(11)
        before = self.files()
        self.assertIn("--abandon",
                      self.mondex("pay", "alice", "bob", 1, status=1))
        self.assertIn("--abandon", self.mondex(
            "issuer", "collect", "db", "bob", status=1))
        self.assertEqual(self.files(), before)
        self.mondex("pay", "alice", "bob", 1, "--abandon")
        self.assertEqual(self.owed(), [{"payer": "1", "value": "3"}])

    def test_a_refusal_changes_nothing(self):
        self.mondex("issuer", "issue", "db", "small", "--balance", 0,
                    "--max-balance", 2)
        self.mondex("issuer", "init", "other")
        self.mondex("issuer", "issue", "other", "foreign", "--balance", 0)
        before = self.files()
        for words, cause, status in [
                ("pay alice bob 11", "insufficient-funds", 1),
                ("pay alice small 3", "balance-limit", 1),
                ("pay alice foreign 1", "different schemes", 1),
                ("pay alice ./alice 1", "cannot pay itself", 1),
                ("issuer collect db foreign", "another scheme", 1),
                ("pay alice db 1", "db is not a card file", 2),
                ("issuer collect alice db", "not a database", 2),
                ("pay alice tcp:x 1", "is not tcp:PORT", 2),
                ("pay alice bob 1.5", "not a whole number", 2),
                ("pay alice bob", "give an amount", 2),
                ("pay alice bob 1 --resume", "not both", 2)]:
            with self.subTest(words):
                self.assertIn(cause, self.mondex(*words.split(), status=status))
        self.assertEqual(self.files(), before)

    def test_a_refusal_names_the_payment_to_resume(self):
        self.tear(11)
        self.mondex("issuer", "issue", "db", "carol", "--balance", 1)
        for pair in (("bob", "alice"), ("carol", "bob"), ("alice", "carol")):
            self.assertIn("unfinished payment of 3 from card 1 to card 2",
                          self.mondex("pay", *pair, 1, status=1))

    def test_every_refusal_has_its_json(self):
        (self.tmp / "link").hardlink_to(self.tmp / "alice")
        for payee, cause in [
                ("alice", "cannot pay itself"), ("link", "cannot pay itself"),
                (self.mock(lambda _: b"\0\2\x6D\0"), "no such instruction"),
                (self.mock(lambda _: b"\0\3\2\x90\0"), "another version"),
                (self.mock(lambda _: b"\0\3\1\x90\0"), "makes no sense")]:
            with self.subTest(cause):
                report = self.json("pay", "alice", payee, 1, "--timeout", 1,
                                   status=1)
                self.assertEqual(report["outcome"], "refused")
                self.assertIn(cause, report["reason"])

    def faulty_link(self, stack, card, faults):
        """Each command to the card meets the next of the faults."""
        server, address = self.serve(card)
        stack.callback(self.stop, server)
        link = stack.enter_context(socket.create_connection(
            ("127.0.0.1", int(address.split(":")[-1]))))
        replies, held = stack.enter_context(link.makefile("rb")), []

        def answer(command):
            fault = next(faults, None)
            if fault == "lost command":
                return b""
            link.sendall(command)
            reply = read_frame(replies)
            if fault:
                held.append(reply if fault == "late reply" else b"")
                return b""
            return (held.pop() if held else b"") + reply
        return self.mock(answer)

    def test_a_payment_outlives_any_lost_or_late_frame(self):
        new = self.files()
        for before, fault in itertools.product(
                range(2 + FRAMES // 2),  # Each card is first selected.
                ("lost command", "lost reply", "late reply")):
            with self.subTest(fault, before=before):
                self.restore(new)
                faults = iter([None] * before + [fault])
                with contextlib.ExitStack() as stack:
                    links = [self.faulty_link(stack, card, faults)
                             for card in ("alice", "bob")]
                    report = self.json("pay", *links, 3, "--timeout", 0.1,
                                       "--retries", 100)
                self.assertIsNone(report["reason"])
                self.assertEqual(self.balances(), [7, 3])
                self.assertEqual(self.owed(), [])

    def test_a_silent_peer(self):
        before = self.files()
        with socket.create_server(("127.0.0.1", 0)) as silent:
            address = f"tcp:{silent.getsockname()[1]}"
            for command in (("pay", "alice", address, 1),
                            ("issuer", "collect", "db", address)):
                self.assertIn("did not answer in time", self.mondex(
                    *command, "--timeout", 0.05, status=3))
        self.assertEqual(self.files(), before)

    def on_a_full_disk(self, *args):
        """No write may pass the first 4,096 bytes of any file."""
        def fill():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        done = subprocess.run([MONDEX, *args], cwd=self.tmp, preexec_fn=fill,
                              capture_output=True, text=True)
        self.assertIn(done.returncode, (2, 3))
        return done.stdout + done.stderr

    def test_a_full_disk_loses_nothing(self):
        self.tear(9)
        self.assertIn("could not write its storage (File too large)",
                      self.on_a_full_disk("pay", "alice", "bob", "--resume"))
        self.mondex("pay", "alice", "bob", "--resume")
        self.assertEqual(self.balances(), [7, 3])

        self.tear(11)
        self.send("bob", "802A0000")
        before = self.files()
        self.assertIn("db: disk", self.on_a_full_disk(
            "issuer", "collect", "db", self.serve("bob")[1]))
        self.on_a_full_disk("issuer", "issue", "db", "new", "--balance", "1")
        self.assertEqual(set(self.files()), set(before))
        self.stop(self.servers[0])
        self.assertEqual(self.show("bob")["log"], ["1>2:3@1,1"])
        self.assertEqual(self.owed(), [{"payer": "1", "value": "3"}])

    def test_collect_can_be_cut_at_any_write_and_run_again(self):
        self.tear(11)
        torn = self.files()
        # The abort and the clear write twice each, and the read not at all.
        for write in range(1, 5):
            with self.subTest(write):
                self.restore(torn)
                server, address = self.serve("bob", "--tear-at", write)
                self.mondex("issuer", "collect", "db", address, "--abandon",
                            status=3)
                server.wait()
                self.assertEqual(self.owed(), [{"payer": "1", "value": "3"}])
