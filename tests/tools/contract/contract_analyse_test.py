"""`contract analyse`: conflicts, and impossible and superfluous clauses."""

from support.contracts import EXAMPLES, NAMES, ContractTest

PROVIDER = (EXAMPLES / "provider.cl").read_text()


def numbered(clause, count):
    """`clause` has {n} and {next} for the numbers of two actions."""
    names = " ".join(f"s{n}" for n in range(count + 1))
    return f"actions {names};" + "".join(
        f"c{n}: {clause.format(n=f's{n}', next=f's{n + 1}')};"
        for n in range(count))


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

    def test_impossible_clauses(self):
        for rules, sets in [
                ("due: eventually O(a); ban: always F(a);", [["due", "ban"]]),
                ("rent: always O(a); quiet: F(b);", [["rent"]]),
                ("x: false; y: F(c); z: O(t?) and F(t?);", [["x"], ["z"]]),
                ("x: O(a); w: F(c); y: always [a] O(b); z: always [b] O(a);",
                 [["x", "y", "z"]])]:
            with self.subTest(rules):
                report = self.analyse(NAMES + rules, status=1)
                self.assertEqual(
                    sorted(each["clauses"] for each in report["impossible"]),
                    sets)
                self.assertEqual(report["superfluous"] + report["needed"], [])
        self.assertIn("IMPOSSIBLE: no run that ends keeps x, y, z together",
                      self.mondex("contract", "analyse", "r.cl", status=1))

    def test_superfluity_beside_impossible_clauses_has_its_own_reason(self):
        self.assertEqual(
            self.superfluous(NAMES + "r: always O(c); x: F(a); y: F(a&b);", 1),
            {"y": ["x"]})

    def test_what_a_run_does_is_permitted(self):
        for rules in ("x: O(a); y: P(a);", "x: O(a&b); y: P(a);",
                      "x: O(a.b); y: P(a.b);", "x: P(a&b); y: P(a);",
                      "x: O(a.b); y: <a.b> true;", "x: <a> F(b); y: P(a);",
                      "x: always [b] O(a); y: always [b] P(a);"):
            with self.subTest(rules):
                self.assertEqual(self.superfluous(NAMES + rules), {"y": ["x"]})

    def test_a_witness_says_which_permission_it_denies(self):
        self.assertEqual(self.analyse(NAMES + "y: [b] P(a);")["needed"], [
            {"name": "y", "steps": ["b"],
             "denied": [{"what": "P(a)", "after": 1}]}])

    def test_twenty_clauses_on_twenty_actions(self):
        for clause in ("[{n}] O({next})", "always [{n}] O({next})",
                       "always [{n}] eventually O({next})",
                       "always [{n}] (P({next}) and O({next}) else O({n}))"):
            with self.subTest(clause):
                report = self.analyse(numbered(clause, 20))
                self.assertEqual(len(report["needed"]), 20)

    def test_duties_that_each_need_a_step_of_their_own(self):
        rules = numbered("eventually O({n})", 16)
        rules += rules.split(";")[0].replace("actions", "exclusive") + ";"
        self.assertEqual(len(self.analyse(rules)["needed"]), 16)

    def test_one_clash_among_many_clauses(self):
        report = self.analyse(numbered("F({n})", 17) + "clash: O(s0);", 1)
        self.assertEqual(report["conflicts"], [
            {"clauses": ["c0", "clash"], "steps": [], "when": ""}])

    def test_wide_choices_and_long_clauses(self):
        names = [f"s{n}" for n in range(20)]
        each = " and ".join(f"[{a}] O({b})" for a, b in zip(names, names[1:]))
        report = self.analyse(
            f"actions {' '.join(names)}; any_: O({'+'.join(names)});"
            f"one: O({') xor O('.join(names)}); all: always ({each});")
        self.assertEqual(report["superfluous"],
                         [{"name": "any_", "beside": ["one"]}])
