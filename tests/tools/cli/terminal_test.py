from support.cli import CommandTest

OUTCOMES = ("credited", "debited_not_credited", "not_debited")


class Terminal(CommandTest):
    def test_explore_terminal(self):
        report = self.json("explore", "--terminal", "--retries", 1)
        self.assertEqual([each["can_pay"] for each in report["settings"]],
                         [True, True, False, False])
        self.mondex("explore", "--terminal", "--purses", 3, status=2)
        self.mondex("explore", "--terminal", "--memory", "1", status=3)

    def test_estimate_matches_the_closed_form(self):
        # The req is the 9th frame and the val the 11th.
        for loss in (0, 0.05, 0.2, 1):
            debited, credited = (1 - loss) ** 9, (1 - loss) ** 11
            report = self.json("estimate", "--loss", loss, "--retries", 0)
            for outcome, exact in zip(
                    OUTCOMES, (credited, debited - credited, 1 - debited)):
                chance = report[outcome]
                self.assertAlmostEqual(chance["estimate"], exact, delta=0.01)
                self.assertTrue(chance["low"] <= exact <= chance["high"])
                self.assertLess(chance["high"] - chance["low"], 0.02)

    def test_retries_help_and_a_seed_repeats(self):
        def credited(*flags):
            return self.json("estimate", "--loss", 0.1, "--runs", 2000,
                             *flags)["credited"]["count"]
        self.assertGreater(credited("--retries", 9), 1980)
        self.assertLess(credited("--retries", 0), 700)
        self.assertEqual(credited("--seed", 4), credited("--seed", 4))
        self.assertNotEqual(credited("--seed", 4), credited("--seed", 5))

    def test_a_loss_is_a_probability(self):
        for loss in ("1.5", "-0.1", "nan", "5%"):
            self.assertIn("from 0 to 1",
                          self.mondex("estimate", "--loss", loss, status=2))
