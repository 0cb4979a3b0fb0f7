"""A saved invariant is proved again, and a wrong one never gives `safe`."""

from support.cli import ROOT
from support.variant_files import VariantTest

SAVED = ROOT / "tests/fixtures/ours-1.invariant"
CHEQUE = ROOT / "examples/protocols/cheque.hpp"


class InvariantFiles(VariantTest):
    def given(self, text, *flags, status=0):
        return self.json("check", "--safety", "--invariant",
                         self.write("given", text), *flags, status=status)

    def changed(self, old, new):
        self.assertIn(old, SAVED.read_text())
        return SAVED.read_text().replace(old, new)

    def test_a_file_of_version_1_however_it_is_typed(self):
        typed = SAVED.read_text().upper().replace(" ", "\t ")
        report = self.given("\ufeff" + typed.replace("\n", " # why\r\n"))
        self.assertIn("30 clauses that was given", report["summary"])
        self.assertEqual(report["seed"], 1)
        self.assertRegex(report["made_with"]["z3"], r"^4\.\d+\.\d+$")

    def test_what_is_saved_proves_the_protocol_and_not_its_twin(self):
        found = self.json("check", "--safety", "--variant", CHEQUE,
                          "--save-invariant", "saved")["safety_details"]
        saved = (self.tmp / "saved").read_text()
        given = self.given(saved, "--variant", CHEQUE)["safety_details"]
        for key in ("invariant", "recoveries", "recoveries_need_room"):
            self.assertEqual(given[key], found[key])
        self.write("twin.hpp",
                   CHEQUE.read_text().replace("card.taken.add(p);", ""))
        self.given(saved, "--variant", "twin.hpp", status=3)

    def test_a_recovery_that_begins_another_payment(self):
        # Past a rare serial number, a copy is given only after a later cheque.
        self.json("check", "--safety", "--variant", CHEQUE,
                  "--save-invariant", "saved")
        self.write("twin.hpp", CHEQUE.read_text().replace(
            "    if (!card.unconfirmed", """
            if (p.payer_seq == 90001 && card.serial == 90002 &&
                card.serial < card.limits.max_seq && p.value <= card.balance)
              return {Refusal::waiting};
            if (!card.unconfirmed"""))
        saved = (self.tmp / "saved").read_text()
        report = self.given(
            saved + "recovery payer write, payer copy, payee take\n",
            "--variant", "twin.hpp", status=3)
        self.assertEqual(report["claims"]["recoverable"], "unknown")

    def test_a_stale_file(self):
        for variant in ("stale-val", "payer-forgets", "unchecked-clear"):
            self.given(SAVED.read_text(), "--variant", variant, status=3)

    def test_a_wrong_file(self):
        for old, new, unproved in [
            ("  if its ack was sent\n    then its val was sent\n", "",
             "safety/"),
            ("for every payment\n", "for every payment\nalways it is open\n",
             "safety/init/invariant"),
            ("for every payment\n", "for every payment\nnever it is open\n",
             "safety/req/invariant"),
            (", issuer archive payee", "", "safety/state/recoverable"),
        ]:
            with self.subTest(new):
                report = self.given(self.changed(old, new), status=3)
                self.assertIn(unproved, report["summary"])

    def test_a_file_that_cannot_be_read(self):
        for old, new, cause in [
            ("invariant 1", "invariant 2", "given:2:"),
            ("it is debited", "it is lovely", "no fact 'it is lovely'"),
            ("for every payment\n", "", "must come first"),
            ("    then it is debited\n", "", "has no 'then'"),
            ("payee val", "issuer authorise payee", "no recovery has the step"),
        ]:
            with self.subTest(new):
                report = self.given(self.changed(old, new), status=2)
                self.assertIn(cause, report["error"]["message"])
