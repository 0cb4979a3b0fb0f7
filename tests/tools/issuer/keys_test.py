"""A scheme with keys for each card: theft, blocking and expiry."""

import contextlib
import os
import shutil
import sqlite3
import struct
from unittest import mock

from support.cards import PER_CARD, apdu, start
from support.cli import ROOT
from support.firmware import build
from support.keys import Stolen, sealed, tag
from support.scheme import SchemeTest

CERTIFICATE = apdu(0x40)


class KeysTest(SchemeTest):
    """`carol` is card 3, and empty."""

    keys = PER_CARD

    def setUp(self):
        self.enterContext(
            mock.patch.dict(os.environ, MONDEX_TODAY="2030-01-01"))
        super().setUp()
        self.issuer("issue carol --balance 0 --expires 2030-06-30")

    def certificate(self, card):
        return bytes.fromhex(self.send(card, CERTIFICATE))

    def meet(self, card):
        return apdu(0x42, self.certificate(card).hex())

    def last_status(self, card, *commands, status):
        return self.json("card", "apdu", card, *commands,
                         status=status)["responses"][-1]["sw"]

    def pay(self, line, status=0):
        return self.json("pay", *line.split(), status=status)

    def overwrite(self, card, at, data):
        """Changes the card's stored purse, as only its own key can."""
        path = self.tmp / card
        file = bytearray(path.read_bytes())
        slot = file[56:56 + 341]
        slot[at:at + len(data)] = data
        slot += tag(Stolen(path).own_key, slot)
        file[56:413] = file[4096 + 56:4096 + 413] = slot
        path.write_bytes(file)


class Theft(KeysTest):
    def keys_of_thief(self, victim):
        self.issuer("retire carol")
        return Stolen(self.tmp / "carol").keys_for(self.certificate(victim))

    def test_no_secret_of_one_card_is_on_another(self):
        for name in ("alice", "bob", "carol"):
            card = Stolen(self.tmp / name)
            for other in {"alice", "bob", "carol"} - {name}:
                for secret in (card.own_key, card.secret_key):
                    self.assertNotIn(secret, self.files()[other])
        with contextlib.closing(sqlite3.connect(self.tmp / "db")) as db:
            (secret,), = db.execute("SELECT key FROM scheme")
        self.assertNotIn(bytes.fromhex(secret), self.files()["alice"])

    def test_a_val_can_be_forged_only_in_the_stolen_name(self):
        own_key, shared = self.keys_of_thief("bob")
        for number, (payer, met, key, answer) in enumerate([
                (1, "alice", own_key, "6982"), (1, "alice", shared, "6982"),
                (1, "carol", shared, "9D40"), (3, "carol", shared, "9000")]):
            val = sealed(key, 2,
                         struct.pack(">QQQII", payer, 2, 900, 0, number))
            self.assertEqual(answer, self.last_status(
                "bob", self.meet("alice" if payer == 1 else "carol"),
                start(0x22, payer, 900, 0), self.meet(met),
                apdu(0x26, val.hex()), status=int(answer != "9000")))
        self.assertEqual(self.balance("bob"), 900)
        self.assertIn("too-much-held", self.evidence("audit alice bob"))

    def test_a_forged_clear_erases_no_refund(self):
        self.lose("alice", "bob", 3)
        self.send("alice", apdu(0x2A))
        record = struct.pack(">QQQII", 1, 2, 3, 0, 0)

        def clear_with(key, status):
            body = (1).to_bytes(8) + tag(key, b"\1\7" + record)
            return self.last_status("alice", self.meet("carol"), apdu(
                0x32, sealed(key, 5, body).hex()), status=status)
        for key in self.keys_of_thief("alice"):
            self.assertEqual(clear_with(key, 1), "6982")
        logged = self.files()
        self.assertEqual(self.issuer("refund alice")["value"], "3")
        self.restore(logged)
        self.assertEqual(clear_with(Stolen(self.tmp / "alice").own_key, 0),
                         "9000")

    def test_a_forged_permit_freezes_no_card(self):
        def permit_with(key, status):
            permit = sealed(key, 6, struct.pack(">QII", 1, 0, 2**32 - 1))
            return self.last_status("alice", self.meet("carol"),
                                    apdu(0x2C, permit.hex()), status=status)
        for key in self.keys_of_thief("alice"):
            self.assertEqual(permit_with(key, 1), "6982")
        self.assertEqual(permit_with(Stolen(self.tmp / "alice").own_key, 0),
                         "9000")

    def test_a_retired_card_redeems_nothing_that_it_has_minted(self):
        self.issuer("load alice 1000")
        self.issuer("retire carol")
        self.overwrite("carol", 26, (900).to_bytes(8) + bytes(5))
        self.assertEqual(self.balance("carol"), 900)
        self.assertIn("is retired", self.refusal("redeem carol 900"))

    def test_a_stolen_card_cannot_take_another_name(self):
        self.overwrite("carol", 18, struct.pack(">QQ", 1, 900))
        self.assertIn("cannot prove", self.refusal("redeem carol 5"))
        self.assertNotEqual(self.pay("carol bob 5", 3)["outcome"], "paid")
        self.assertEqual(self.balance("bob"), 0)

    def test_forged_records_put_no_honest_card_in_doubt(self):
        self.lose("alice", "bob", 3)
        self.overwrite("carol", 71, b"\2")
        self.overwrite("carol", 85, struct.pack(">QQQII", 3, 1, 5, 0, 0) +
                       struct.pack(">QQQII", 3, 1, 5, 1, 4000))
        self.assertEqual(len(self.issuer("collect carol")["archived"]), 2)
        self.assertEqual(self.issuer("refund alice --abandon")["value"], "3")

    def forge_loss(self, value):
        """Bob is made to log a payment from carol, and carol's log agrees."""
        self.last_status("bob", self.meet("carol"), start(0x22, 3, value, 0),
                         apdu(0x2A), status=0)
        self.issuer("collect bob")
        self.overwrite("carol", 71, b"\1")
        self.overwrite("carol", 85, struct.pack(">QQQII", 3, 2, value, 0, 0))

    def test_records_that_no_honest_card_could_have_are_refused(self):
        self.overwrite("carol", 71, b"\1")
        self.overwrite("carol", 85, struct.pack(">QQQII", 1, 2, 5, 0, 0))
        self.assertIn("block it", self.refusal("collect carol"))
        self.overwrite("carol", 71, b"\0")
        self.issuer("retire carol")
        self.forge_loss(7)
        self.assertIn("block it", self.refusal("collect carol"))
        self.assertEqual(self.issuer("retire carol")["due"], "0")

    def test_a_blocked_card_s_losses_are_paid_only_on_trust(self):
        self.forge_loss(7)
        self.issuer("collect carol")
        self.issuer("block 3")
        answer = self.issuer("write-off 3")
        self.assertEqual((answer["due"], answer["withheld"]), ("0", "7"))
        self.issuer("redeem alice 1")
        self.issuer("reconcile")
        self.assertEqual(self.issuer("write-off 3 --on-trust")["due"], "7")

    def test_the_issuer_can_bear_the_loss_of_forged_money(self):
        self.overwrite("carol", 26, (900).to_bytes(8))
        self.pay("carol bob 900")
        self.assertIn("--at-a-loss", self.refusal("redeem bob 900"))
        self.issuer("redeem bob 900 --at-a-loss")
        self.assertEqual(self.issuer("retire alice --at-a-loss")["due"], "10")
        self.assertEqual(self.issuer("show")["circulation"], "-900")

    def test_a_worn_card_proves_its_balance_and_a_replay_does_not(self):
        self.issuer("issue worn --balance 5 --max-seq 1")
        old = bytes.fromhex(self.send("worn", apdu(0x44, "00" * 16)) + "9000")
        self.pay("worn bob 1")
        address = self.mock(lambda _: len(old).to_bytes(2) + old)
        self.assertIn("cannot prove", self.refusal(f"retire {address}"))
        answer = self.issuer("retire worn")
        self.assertEqual((answer["due"], answer["proved"], answer["on_trust"]),
                         ("4", "4", "0"))
        self.issuer("audit alice bob carol worn")


class Blocking(KeysTest):
    def test_the_issuer_refuses_it(self):
        self.assertEqual(self.issuer("block 1")["at_other_cards"], "listed")
        self.assertTrue(self.issuer("block 1")["resumed"])
        for line in ("load alice 1", "redeem alice 1", "refund alice",
                     "collect alice", "retire alice"):
            self.assertIn("is blocked", self.refusal(line))
        self.assertEqual(self.issuer("retire alice --on-trust")["due"], "10")
        self.assertIn("no card 9", self.refusal("block 9"))
        self.issuer("audit bob carol")

    def test_a_card_that_may_not_have_been_made_keeps_its_name_free(self):
        (self.tmp / "loop").symlink_to("loop")
        with contextlib.closing(sqlite3.connect(self.tmp / "db")) as db, db:
            db.execute("UPDATE events SET state = 'under way', reported = 0, "
                       "file = 'loop/carol' WHERE card = '3'")
        self.assertIn("never have been made", self.refusal("block 3"))
        self.issuer("write-off 3")
        self.issuer("block 3")

    def test_the_list_goes_from_card_to_card(self):
        self.issuer("issue dave --balance 0")
        self.issuer("block 1")
        self.pay("alice bob 2")
        self.issuer("collect dave")
        self.pay("carol dave 0")
        self.pay("carol bob 0")
        self.assertEqual(self.pay("alice bob 1", 1)["reason"],
                         "the payer (alice) is blocked")
        answer = self.pay("bob alice 1", 1)
        self.assertEqual((answer["outcome"], answer["reason"]),
                         ("refused", "the payee (alice) is blocked"))
        self.assertEqual(self.issuer("audit alice bob carol dave")["held"],
                         "10")

    def test_a_block_in_mid_payment_strands_nothing(self):
        before = self.files()
        for blocked, frame in ((n, f) for n in "12" for f in range(5, 15)):
            self.restore(before)
            self.mondex("pay", "alice", "bob", 3, "--tear-at", frame,
                        status=0 if frame > 12 else 3)
            names = self.issuer(f"block {blocked}")["block_list"]["names"]
            self.refusal("collect " + ("alice" if blocked == "1" else "bob"))
            # It goes on once the card that is not blocked has started.
            paid = frame >= (8 if blocked == "1" else 6)
            self.pay("alice bob --resume", 0 if paid or frame == 5 else 1)
            self.assertEqual((self.balance("alice"), self.balance("bob")),
                             (7, 3) if paid else (10, 0), (names, frame))

    def test_a_full_list_says_so_and_frees_places_as_cards_expire(self):
        self.issuer("block 3")
        with contextlib.closing(sqlite3.connect(self.tmp / "db")) as db, db:
            for name in range(10, 10 + 255):
                db.execute("INSERT INTO cards VALUES (?, 0, 9, 9, 8)", [name])
                db.execute("INSERT INTO expiries VALUES (?, 40000)", [name])
                db.execute("INSERT INTO events VALUES (NULL, 'block', 'done', "
                           "?, 0, 0, 0, 0, 0, 0, 1, '', '', '')", [name])
        self.assertEqual(self.issuer("block 1")["at_other_cards"], "list-full")
        self.issuer("collect bob")
        self.pay("alice bob 1")
        self.assertEqual(len(self.show("alice")["block_list"]["names"]), 256)
        os.environ["MONDEX_TODAY"] = "2030-07-01"
        self.issuer("collect bob")
        self.pay("alice bob 1", 1)
        self.assertIn("expired", self.pay("carol bob 0", 1)["reason"])

    def test_with_a_shared_key_only_the_issuer_refuses_it(self):
        (self.tmp / "db").unlink()
        self.issuer("init")
        self.issuer("issue dave --balance 1")
        self.assertEqual(self.issuer("block 1")["at_other_cards"], "no-list")
        self.assertIn("is blocked", self.refusal("redeem dave 1"))
        self.assertIn("another scheme", self.refusal("load bob 1"))
        self.assertIn("different schemes", self.pay("dave bob 1", 1)["reason"])
        self.assertIn("per-card", self.refusal(
            "issue eve --balance 0 --expires 2040-01-01", 2))


class Expiry(KeysTest):
    def test_an_expired_card_can_only_give_its_money_back(self):
        os.environ["MONDEX_TODAY"] = "2030-06-30"
        self.issuer("load carol 5")
        self.pay("carol bob 1")
        os.environ["MONDEX_TODAY"] = "2030-07-01"
        self.assertIn("until 2030-06-30", self.refusal("load carol 5"))
        for line in ("carol bob 1", "bob carol 1"):
            self.assertIn("(carol) has expired", self.pay(line, 1)["reason"])
        self.issuer("redeem carol 1")
        self.assertEqual(self.issuer("retire carol")["due"], "3")

    def test_the_next_list_mends_a_wrong_clock(self):
        os.environ["MONDEX_TODAY"] = "2099-01-01"
        self.issuer("collect bob")
        self.pay("alice bob 1", 1)
        os.environ["MONDEX_TODAY"] = "2030-01-02"
        self.issuer("collect bob")
        self.pay("alice bob 1")

    def test_a_date_that_is_none(self):
        for date in ("2031-02-30", "31-01-2031", "2031", "31-1-1",
                     "2029-12-31"):
            self.mondex("issuer", "issue", "db", "eve", "--balance", 0,
                        "--expires", date, status=2)
        self.assertNotIn("eve", self.files())


class Files(KeysTest):
    def test_any_one_block_of_a_card_file_can_be_lost(self):
        before = self.files()
        for start_at in (0, 450, 4096, 4096 + 450, 8192, 12288):
            self.restore(before)
            file = bytearray(before["alice"])
            file[start_at:start_at + 100] = bytes(100)
            (self.tmp / "alice").write_bytes(file)
            self.assertEqual(self.show("alice")["block_list"]["number"], 1)
            self.assertEqual(self.files()["alice"], before["alice"])

    def test_two_cards_with_no_list_are_refused_until_one_has_it(self):
        for name in ("alice", "bob"):
            os.truncate(self.tmp / name, 8192)
        self.assertIn("no block list", self.pay("alice bob 1", 1)["reason"])
        self.issuer("collect bob")
        self.pay("alice bob 1")

    def test_served_cards_and_firmware(self):
        alice = self.serve("alice", "--firmware", build(self.tmp))[1]
        bob = self.serve("bob")[1]
        self.pay(f"{alice} {bob} 3 --tear-at 11", 3)
        self.assertEqual(self.pay(f"{alice} {bob} --resume")["outcome"], "paid")
        self.issuer(f"redeem {alice} 2")
        self.assertEqual(self.issuer(f"audit {alice} {bob} carol")["held"], "8")

    def test_the_samples_open_whole(self):
        for sample, name in (("per-card.issuer", "db"), ("v2.card", "alice")):
            shutil.copy(ROOT / "tests/fixtures" / sample, self.tmp / name)
        card = self.show("alice")
        self.assertEqual(
            (card["balance"], card["expires"], card["block_list"]["names"]),
            ("15", "2032-12-31", ["2"]))
        self.assertEqual(self.issuer("redeem alice 4")["balance"], "11")
