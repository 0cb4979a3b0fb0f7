import re

from support.cli import ROOT, CommandTest


class Prove(CommandTest):
    def test_everything_is_proved(self):
        report = self.json("prove")
        self.assertEqual(report["verdict"], "holds")
        self.assertIn("any number of purses", report["scope"])
        names = [each["name"] for each in report["obligations"]]
        self.assertEqual(len(names), len(set(names)))
        # An obligation that silently went would leave the verdict as it is.
        pinned = ROOT / "tests/fixtures/obligations.txt"
        expected = [f"{group}/{conjunct}"
                    for line in pinned.read_text().splitlines()
                    for group, *conjuncts in [line.split()]
                    for conjunct in conjuncts]
        self.assertEqual(sorted(names), sorted(expected))
        self.assertEqual(
            {name.split("/")[0] for name in names},
            {"purse", "concrete", "refinement", "atomic", "intermediate",
             "abstract", "lemma"})

    def test_a_dropped_invariant_shows_what_needs_it(self):
        text = self.mondex("prove", "--without", "epv-payee",
                           "--only", "concrete/abort", status=1)
        for words in ("REFUTED concrete/abort/log-own", "before", "epv",
                      "alice abort: accepted", "after",
                      "need not be reachable"):
            self.assertIn(words, text)

    def test_a_counterexample_describes_exactly_the_names_in_it(self):
        for variant, obligation in [
                ("overdraft", "concrete/startFrom/epr-funded"),
                ("balance-overflow", "concrete/startTo/epv-fits"),
                ("payee-forgets", "concrete/abort/req-tracked")]:
            [found] = self.json("prove", "--variant", variant, "--only",
                                obligation, status=1)["obligations"]
            text = "\n".join(line[8:] for line in found["explanation"])
            described = set(re.findall(r"^(\w+): ", text, re.MULTILINE))
            parties = {name for pair in re.findall(r"(\w+)>(\w+):", text)
                       for name in pair}
            self.assertEqual(described, parties, text)

    def test_a_partial_proof_says_so(self):
        self.assertIn("only those matching 'lemma/*/base'",
                      self.mondex("prove", "--only", "lemma/*/base"))

    def test_a_time_out_is_inconclusive(self):
        report = self.json("prove", "--only", "atomic/start",
                           "--timeout", "0.001", status=3)
        self.assertEqual(report["verdict"], "inconclusive")

    def test_bad_usage_names_its_cause(self):
        (self.tmp / "file").touch()
        for flags, cause in [
                (["--without", "nonsense"], "no invariant is called"),
                (["--only", "nonsense"], "no obligation matches"),
                (["--smt2", "file/below"], "cannot make the directory"),
                (["--smt2", ""], "--smt2"),
                (["--timeout", "0"], "--timeout"),
                (["--timeout", "nan"], "--timeout"),
                (["--nonsense"], "--nonsense")]:
            with self.subTest(flags):
                self.assertIn(cause, self.mondex("prove", *flags, status=2))
