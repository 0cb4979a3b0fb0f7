"""`check --safety --stolen`, and scenarios that have stolen cards."""

import pathlib

from support.cli import ROOT
from support.variant_files import VariantTest

VARIANTS = pathlib.Path(__file__).resolve().parent / "variants"
REFUNDS = VARIANTS / "safe/refunds.hpp"
STOLEN = ("check", "--safety", "--stolen")
CARDS = "purse alice 10\npurse bob 0\nstolen mallory\nstranger nobody\n"


class Check(VariantTest):
    def attack(self, variant, claim):
        """Returns the summary of an attack that needs a stolen card."""
        report = self.json(*STOLEN, "--only", claim, "--variant", variant,
                           "--trace", "run", status=1)
        self.assertEqual(report["trace"]["stolen"], ["mallory"])
        self.assertRegex(
            self.mondex("replay", "run", "--variant", variant, status=1),
            rf"(?s)forged with a stolen card's keys.*VIOLATED \S+/{claim}")
        run = (self.tmp / "run").read_text()
        self.write("honest", run.replace("\nstolen ", "\nstranger "))
        self.mondex("replay", "honest", "--variant", variant, "--only",
                    "safety")
        return report["summary"]

    def test_our_purse_is_safe_and_its_invariant_is_for_this_question(self):
        report = self.json(*STOLEN, "--save-invariant", "saved", "--report",
                           "page.html")
        self.assertEqual(set(report["claims"].values()), {"proved"})
        self.assertIs(report["stolen"], True)
        self.assertIn("and of stolen cards", report["summary"])
        self.assertIn("keys of stolen cards", report["assumes"])
        self.assertIn("Any number of cards may be stolen",
                      (self.tmp / "page.html").read_text())
        self.assertIn("can still create money in a stolen card's name",
                      self.mondex(*STOLEN, "--invariant", "saved"))
        self.assertIn("is for --stolen", self.mondex(
            "check", "--safety", "--invariant", "saved", status=2))

    def test_an_invariant_that_knows_of_no_thief_proves_nothing(self):
        plain = ROOT / "tests/fixtures/ours-1.invariant"
        self.assertIn("saved without --stolen",
                      self.mondex(*STOLEN, "--invariant", plain, status=2))
        self.write("relabelled", plain.read_text().replace(
            "invariant 1", "invariant 1 with stolen cards"))
        self.mondex(*STOLEN, "--invariant", "relabelled", status=3)

    def test_a_forged_val_that_ends_an_honest_payment(self):
        variant = VARIANTS / "stolen/val-from-anyone.hpp"
        self.mondex("check", "--safety", "--variant", variant)
        self.assertRegex(self.attack(variant, "recoverable"),
                         "money is stranded .* with 1 stolen card")

    def test_a_forged_refusal_that_is_repaid_to_an_honest_card(self):
        self.mondex("check", "--safety", "--variant", REFUNDS)
        self.assertIn("money is created", self.attack(REFUNDS, "no-creation"))

    def test_a_wrong_sender_in_the_table_does_not_hide_that(self):
        self.write("v.hpp", REFUNDS.read_text().replace(
            '"refused", Party::payee', '"refused", Party::payer'))
        self.write("empty", "invariant 1 with stolen cards\n")
        for variant, holds in ((REFUNDS, True), ("v.hpp", False)):
            report = self.json(*STOLEN, "--invariant", "empty", "--variant",
                               variant, status=3)
            verdicts = {each["name"]: each["verdict"]
                        for each in report["safety_details"]["obligations"]}
            self.assertEqual(verdicts["safety/refuse/sends-as-declared"],
                             "holds" if holds else "violated")

    def test_a_thief_does_not_excuse_a_fault_between_honest_cards(self):
        report = self.json(*STOLEN, "--only", "no-creation", "--variant",
                           ROOT / "examples/variants/rare-minting.hpp",
                           "--trace", "run", status=1)
        self.assertIn("money is created", report["summary"])

    def test_flags_that_do_not_go_with_it(self):
        self.assertIn("--safety", self.mondex("check", "--stolen", status=2))
        self.assertIn("--stolen",
                      self.mondex(*STOLEN, "--certificate", "a.v", status=2))


class Scenarios(VariantTest):
    def replay(self, text, *flags, status=0):
        return self.mondex("replay", self.write("run", text), *flags,
                           status=status)

    def test_a_thief_pays_in_its_own_name_and_in_no_other(self):
        self.assertIn("paid in a stolen card's name", self.replay(CARDS + """
            bob startTo mallory 3 0
            bob val mallory>bob:3@0,0
            expect bob.balance 3
            bob startTo alice 3 0
            bob val alice>bob:3@0,1
            expect refused forged
            bob startTo nobody 3 0
            bob val nobody>bob:3@0,2
            expect refused forged
            mallory abort
            expect refused stranger"""))

    def test_a_thief_forges_only_its_own_records(self):
        run = CARDS + """
            alice startFrom mallory 3 0
            alice req alice>mallory:3@0,0
            issuer archive mallory alice>mallory:3@0,0
            expect accepted
            issuer archive alice alice>mallory:3@0,0
            expect refused forged
            alice read 0
            alice clear alice>mallory:3@0,0
            expect refused forged
            issuer archive alice alice>mallory:3@0,0
            issuer archive mallory alice>mallory:3@0,0
            expect lost 3"""
        for form in ("text", "itf", "mermaid", "html"):
            self.replay(run, "--format", form)

    def test_a_thiefs_payment_does_not_close_an_honest_one_of_its_value(self):
        self.replay(CARDS + """
            bob startTo mallory 3 0
            alice startFrom bob 3 1
            bob startTo alice 3 0
            alice req
            bob lateVal mallory>bob:3@0,0
            bob lateVal alice>bob:3@0,1
            expect bob.balance 6""",
                    "--variant", ROOT / "examples/protocols/late-val.hpp")

    def test_stolen_can_still_be_a_name(self):
        self.replay("purse stolen 1\nstolen increase 2\n"
                    "expect stolen.next-seq 2\n")
        self.assertIn("run:5: 'stolen' cannot be a name",
                      self.replay(CARDS + "purse stolen 1\n", status=2))
