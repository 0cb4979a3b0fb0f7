"""Each example protocol is safe, and its faulty twin is not."""

import os
import pathlib
import re
import subprocess

from support.cli import ROOT
from support.variant_files import VariantTest

EXAMPLES = ROOT / "examples/protocols"
REFUNDS = pathlib.Path(__file__).resolve().parent / "variants/safe/refunds.hpp"

# Each twin is a file, a text in it, what takes its place, and a false claim.
TWINS = [
    ("cancel", "drop(purse.log, p);", "", "no-creation"),
    ("late-val", "this->send(Kind::val, p)", "{}", "recoverable"),
    ("cheque", "card.serial += 1;", "", "recoverable"),
    ("two-messages", "card.owed.remove(p);", "", "no-creation"),
    ("offline-limit", "card.permits_used = p.payer_seq;", "",
     "property/all-counted"),
    ("pin", "if (card.tries == 0) return {kBlocked};", "",
     "property/needs-pin"),
]


class Protocols(VariantTest):
    def safe(self, file):
        report = self.json("check", "--safety", "--variant", file)
        self.assertEqual(set(report["claims"].values()), {"proved"})
        self.assertEqual(report["safety_details"]["notes"], [])
        return report["safety_details"]

    def changed(self, file, old, new):
        text = file.read_text()
        self.assertEqual(text.count(old), 1)
        return self.write("twin.hpp", text.replace(old, new))

    def assert_violated(self, file, claim):
        report = self.json("check", "--safety", "--only", claim, "--variant",
                           file, "--trace", "run", status=1)
        self.assertEqual(report["claims"], {claim: "violated"})
        broken = self.json("replay", "run", "--variant", file,
                           status=1)["violations"]
        self.assertIn(claim.split("/")[-1],
                      [each.split("/")[-1] for each in broken])

    def assert_the_proof_fails_by_itself(self, file, claim):
        tests = pathlib.Path(os.environ["MONDEX"]).with_name("mondex_tests")
        with self.environment(MONDEX_FILE=self.tmp / file, MONDEX_CLAIM=claim):
            output = subprocess.check_output([tests, "[file]"], text=True)
        self.assertIn("refuted", output)

    def test_each_example_is_safe(self):
        files = sorted(EXAMPLES.iterdir())
        self.assertEqual({each.stem for each in files},
                         {each[0] for each in TWINS})
        for file in files:
            with self.subTest(file.name):
                self.assertNotEqual(self.safe(file)["recoveries"], [])

    def test_each_twin_is_unsafe(self):
        for name, old, new, claim in TWINS:
            with self.subTest(name):
                twin = self.changed(EXAMPLES / f"{name}.hpp", old, new)
                self.assert_violated(twin, claim)
                if name in ("cheque", "two-messages", "pin"):
                    self.assert_the_proof_fails_by_itself(twin, claim)

    def test_an_issuer_that_repays(self):
        self.safe(REFUNDS)
        twin = self.changed(REFUNDS, "holder.repaid.add(p);", "")
        self.assert_violated(twin, "no-creation")
        self.assert_the_proof_fails_by_itself(twin, "no-creation")

    def test_each_claim_of_the_manuals_protocol_is_answered_by_itself(self):
        page = (ROOT / "docs/protocols.md").read_text()
        whole = re.search(r"(?s)```cpp\n(.*?)```", page)[1]
        # It pays all that it has when it is asked for a rare value, keeps no
        # copy, and states a property whose condition is never met.
        self.write("v.hpp", whole.replace("card.paid.add(p);", "").replace(
            "start.other, start.value,", """start.other,
            start.value == 31337 ? card.balance : start.value,""").replace(
            "protocol.from_nothing();", """protocol.from_nothing();
            protocol.property("idle", [](const WorldView<D>& world,
                                         const Payment<D>& p) {
              return implies(all(world.sent(kCoin, p), p.payee_seq == 1),
                             p.value == 7);
            });"""))
        report = self.json("check", "--safety", "--variant", "v.hpp",
                           "--trace", "run", status=1)
        self.assertEqual(report["claims"], {
            "no-creation": "proved", "as-asked": "violated",
            "recoverable": "violated", "property/idle": "proved"})
        self.assertEqual(report["safety_details"]["notes"], [
            "again is never accepted",
            "the condition of the property idle is never met"])

    def test_a_fault_at_a_rare_name(self):
        twin = self.changed(EXAMPLES / "cheque.hpp", "card.taken.add(p);",
                            "if (p.payer != 777001) card.taken.add(p);")
        self.assert_violated(twin, "no-creation")
        self.assertIn("purse 777001 ", (self.tmp / "run").read_text())

    def test_a_debit_outside_the_ledger_leaves_no_claim_proved(self):
        twin = self.changed(EXAMPLES / "cheque.hpp", "card.balance -= p.value;",
                            "card.balance = 0;")
        for claim in ("as-asked", "recoverable"):
            with self.subTest(claim):
                self.assert_the_proof_fails_by_itself(twin, claim)

    def test_a_debit_is_of_the_payment_that_is_sent(self):
        # The card is given one payment, and signs another of the same value.
        twin = self.changed(
            EXAMPLES / "cheque.hpp", "write(Card& card, Order order) const {",
            """write(Card& card, Payment<D> asked) const {
            if (asked.payer != card.name) return {Refusal::wrong_payment};
            const Order order{7, asked.value};""")
        self.assert_violated(twin, "as-asked")
        self.assert_the_proof_fails_by_itself(twin, "as-asked")
