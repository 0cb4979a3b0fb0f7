"""Every command speaks a protocol's own words, and names a slip in its file."""

import json

from support.cli import ROOT
from support.variant_files import VariantTest

EXAMPLES = ROOT / "examples/protocols"
CHEQUE = ("--variant", EXAMPLES / "cheque.hpp")
LIMIT = ("--variant", EXAMPLES / "offline-limit.hpp")
PAID = """purse 1000 10
purse bob 0
1000 write bob 3
bob take
bob take 1000>bob:3@0,0
expect refused taken-already
expect 1000.serial 1
expect bob.taken 1
"""
SMALL = ("--purses", 2, "--max-seq", 1, "--max-value", 1)


class OwnWords(VariantTest):
    def replay(self, scenario, *flags, status=0):
        return self.mondex("replay", self.write("run", scenario), *flags,
                           status=status)

    def test_text(self):
        text = self.replay(PAID, *CHEQUE)
        for words in ("serial 0 -> 1", "taken gains 1000>bob:3@0,0",
                      "the card has taken this cheque before",
                      "bob: balance 3, serial 0, unconfirmed [], taken ["):
            self.assertIn(words, text)

    def test_json_and_itf(self):
        purses = json.loads(self.replay(PAID, "--json", *CHEQUE))["purses"]
        self.assertEqual(purses["1000"]["fields"], {
            "serial": 1, "unconfirmed": ["1000>bob:3@0,0"], "taken": []})
        trace = json.loads(self.replay(PAID, "--format", "itf", *CHEQUE))
        bob = dict(trace["states"][-1]["purses"]["#map"])["bob"]
        self.assertEqual(bob["fields"]["taken"]["#set"][0]["payer"], "1000")

    def test_a_numbered_purse_has_its_own_lane(self):
        text = self.replay(PAID, "--format", "mermaid", *CHEQUE)
        self.assertIn("participant p2 as 1000", text)
        self.assertIn("p0->>p2: write bob 3", text)

    def test_a_wrong_expectation_of_a_field(self):
        self.assertIn("but it is 1", self.replay(
            PAID + "expect bob.taken 2\n", *CHEQUE, status=1))
        self.write("run", PAID + "expect bob.token 2\n")
        self.assertIn(".taken, ", self.error("replay", "run", *CHEQUE))

    def test_the_issuers_operations_and_fields(self):
        purses = json.loads(self.replay(
            "purse alice 1\nissuer permit alice\nalice reset\n"
            "expect alice.permits 1\nalice reset\nexpect refused unexpected\n",
            "--json", *LIMIT))["purses"]
        self.assertEqual(purses["alice"]["account"], {"permits": 1})

    def test_the_name_in_a_blank_field_can_be_used(self):
        self.assertIn("holds alice>0:0@0,0", self.replay(
            "purse alice 1\nalice startFrom 0 0 0\n0 abort\n",
            *LIMIT))

    def test_exploring(self):
        plain, reduced = (
            self.json("explore", *SMALL, *flags, *CHEQUE)["scenarios"][0]
            for flags in ([], ["--symmetry"]))
        self.assertGreater(plain["fired"]["confirm"], 0)
        self.assertLess(plain["states"] / 2, reduced["states"])
        self.assertLess(reduced["states"], plain["states"])
        self.assertIn("bob take", self.mondex(
            "explore", *SMALL, "--find", "bob.taken 1", *CHEQUE))

    def test_our_specification_is_not_about_it(self):
        self.assertIn("`check --safety` judges it",
                      self.error("prove", *CHEQUE))

    def test_slips(self):
        text = (EXAMPLES / "cheque.hpp").read_text()
        for old, new, words in [
            ('add("taken", taken);', "", "must add each member"),
            ('"serial"', '"balance"', "another field is called 'balance'"),
            ("typename D::Seq serial", "int serial", "a field is a D::Value"),
            ("copy(Card& card, Payment<D> p) const",
             "copy(Card& card, Payment<D> p)", "a const member function"),
            ('"write", &', '"write", kCheque, &', "must take a Payment"),
            ("const Payment<D>& b)", "const Payment<D>& b, int)",
             "a property or a hint is"),
        ]:
            with self.subTest(old):
                self.assertIn(old, text)
                self.write("v.hpp", text.replace(old, new))
                self.assertIn(words, self.error("fuzz", "--variant", "v.hpp"))

    def test_an_enumeration_that_can_be_negative(self):
        self.write("v.hpp", (EXAMPLES / "two-messages.hpp").read_text().replace(
            "std::uint8_t", "std::int8_t"))
        self.assertIn("an enum class : std::uint8_t",
                      self.error("fuzz", "--variant", "v.hpp"))

    def test_a_set_that_differs_between_the_domains(self):
        self.write("v.hpp", (EXAMPLES / "cheque.hpp").read_text().replace(
            "card.unconfirmed.remove(p);",
            "if (is_word(p.value == 1)) card.unconfirmed.remove(p);").replace(
            "  Reply<D> write(", """
            static bool is_word(bool) { return true; }
            static bool is_word(const auto&) { return false; }
            Reply<D> write("""))
        self.assertIn("a set has other members",
                      self.error("check", "--variant", "v.hpp"))
