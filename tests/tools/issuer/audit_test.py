"""What `audit` and `reconcile` make of sound books, copies and old backups."""

import contextlib
import socket
import sqlite3

from support.scheme import SchemeTest


class Audit(SchemeTest):
    def test_it_agrees_at_every_point_of_a_payment_and_changes_nothing(self):
        new = self.files()
        for frame in range(1, 13):
            with self.subTest(frame):
                self.restore(new)
                self.mondex("pay", "alice", "bob", 3, "--tear-at", frame,
                            status=3)
                before = self.files()
                report = self.issuer("audit alice bob ./bob")
                self.assertEqual(report["in_transit"],
                                 "3" if frame in (10, 11) else "0")
                self.assertEqual(self.files(), before)

    def test_it_does_not_even_mend_a_card(self):
        sound = (self.tmp / "alice").read_bytes()
        (self.tmp / "alice").write_bytes(bytes(4096) + sound[4096:])
        before = self.files()
        self.issuer("audit alice bob")
        self.assertEqual(self.files(), before)

    def test_a_loss_counts_until_it_is_repaid(self):
        self.lose("alice", "bob", 3)
        self.assertEqual(self.issuer("audit alice bob")["lost"], "3")
        self.issuer("refund alice --abandon")
        self.assertEqual(self.issuer("audit alice bob")["lost"], "0")

    def test_without_every_card_it_cannot_tell(self):
        self.assertEqual(self.issuer("audit alice", status=3)["missing"], ["2"])
        self.serve("bob")
        with socket.create_server(("127.0.0.1", 0)) as silent:
            for other, cause in (("bob", "in use"), (
                    f"tcp:{silent.getsockname()[1]}", "did not answer")):
                report = self.issuer(f"audit alice {other} --timeout 0.05", 3)
                self.assertIn(cause, report["unreached"][0])
        self.assertIn("cannot connect",
                      self.issuer(f"audit alice {other}", 3)["unreached"][0])

    def test_a_served_card_s_log_is_read_only_if_that_changes_nothing(self):
        self.mondex("pay", "alice", "bob", 3, "--tear-at", 11, status=3)
        self.mondex("pay", "alice", "bob", 1, "--abandon")
        alice, bob = self.serve("alice")[1], self.serve("bob")[1]
        before = self.files()
        self.assertEqual(self.issuer(f"audit {alice} {bob}", 3)["unread"],
                         ["2"])
        self.assertEqual(self.files(), before)
        self.issuer(f"collect {bob}")
        self.assertEqual(self.issuer(f"audit {alice} {bob}")["lost"], "3")

    def test_a_wrong_file_is_bad_input(self):
        self.mondex("issuer", "init", "other")
        self.mondex("issuer", "issue", "other", "foreign", "--balance", 0)
        for name, cause in [("foreign", "another scheme"), ("none", "No such"),
                            ("other", "not a card")]:
            self.assertIn(cause, self.refusal(f"audit alice bob {name}", 2))


class Copies(SchemeTest):
    def test_one_number_in_two_lost_payments(self):
        self.copy("alice", "twin")
        for card in ("alice", "twin"):
            self.lose(card, "bob", 10)
            self.issuer(f"collect {card} --abandon")
        found = self.evidence("reconcile")
        self.assertIn("card 1's number 0", found["number-reused"])
        self.assertIn("20 is owed, but only 10", found["too-much-owed"])
        self.assertIn("was copied", self.refusal("refund alice"))
        receipt = self.issuer("retire alice")
        self.assertEqual((receipt["due"], receipt["withheld"]), ("0", "20"))

    def test_both_copies_spent(self):
        self.copy("alice", "twin")
        for card in ("alice", "twin"):
            self.mondex("pay", card, "bob", 10)
        self.assertIn("20 is held",
                      self.evidence("audit bob")["too-much-held"])
        self.issuer("collect bob")
        self.assertIn("balance of 20",
                      self.evidence("reconcile")["too-much-held"])
        self.assertIn("in circulation", self.refusal("redeem bob 20"))

    def test_a_copy_that_was_taken_before_a_visit_to_the_issuer(self):
        self.copy("alice", "twin")
        self.issuer("redeem alice 10")
        self.issuer("load bob 50")
        for line in ("redeem twin 10", "retire twin", "load twin 1"):
            self.assertIn("a copy", self.refusal(line))
        self.assertIn("older-copy", self.evidence("audit twin bob"))

    def test_a_card_put_back_to_before_it_was_paid(self):
        self.copy("bob", "old")
        self.mondex("pay", "alice", "bob", 4)
        self.assertIn("6 is held",
                      self.evidence("audit alice old")["too-little-held"])

    def test_an_old_backup_does_not_collect_a_later_card(self):
        self.copy("db", "backup")
        self.issuer("issue carol --balance 0")
        self.mondex("pay", "alice", "carol", 3, "--tear-at", 11, status=3)
        self.copy("backup", "db")
        before = self.files()
        for command in ("collect", "retire", "refund"):
            self.assertIn("never issued card 3",
                          self.refusal(f"{command} carol --abandon"))
        self.assertEqual(self.files(), before)
        self.assertIn("never-issued", self.evidence("audit alice bob carol"))
        self.issuer("collect alice --abandon")
        self.assertIn("card 3", self.evidence("reconcile")["never-issued"])

    def test_an_old_backup_issues_a_name_again(self):
        self.copy("db", "backup")
        self.issuer("issue carol --balance 0")
        self.copy("backup", "db")
        self.issuer("issue dave --balance 0")
        self.assertEqual(self.evidence("audit alice bob carol dave"),
                         {"twins": "carol and dave are both card 3"})

    def test_a_torn_redemption_cannot_pass_the_circulation(self):
        self.copy("alice", "twin")
        self.mondex("pay", "twin", "bob", 10)
        self.issuer("redeem alice 10 --tear-at 8", status=3)
        self.issuer("redeem bob 10")
        self.assertIn("in circulation", self.refusal("redeem alice 10"))

    def test_a_debt_that_cannot_be_paid_does_not_hold_up_a_retirement(self):
        self.issuer("issue carol --balance 5")
        self.lose("alice", "bob", 4)
        self.copy("carol", "twin")
        for card in ("carol", "twin"):
            self.mondex("pay", card, "bob", 5)
        self.issuer("redeem bob 8")
        receipt = self.issuer("retire alice --abandon")
        self.assertEqual((receipt["due"], receipt["withheld"]), ("6", "4"))

    def test_events_that_were_changed_by_hand(self):
        self.issuer("load bob 5")
        self.issuer("redeem bob 1")
        self.lose("alice", "bob", 3)
        self.issuer("refund alice --abandon")
        sound = self.files()
        for edit, where in [
                ("value = '4', paid = '4'", "load"), ("card = '1'", "load"),
                ("paid = '2'", "redeem"), ("value = '1'", "issue"),
                ("kind = 'trust'", "issue"),
                ("state = 'called off'", "refund")]:
            self.restore(sound)
            with contextlib.closing(sqlite3.connect(self.tmp / "db")) as db, db:
                db.execute(f"UPDATE events SET {edit} WHERE kind = '{where}'")
            self.assertEqual(list(self.evidence("reconcile")), [
                "not-in-books" if "4" in edit else "event-edited"])
        self.assertIn("wrong about it", self.refusal("refund alice"))
