"""`check --safety` never passes what it cannot prove, and says why."""

import pathlib

from support.variant_files import VariantTest, source

UNKNOWN = pathlib.Path(__file__).resolve().parent / "variants/unknown"


class Unknown(VariantTest):
    def unknown(self, *flags):
        text = self.mondex("check", "--safety", *flags, status=3)
        self.assertRegex(text.splitlines()[-1], "^unknown: ")
        return text

    def test_a_purse_that_pays_nobody(self):
        self.assertIn("no run was found that completes a payment", self.unknown(
            "--variant", UNKNOWN / "pays-nobody.hpp"))

    def test_a_guard_that_wraps_and_does_no_harm(self):
        text = self.unknown("--variant", UNKNOWN / "wraps.hpp", "--timeout", 60)
        for words in ("NOT PROVED safety/startTo/no-wrap", "before", "after",
                      "Guard the rule's arithmetic"):
            self.assertIn(words, text)

    def test_a_time_out(self):
        self.assertIn("the time ran out", self.unknown("--timeout", 0.001))

    def test_a_rule_that_cannot_be_followed(self):
        self.write("v.hpp", source("(value < 9 || counts(value))", members="""
            static bool counts(typename D::Value x) {
              while (x != 0 && x < 5000) x = x - 1;
              return true;
            }"""))
        self.assertIn("startFrom could not be followed",
                      self.unknown("--variant", "v.hpp", "--timeout", 3))

    def test_a_property_that_crashes(self):
        self.write("v.hpp", source("true", members="""
            static void describe(Changes<D>& protocol) {
              protocol.property("even", [](const WorldView<D>&,
                                           const Purse<D>& purse) {
                return purse.limits.max_seq % purse.next_seq == 0;
              });
            }""", before='#include "spec/variant.hpp"'))
        self.assertRegex(
            self.error("check", "--safety", "--variant", "v.hpp", status=3),
            "property 'even' .* by zero")
