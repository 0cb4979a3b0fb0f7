"""`contract check` on models, `contract analyse` and `contract compose`."""

from support.contracts import EXAMPLES, NAMES, ContractTest

PROVIDER = (EXAMPLES / "provider.cl").read_text()
MODEL = (EXAMPLES / "provider.model").read_text()
ROLES = (EXAMPLES / "payment.automata").read_text()


class Models(ContractTest):
    def failures(self, rules, model, status=1):
        report = self.json("contract", "check", self.save("r.cl", rules),
                           "--model", self.save("m", model), status=status)
        return {each["name"]: " ".join([each["outcome"], *each["steps"]])
                for each in report["clauses"] if each["outcome"] != "holds"}

    def test_the_provider(self):
        self.assertEqual(self.failures(PROVIDER, MODEL), {
            "c3": "unmet o sfD d&n l",
            "c5": "violated o sfD o h",
            "q1": "violated o sfD h p p",
            "q2": "violated o sfD h d&n l h"})

    def test_the_repaired_provider(self):
        model = MODEL.replace(" p>4", " p>3").replace("p&p>3 h>4", "p&p>3")
        self.assertEqual(self.failures(PROVIDER, model), {
            "c3": "unmet o sfD d&n l", "c5": "violated o sfD o h"})

    def test_violated_comes_before_unmet_and_unmet_before_stuck(self):
        model = "initial 0\nfinal 1\n0: c>9 a>1\n1: a>2\n2: b>1"
        self.assertEqual(
            self.failures(NAMES + "v: always F(b) and eventually O(d);"
                          "u: eventually O(b); s: true;", model),
            {"v": "violated a a b", "u": "unmet a", "s": "stuck c"})

    def test_endless_postponement_passes(self):
        self.failures(NAMES + "r: eventually O(a);",
                      "initial 0\nfinal 1\n0: b>0 a>1", status=0)

    def test_powers_are_left_to_the_monitor(self):
        rules = self.save("r.cl", "actions debit; r: F(debit);"
                          "w: always P(issuer_cancel_r);")
        report = self.json("contract", "check", rules, "--max-seq", 1)
        self.assertEqual(report["left_out"], ["w"])
        self.assertEqual(self.monitor("r: true; w: always P(me_cancel_r);",
                                      "")["unchecked"], [])

    def test_permissions_and_diamonds_look_at_the_model(self):
        model = "initial 0\nfinal 3\nprop t 2\n0: a>1 a>2\n1: b>3\n2: c>3 b>3"
        rules = """p1: P(a.b); p2: P(a.c); p3: P(a.t?.c); p4: P(a + b);
            p5: [a.t?] P(b) xor P(c); p6: P(a) xor P(b);
            d1: <a.c> true; d2: <a> O(b); d3: <a> O(c); d4: <a.a> true;
            d5: <a> (P(c) and <t?.b> always F(any)); d6: <a.!t?> P(c);"""
        self.assertEqual(self.failures(NAMES + rules, model).keys(),
                         {"p2", "p4", "p6", "d3", "d4", "d6"})


class Analyse(ContractTest):
    def analyse(self, rules, status=0):
        return self.json("contract", "analyse", self.save("r.cl", rules),
                         status=status)

    def test_conflicts(self):
        for rules, clauses, steps, when in [
                ("x: O(a) and F(a);", "x", "", ""),
                ("x: [b]P(a) and always F(a);", "x", "b", ""),
                ("exclusive a b; x: O(a) and P(b);", "x", "", ""),
                ("x: O(a) else true; y: O(c); z: F(a) else O(b);",
                 "xz", "", ""),
                ("x: [b.t?] O(p&p); y: next F(p);", "xy", "b", "t?")]:
            with self.subTest(rules):
                self.assertEqual(
                    self.analyse(NAMES + rules, status=1)["conflicts"],
                    [{"clauses": list(clauses), "steps": steps.split(),
                      "when": when}])

    def test_no_conflict(self):
        for rules in ("x: O(a+b) and F(a);", "x: O(a) and P(b);",
                      "x: O(p) and F(p&p);"):
            self.assertEqual(self.analyse(NAMES + rules)["conflicts"], [])

    def test_exclusive_actions_do_not_multiply_the_steps(self):
        names = " ".join(f"a{n}" for n in range(30))
        self.analyse(f"actions {names}; exclusive {names};"
                     f"r: O({names.replace(' ', '.')});")

    def superfluous(self, rules, status=0):
        return {each["name"]: each["beside"]
                for each in self.analyse(rules, status)["superfluous"]}

    def test_superfluous_clauses(self):
        for rules, found in [
                ("x: F(a); y: F(a&b);", {"y": ["x"]}),
                ("x: F(a); y: P(b);", {}),
                ("x: P(a+b); y: P(b);", {"y": ["x"]}),
                ("x: F(a) or eventually O(a); y: F(b);", {"x": []}),
                ("w: F(c); x: F(a); y: F(b); z: F(a&d + b&d);",
                 {"z": ["x", "y"]})]:
            with self.subTest(rules):
                self.assertEqual(self.superfluous(NAMES + rules), found)

    def test_c4_is_superfluous_beside_c3_but_not_conversely(self):
        found = self.superfluous(PROVIDER, status=1)
        self.assertEqual(found["c4"], ["c3"])
        self.assertNotIn("c3", found)

    def test_the_witness_of_a_needed_clause_fails_it_alone(self):
        rules = EXAMPLES / "scheme.cl"
        needed = self.analyse(rules.read_text())["needed"]
        self.assertEqual(len(needed), 5)
        for need in needed:
            log = self.save("run.log", "\n".join(need["steps"]))
            report = self.json("contract", "monitor", rules, log, status=1)
            self.assertEqual([each["what"] for each in report["findings"]],
                             [need["name"]])


class Compose(ContractTest):
    def compose(self, text, *flags, status=0):
        return self.json("contract", "compose", self.save("roles", text),
                         *flags, status=status)

    def moves(self, text, *flags):
        return [tuple(move.values())
                for move in self.compose(text, *flags)["moves"]]

    def test_the_roles_of_a_payment(self):
        self.assertIn("compatible: 6 states and 5 matches", self.mondex(
            "contract", "compose", EXAMPLES / "payment.automata"))

    def test_a_payee_with_no_ack_is_incompatible(self):
        report = self.compose(ROLES.replace(" !ack", ""), status=1)
        self.assertEqual((report["states"], report["unfinished"]),
                         (0, ["payer is left at ?ack"]))
        self.assertEqual(report["run"][-1], "val from payer to payee")

    def test_incompatibility_is_shown_at_a_dead_end(self):
        roles = ("automaton x\ninitial 0\nfinal 9\n0: !a>1 !b>3\n1: !a>2\n"
                 "2: !a>1\n3: ?c>9")
        self.assertEqual(self.compose(roles, status=1)["unfinished"],
                         ["x is left at ?c"])

    def test_a_wide_choice(self):
        roles = "".join(
            f"automaton {name}\ninitial s\nfinal s\ns: "
            + " ".join(f"{sign}a{n}>s" for n in range(100_000)) + "\n"
            for name, sign in ("x!", "y?"))
        self.assertIn("100000 matches", self.mondex(
            "contract", "compose", self.save("roles", roles))[-99:])

    def test_a_lone_offer_passes_unless_agreement_is_strong(self):
        roles = "x: !a !b\ny: ?a"
        self.assertEqual(self.moves(roles),
                         [(0, 1, "a", "x", "y"), (1, 2, "b", "x", None)])
        self.compose(roles, "--strong", status=1)

    def test_choices_that_cannot_finish_are_pruned_and_loops_stay(self):
        roles = ("automaton x\ninitial s\nfinal s\ns: !a>s !b>t\nt: ?c>s\n"
                 "automaton y\ninitial s\nfinal s\ns: ?a>s ?b>s")
        self.assertEqual(self.moves(roles), [(0, 0, "a", "x", "y")])

    def test_names_stay_text_in_graphviz(self):
        roles = self.save("roles", 'x"];\\: !<b&lt;\\N')
        self.assertIn(
            r'0 -> 1 [label="x\"];\\ offers <b&amp;lt;\\N, untaken"];',
            self.mondex("contract", "compose", roles, "--format", "dot"))
