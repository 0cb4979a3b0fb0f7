"""Orders with ids, cards that are written off, and the export of events."""

import csv
import io

from support.scheme import SchemeTest


class Ids(SchemeTest):
    def test_each_order_is_done_once(self):
        self.lose("alice", "bob", 3)
        lines = ("issue carol --balance 4", "load carol 5", "redeem carol 2",
                 "refund alice --abandon", "retire carol", "write-off 2")
        first = [self.issuer(f"{line} --id {number}")
                 for number, line in enumerate(lines)]
        events = self.events()
        for number, line in enumerate(lines):
            again = self.issuer(f"{line} --id {number}")
            self.assertTrue(again["resumed"])
            for key in ("name", "value", "due"):
                self.assertEqual(again.get(key), first[number].get(key))
        self.assertEqual(self.events(), events)
        (self.tmp / "carol").unlink()
        self.assertEqual(self.issuer(f"{lines[0]} --id 0")["name"], "3")
        self.assertFalse((self.tmp / "carol").exists())

    def test_an_id_names_one_order(self):
        self.issuer("load bob 5 --id A")
        for line in ("load bob 6", "load alice 5", "redeem bob 5",
                     "issue carol --balance 5", "write-off 2"):
            self.assertIn("belongs to event 3", self.refusal(f"{line} --id A"))
        self.assertEqual(self.issuer("load bob 5 --id B")["balance"], "10")

    def test_an_unfinished_order_is_finished_only_under_its_id(self):
        self.issuer("load bob 5 --id A --tear-at 7", status=3)
        for line in ("load bob 5", "load bob 5 --id B"):
            self.assertIn("with --id A", self.refusal(line))
        self.assertEqual(self.issuer("load bob 5 --id A")["balance"], "5")

    def test_a_settlement_belongs_to_the_command_that_made_it(self):
        self.mondex("pay", "alice", "bob", 3, "--tear-at", 11, status=3)
        self.issuer("collect alice --abandon")
        before = self.files()
        for line, other in (("write-off 1", "retire alice"),
                            ("retire alice", "write-off 1")):
            self.restore(before)
            self.issuer(line)
            self.issuer("collect bob --abandon")
            self.assertEqual(self.issuer(f"{line} --id Z")["due"], "3")
            self.assertIn("belongs to", self.refusal(f"{other} --id Z"))

    def test_an_order_that_a_write_off_has_ended_is_not_called_done(self):
        before = self.files()
        for line, frame in (("retire alice", 13), ("load alice 5", 7)):
            self.restore(before)
            self.issuer(f"{line} --id R --tear-at {frame}", status=3)
            self.issuer("write-off 1")
            self.assertIn("needs a new id", self.refusal(f"{line} --id R"))

    def test_an_id_is_taken_as_it_was_meant(self):
        load = ("issuer", "load", "db", "bob", 1, "--id")
        for spelling in ("caf\u00e9", "cafe\u0301", " caf\u00e9\r\n"):
            self.assertEqual(self.json(*load, spelling)["balance"], "1")
        for wrong in ("", " ", "a\nb", "x" * 201):
            self.assertIn("--id", self.mondex(*load, wrong, status=2))

    def test_ids_stay_text_in_a_spreadsheet(self):
        cells = {"=1+1": "'=1+1", "007": "'007", "'a": "''a", "a,\"b": "a,\"b"}
        for each in cells:
            self.mondex("issuer", "load", "db", "bob", 1, "--id", each)
        rows = list(csv.DictReader(io.StringIO(
            self.mondex("issuer", "show", "db", "--format", "csv"))))
        self.assertEqual([row["id"] for row in rows[2:]], list(cells.values()))
        self.assertEqual(
            [rows[2][key] for key in ("kind", "card", "value", "payment")],
            ["load", "2", "1", "0>2:1@0,0"])


class WriteOff(SchemeTest):
    def test_a_card_that_leaves_in_the_middle_of_a_load(self):
        self.issuer("load alice 30 --tear-at 7", status=3)
        self.issuer("audit bob", status=3)
        self.assertEqual(self.issuer("write-off 1")["unknown"],
                         [{"number": 3, "kind": "load", "value": "30"}])
        self.assertEqual(self.issuer("audit bob")["written_off"], "40")
        self.assertTrue(all(each["finished"]
                            for each in self.issuer("show")["events"]))
        self.assertEqual(self.issuer("load bob 1")["balance"], "1")

        self.assertIn("written off", self.refusal("load alice 30"))
        self.assertEqual(self.issuer("retire alice")["due"], "40")
        self.assertEqual(self.issuer("audit bob")["written_off"], "0")

    def test_it_says_what_is_owed_and_what_cannot_be_known(self):
        self.issuer("load bob 9")
        self.lose("alice", "bob", 3)
        self.issuer("collect alice --abandon")
        self.lose("bob", "alice", 2)
        self.issuer("collect bob --abandon")
        self.mondex("pay", "alice", "bob", 1, "--tear-at", 11, status=3)
        self.issuer("collect alice --abandon")
        answer = self.issuer("write-off 2")
        self.assertEqual(answer["due"], "2")
        self.assertEqual(answer["owed_to_others"],
                         [{"payer": "1", "value": "3"}])
        self.assertEqual([each["purse"] for each in answer["unmatched"]], ["1"])
        self.assertEqual(self.issuer("refund alice")["value"], "3")
        self.assertEqual(self.issuer("audit alice")["written_off"], "8")
        self.assertEqual(self.issuer("write-off 2")["due"], "0")

    def test_it_hides_no_money_that_was_made(self):
        self.copy("alice", "twin")
        for card in ("alice", "twin"):
            self.mondex("pay", card, "bob", 10)
        self.issuer("write-off 1")
        self.assertIn("too-much-held", self.evidence("audit bob"))

    def test_it_hides_no_more_than_the_card_could(self):
        self.issuer("issue small --balance 0 --max-balance 1 --log-capacity 1")
        self.issuer("write-off 3")
        self.copy("bob", "old")
        self.mondex("pay", "alice", "bob", 4)
        self.assertIn("too-little-held", self.evidence("audit alice old"))

    def test_it_needs_a_card_of_the_scheme(self):
        self.issuer("load bob 1")
        for name in (0, 3):
            self.assertIn("no card", self.refusal(f"write-off {name}"))
