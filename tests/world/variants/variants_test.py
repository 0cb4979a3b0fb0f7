"""Every engine catches every variant, as the table in docs/variants.md says."""

import re

from support.cli import ROOT, CommandTest

ROW = r"^\| `([a-z-]+)` \|.*\| `(\S+)` \| (\d+) \| (\d+) \| (.*) in (\d+) \|$"
TABLE = re.findall(ROW, (ROOT / "docs/variants.md").read_text(), re.MULTILINE)


class Variants(CommandTest):
    def found(self, engine, variant, *flags):
        """The trace breaks the variant, and the real purse survives it."""
        report = self.json(engine, "--variant", variant, "--trace", "trace",
                           *flags, status=1)
        self.assertIn("VIOLATED", self.mondex(
            "replay", "trace", "--variant", variant, status=1))
        self.mondex("replay", "trace")
        return report

    def test_the_table_has_the_twelve(self):
        listed = {each["name"] for each in self.json("variants")["variants"]}
        self.assertEqual(len(TABLE), 12)
        self.assertLessEqual({row[0] for row in TABLE}, listed)

    def test_check_refutes_each_and_finds_its_harm(self):
        for variant, obligation, _, _, harm, steps in TABLE:
            with self.subTest(variant):
                report = self.found("check", variant)
                verdicts = {each["name"]: each["verdict"]
                            for each in report["prove"]["obligations"]}
                self.assertEqual(verdicts[obligation], "violated")
                self.assertEqual(
                    report["summary"],
                    f"money {harm} in a real run of {steps} steps")

    def test_prove_refutes_each(self):
        for variant, obligation, *_ in TABLE:
            self.assertIn(f"REFUTED {obligation}", self.mondex(
                "prove", "--variant", variant, "--only", obligation, status=1))

    def test_explore_finds_each(self):
        for variant, _, steps, *_ in TABLE:
            with self.subTest(variant):
                trace = self.found("explore", variant)["trace"]
                self.assertEqual(len(trace["steps"]), int(steps))

    def test_fuzz_finds_each(self):
        for variant, _, _, longest, *_ in TABLE:
            with self.subTest(variant):
                traces = [self.found("fuzz", variant, "--seed", seed)["trace"]
                          for seed in range(1, 11)]
                most = max(len(trace["steps"]) for trace in traces)
                self.assertEqual(most, int(longest))
                self.assertLessEqual(most, 12)

    def test_the_harmless_variant_passes_everything(self):
        self.mondex("check", "--variant", "skipping-seq")
