"""The five scheme rules on the real purse and on its variants."""

from support.contracts import EXAMPLES, ContractTest

SCHEME = EXAMPLES / "scheme.cl"


class Scheme(ContractTest):
    def test_the_five_rules_hold(self):
        report = self.json("contract", "check", SCHEME)
        self.assertEqual([each["outcome"] for each in report["clauses"]],
                         ["holds"] * 5)
        self.assertEqual(report["notes"], [])

    def test_a_rule_that_nothing_sets_off_and_the_world_of_a_failure(self):
        rules = self.save("r.cl", """actions debit credit ack;
            idle: always [debit] always [debit&credit] O(ack);
            hasty: always [debit] O(credit);""")
        report = self.json("contract", "check", rules, "--max-seq", 1,
                           "--trace", "run", status=1)
        self.assertEqual(report["notes"],
                         ["idle has a rule that no run sets off"])
        self.assertIn("--max-seq 1", report["clauses"][1]["world"])

    def test_each_rule_fails_on_a_variant(self):
        for rule, variant, steps, flags in [
                ("once", "saturating-seq", 5, "--max-seq 1 --balance 2"),
                ("single", "stale-val", 6, "--max-balance 3"),
                ("funded", "early-val", 4, "--max-seq 1"),
                ("logged", "payer-forgets", 4, "--max-seq 1"),
                ("logged", "payee-forgets", 2, "--max-seq 1"),
                ("logged", "any-ack", 8, "--balance 2 --no-issuer"),
                ("archived", "unchecked-clear", 8, "--log-capacity 1")]:
            with self.subTest(variant):
                self.fails(rule, ("--variant", variant), steps, flags.split())

    def fails(self, rule, variant, steps, flags):
        parts = SCHEME.read_text().split(";")
        kept = parts[:2] + [each for each in parts if f"\n{rule}:" in each]
        alone = self.save("r.cl", ";".join(kept) + ";")
        [found] = self.json("contract", "check", alone, *variant, *flags,
                            "--trace", "trace", status=1)["clauses"]
        self.assertEqual((found["outcome"], len(found["steps"])),
                         ("violated", steps))
        self.mondex("replay", "trace", *variant, status=1)
        self.mondex("replay", "trace")
        audit = self.json("contract", "monitor", alone, "trace", *variant,
                          status=1)
        self.assertEqual(audit["findings"][0]["step"], steps)
        self.mondex("contract", "monitor", alone, "trace")

    def test_each_action_and_proposition_can_occur(self):
        """With the length of the shortest run that shows it."""
        actions = {"startFrom": 1, "startTo": 1, "debit": 3, "credit": 4,
                   "ack": 5, "resend": 2, "payer_abort": 2, "payee_abort": 2,
                   "payer_log": 4, "payee_log": 2, "payer_read": 4,
                   "payee_read": 2, "payer_archive": 5, "payee_archive": 3,
                   "payer_clear": 7, "payee_clear": 5, "abort": 2, "log": 2,
                   "read": 2, "archive": 3, "clear": 5}
        props = {"payer_waiting": 4, "payee_waiting": 2, "payer_logged": 5,
                 "payee_logged": 3, "payer_archived": 6, "payee_archived": 4,
                 "debited": 4, "in_transit": 4, "lost": 5}
        rules = (f"actions {' '.join(actions)}; props {' '.join(props)};"
                 + "".join(f"{name}: always F({name});" for name in actions)
                 + "".join(f"{name}: always F({name}?);" for name in props))
        report = self.json("contract", "check", self.save("r.cl", rules),
                           "--max-seq", 1, "--trace", "trace", status=1)
        self.assertEqual(
            {each["name"]: len(each["steps"]) for each in report["clauses"]},
            actions | props)

    def test_a_cleared_record_is_no_longer_logged(self):
        rules = self.save("r.cl", "actions payee_clear; props payee_logged;"
                          "r: always F(payee_clear.payee_logged?);")
        self.mondex("contract", "check", rules, "--max-seq", 1)

    def test_a_debit_may_never_be_credited(self):
        rules = self.save("r.cl", "actions debit credit;"
                          "paid: always [debit] eventually O(credit);")
        [found] = self.json("contract", "check", rules, "--max-seq", 1,
                            "--trace", "trace", status=1)["clauses"]
        self.assertEqual((found["outcome"], len(found["steps"])), ("unmet", 5))
        self.assertEqual(self.json("replay", "trace")["totals"]["lost"], "1")

    def test_a_search_that_is_cut_off_is_inconclusive(self):
        report = self.json("contract", "check", SCHEME, "--max-seq", 9,
                           "--memory", "20M", status=3)
        self.assertEqual({each["outcome"] for each in report["clauses"]},
                         {"inconclusive"})

    def test_a_name_that_the_purse_lacks_is_an_error(self):
        for rules in ("actions debet; r: F(debet);", "props x; r: F(x?);"):
            self.assertIn("the purse world has no", self.mondex(
                "contract", "check", self.save("r.cl", rules), status=2))
