"""`check --safety` proves purses that are safe, by invariants that it finds."""

import pathlib

from support import our_purse
from support.cli import ROOT
from support.cvc5 import assert_cvc5_agrees
from support.variant_files import VariantTest

EXAMPLES = ROOT / "examples/variants"
SAFE = pathlib.Path(__file__).resolve().parent / "variants/safe"
PROTECTED = ("--variant", EXAMPLES / "protected-start-to.hpp")


class Safe(VariantTest):
    def invariant(self, *flags):
        report = self.json("check", "--safety", *flags)
        self.assertEqual(report["safety"], "safe")
        return self.clauses(report["safety_details"])

    def clauses(self, details):
        self.details = details
        clauses = [clause for part in details["invariant"]
                   for clause in part["clauses"]]
        self.assertLess(len(clauses), 40)
        return "\n".join(clauses)

    def confirmed(self, queries):
        obligations = self.details["obligations"]
        assert_cvc5_agrees(self, queries, obligations)
        return {each["name"] for each in obligations}

    def test_our_purse(self):
        invariant = self.clauses(our_purse.safety())
        names = self.confirmed(our_purse.QUERIES)
        # The invariant that the Z of PRG-126 lacks, and one about the issuer.
        self.assertIn("if it is in epv, then it is its payment's payee",
                      invariant)
        self.assertIn("then all its records are archived", invariant)
        self.assertLessEqual(
            {"safety/init/invariant", "safety/val/no-creation",
             "safety/state/recoverable", "safety/archive/invariant"},
            names)

    def test_the_protected_start_to(self):
        self.invariant("--smt2", "queries", *PROTECTED)
        self.assertIn("property/offer/payer-started",
                      self.confirmed(self.tmp / "queries"))

    def test_abort_first(self):
        self.invariant("--variant", EXAMPLES / "abort-first.hpp")

    def test_a_log_that_skips_duplicates(self):
        self.invariant("--variant", SAFE / "skips-duplicates.hpp")

    def test_the_repeated_ack(self):
        self.invariant("--variant", EXAMPLES / "repeated-ack.hpp")
        self.mondex("fuzz", "--only", "safety", "--seed", 1, "--runs", 200,
                    "--variant", EXAMPLES / "repeated-ack.hpp")

    def test_plain_check_gives_both_answers(self):
        report = self.json("check", "--variant", EXAMPLES / "payment-limit.hpp",
                           "--trace", "run", status=1)
        self.assertEqual(report["safety"], "safe")
        self.assertEqual(report["verdict"], "violated")
        self.assertIn("the money is safe, but", report["summary"])

    def test_a_counter_that_jumps(self):
        self.invariant("--variant", SAFE / "counter-jumps.hpp")

    def test_a_purse_that_is_safe_only_by_a_condition_of_its_own(self):
        self.assertIn("value <= 1000", self.invariant(
            "--variant", SAFE / "guarded-minting.hpp"))


class ProtectedStartTo(VariantTest):
    def test_it_completes_payments_under_attack(self):
        report = self.json("fuzz", "--seed", 1, "--runs", 200, *PROTECTED)
        self.assertGreater(report["coverage"]["completed a payment"], 0.5)
        self.assertIn("safety only", report["summary"])
        explored = self.json("explore", *PROTECTED)
        self.assertGreater(explored["scenarios"][0]["fired"]["offer"], 0)

    def test_the_denial_of_service_does_it_no_harm(self):
        attack = ROOT / "examples/scenarios/denial-of-service.scenario"
        self.assertEqual(self.json("replay", attack)["totals"]["lost"], "10")
        # It is the scenario's expectations of harm that fail.
        report = self.json("replay", attack, *PROTECTED, status=1)
        self.assertEqual(report["totals"]["in_purses"], "10")
        self.assertEqual([purse["log"] for purse in report["purses"].values()],
                         [[], []])
        for violation in report["violations"]:
            self.assertRegex(violation, r"^line \d+: expect")
