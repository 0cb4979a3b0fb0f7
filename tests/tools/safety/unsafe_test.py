"""`check --safety` finds a real run for each purse that is not safe."""

import pathlib

from support.cli import ROOT
from support.variant_files import VariantTest, source

UNSAFE = pathlib.Path(__file__).resolve().parent / "variants/unsafe"
STRANDING = {"payer-forgets", "payee-forgets", "any-ack", "full-log-drops",
             "unchecked-clear", "no-branch", "rare-balance"}
HARMS = {"no-creation": {"money is created", "money vanishes",
                         "money goes to the wrong purse"},
         "recoverable": {"money is stranded"}}


class Unsafe(VariantTest):
    def attack(self, variant, claim):
        """Returns the harm, and what replaying the saved run prints."""
        report = self.json("check", "--safety", "--only", claim, "--variant",
                           variant, "--trace", "run", status=1)
        self.assertEqual(report["safety"], "unsafe")
        self.assertLessEqual(len(report["trace"]["steps"]), 10)
        return (report["summary"].split(" in a real run")[0],
                self.mondex("replay", "run", "--variant", variant, status=1))

    def test_each_faulty_purse(self):
        ours = [each["name"] for each in self.json("variants")["variants"]
                if each["name"] != "skipping-seq"]
        self.assertEqual(len(ours), 13)
        for variant in [*ours, ROOT / "examples/variants/rare-minting.hpp",
                        *sorted(UNSAFE.iterdir())]:
            with self.subTest(variant):
                strands = pathlib.Path(variant).stem in STRANDING
                claim = "recoverable" if strands else "no-creation"
                harm, replayed = self.attack(variant, claim)
                self.assertIn(harm, HARMS[claim])
                self.assertIn(harm.capitalize(), replayed)
                self.assertRegex(replayed, rf"VIOLATED safety/\w+/{claim}")
                if "rare-reset" not in str(variant):
                    self.mondex("replay", "run")

    def test_a_property_that_breaks_only_at_a_rare_value(self):
        self.write("v.hpp", source("true", members="""
            static void describe(Changes<D>& protocol) {
              protocol.property("modest", [](const WorldView<D>& world,
                                             const Payment<D>& p) {
                return !world.sent(Kind::ack, p) || p.value != 777777;
              });
            }""", before='#include "spec/variant.hpp"'))
        harm, replayed = self.attack("v.hpp", "property/modest")
        self.assertEqual(harm, "the property modest breaks")
        self.assertIn("VIOLATED property/val/modest", replayed)

    def test_a_property_that_new_purses_break(self):
        self.write("v.hpp", source("true", members="""
            static void describe(Changes<D>& protocol) {
              protocol.property("used", [](const WorldView<D>&,
                                           const Purse<D>& purse) {
                return purse.next_seq > 0;
              });
            }""", before='#include "spec/variant.hpp"'))
        self.assertIn("VIOLATED property/init/used",
                      self.attack("v.hpp", "property/used")[1])

    def test_an_attack_is_printed_once_and_before_the_verdict(self):
        printed = self.mondex("check", "--safety", "--only", "recoverable",
                              "--variant", "payer-forgets", status=1)
        self.assertEqual(printed.count("Money is stranded"), 1, printed)
        self.assertRegex(printed.splitlines()[-1], "^unsafe")
