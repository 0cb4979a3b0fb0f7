"""`explore --find` gives a shortest run to a state, and `expect` agrees."""

from support.cli import CommandTest

SMALL = ("--max-seq", 1)
LOSS = """purse alice 10
purse bob 0
alice startFrom bob 3 0
bob startTo alice 3 0
alice req
expect alice.lost 0
bob abort
expect alice.lost 3
alice abort
bob read 0
issuer archive bob alice>bob:3@0,0
expect alice.lost 3
issuer authorise bob alice>bob:3@0,0
bob clear
expect bob.log 0
expect alice.lost 3
expect bob.lost 0
"""


class Find(CommandTest):
    def find(self, conditions, *flags, status=0):
        asked = [word for each in conditions for word in ("--find", each)]
        return self.json("explore", *asked, *flags, "--trace", "run",
                         status=status)

    def length(self, conditions, *flags):
        """Also checks that the saved run ends in such a state."""
        report = self.find(conditions, *flags)
        self.assertEqual(report["verdict"], "found")
        saved = (self.tmp / "run").read_text().splitlines()
        self.assertEqual(saved[-len(conditions):],
                         [f"expect {each}" for each in conditions])
        return len(self.json("replay", "run")["steps"])

    def test_both_logs_fill_with_nothing_lost(self):
        self.assertEqual(self.length(["alice.log 2", "bob.log 2", "lost 0"]), 6)

    def test_each_subject_has_its_shortest_run(self):
        for condition, steps in {
                "alice.balance 1": 0, "bob.status epv": 1, "bob.next-seq 1": 1,
                "alice.log 1": 2, "in-transit 1": 3, "in-purses 1": 3,
                "lost 1": 4, "bob.lost 1": 4, "alice.balance 2": 4}.items():
            self.assertEqual(self.length([condition], *SMALL), steps, condition)

    def test_symmetry_keeps_the_names_and_the_length(self):
        for payer, payee in (("alice", "carol"), ("carol", "bob")):
            wanted = [f"{payer}.lost 1", f"{payee}.log 1"]
            self.assertEqual(
                self.length(wanted, *SMALL, "--purses", 3, "--symmetry"), 4)

    def test_a_default_world_without_the_purse_is_skipped(self):
        worlds = self.find(["carol.balance 2"])["scenarios"]
        self.assertEqual([each["flags"][:10] for each in worlds],
                         ["--purses 3"])

    def test_no_such_state(self):
        report = self.find(["alice.lost 1", "lost 0"], *SMALL, status=1)
        self.assertEqual((report["verdict"], report["states"]), ("none", 181))
        self.assertFalse((self.tmp / "run").exists())

    def test_a_search_that_is_cut_off(self):
        report = self.find(["lost 9"], "--max-seq", 3, "--memory", "1M",
                           status=3)
        self.assertIn("memory limit", report["summary"])

    def test_the_run_may_break_invariants_on_its_way(self):
        self.find(["in-purses 3"], "--purses", 2, status=1)
        report = self.find(["in-purses 3"], "--purses", 2,
                           "--variant", "early-val")
        self.assertEqual(report["trace"]["totals"]["in_purses"], "3")

    def test_a_bad_condition_is_named(self):
        for text, cause in [("carol.log 1", "the purses are alice, bob"),
                            ("accepted", "about a state"), ("", "missing"),
                            ("lost 1 2", "one word too many"),
                            ("lost 1\nlost 2", "one line")]:
            error = self.find([text], *SMALL, status=2)["error"]
            self.assertIn(cause, error["message"])

    def test_flags_that_would_mean_nothing(self):
        for flags in ("--level abstract", "--only accounting", "--terminal"):
            self.assertIn("--find", self.mondex(
                "explore", "--find", "lost 1", *flags.split(), status=2))

    def test_a_loss_belongs_to_the_payer_and_outlasts_the_log(self):
        (self.tmp / "run").write_text(LOSS)
        self.mondex("replay", "run")
        (self.tmp / "run").write_text(LOSS + "expect bob.lost 3")
        self.assertIn("but it is 0", self.mondex("replay", "run", status=1))
