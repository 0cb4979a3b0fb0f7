"""Code that loops, crashes or exits ends the command with status 3."""

import json

from support.cards import CardTest, apdu
from support.cli import ROOT
from support.variant_files import VariantTest, source

FAULTS = ROOT / "tests/fixtures/faults.hpp"
CAUSES = {1: "overflowed the stack", 2: "may loop for ever", 3: "by zero",
          4: "crashed on a bad address", 5: "threw: no more",
          6: "threw an exception", 7: "called exit", 8: "called abort"}
RESEND = 0x2E


class Faults(VariantTest, CardTest):
    def increase(self, amount):
        self.write("run", f"purse a 1\na increase {amount}\n")
        return "replay", "run", "--variant", FAULTS

    def test_each_fault_names_the_operation_and_the_cause(self):
        for amount, cause in CAUSES.items():
            self.assertRegex(self.error(*self.increase(amount), status=3),
                             f"^the rule for increase in .* {cause}")

    def test_every_engine_stops(self):
        rules = ROOT / "examples/contracts/scheme.cl"
        for command in (["prove"], ["explore"], ["fuzz"],
                        ["contract", "check", rules]):
            self.assertRegex(
                self.error(*command, "--variant", FAULTS, status=3),
                "the rule for (increase|resend)")

    def test_a_served_card_stops(self):
        server, address = self.serve("alice", "--variant", FAULTS)
        self.mondex("card", "apdu", address, apdu(RESEND), status=3)
        self.assertEqual(server.wait(10), 3)

    def test_what_a_rule_prints_stays_out_of_the_json(self):
        done = self.run_mondex([*self.increase(9), "--json"], 0)
        self.assertEqual(json.loads(done.stdout)["verdict"], "holds")
        self.assertIn("printed 9\nstreamed\n", done.stderr)

    def test_a_word_with_no_value_is_zero_as_it_is_for_the_prover(self):
        purses = self.json(*self.increase(10), status=1)["purses"]
        self.assertEqual(purses["a"]["next_seq"], 0)

    def test_a_loop_on_symbols(self):
        self.write("v.hpp", source("spin(value)", members=(
            "static bool spin(typename D::Value v) { for (;;) v = v + 0; }")))
        self.assertRegex(
            self.error("prove", "--variant", "v.hpp", status=3),
            "the rule for startFrom in v.hpp, on the prover's symbols, did not")
