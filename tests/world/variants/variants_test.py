"""Every engine catches every variant, with the figures in variants.csv."""

from support.cli import CommandTest
from support.tables import table_beside

TABLE = table_beside(__file__, "variants.csv")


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
        self.assertLessEqual({row["variant"] for row in TABLE}, listed)

    def test_check_refutes_each_and_finds_its_harm(self):
        for row in TABLE:
            with self.subTest(row["variant"]):
                report = self.found("check", row["variant"])
                verdicts = {each["name"]: each["verdict"]
                            for each in report["prove"]["obligations"]}
                self.assertEqual(verdicts[row["obligation"]], "violated")
                self.assertEqual(
                    report["summary"], f"money {row['harm']} in a real run "
                    f"of {row['harm_steps']} steps")

    def test_prove_refutes_each(self):
        for row in TABLE:
            self.assertIn(f"REFUTED {row['obligation']}", self.mondex(
                "prove", "--variant", row["variant"],
                "--only", row["obligation"], status=1))

    def test_explore_finds_each(self):
        for row in TABLE:
            with self.subTest(row["variant"]):
                trace = self.found("explore", row["variant"])["trace"]
                self.assertEqual(len(trace["steps"]), int(row["explore_steps"]))

    def test_fuzz_finds_each(self):
        for row in TABLE:
            with self.subTest(row["variant"]):
                reports = [self.found("fuzz", row["variant"], "--seed", seed)
                           for seed in range(1, 11)]
                most = max(len(each["trace"]["steps"]) for each in reports)
                self.assertEqual(most, int(row["fuzz_steps"]))
                self.assertLessEqual(most, 12)

    def test_the_harmless_variant_passes_everything(self):
        self.mondex("check", "--variant", "skipping-seq")
