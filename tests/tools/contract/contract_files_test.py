"""The four contract formats: as people save them, when wrong, and too large."""

import unicodedata

from support.contracts import EXAMPLES, NAMES, ContractTest

MODEL = "initial 0\nfinal 0\n"


def as_people_save(text):
    shouted = text
    for word in ("always", "actions", "until", "initial", "final", "right"):
        shouted = shouted.replace(word, word.upper())
    return [text.replace("\n", "\r\n"), text.replace("\n", "\r"),
            text.encode("utf-8-sig"), text.encode("utf-16"), shouted,
            text.replace(" ", "\t"), text.replace(" ", "\u00a0"),
            text.replace("\n", " \n\n  "), text.rstrip()]


class Files(ContractTest):
    def error(self, *args):
        return self.mondex("contract", *args, status=2)

    def test_files_as_people_save_them(self):
        for name, status, *command in [
                ("provider.cl", 1, "check", "f", "--model",
                 EXAMPLES / "provider.model"),
                ("provider.model", 1, "check", EXAMPLES / "provider.cl",
                 "--model", "f"),
                ("shop.cl", 0, "monitor", "f", EXAMPLES / "shop.log"),
                ("shop.log", 0, "monitor", EXAMPLES / "shop.cl", "f"),
                ("payment.automata", 0, "compose", "f")]:
            text = (EXAMPLES / name).read_text()
            self.save("f", text)
            clean = self.mondex("contract", *command, status=status)
            for saved in as_people_save(text):
                with self.subTest(name, saved=saved[:40]):
                    self.save("f", saved)
                    self.assertEqual(
                        self.mondex("contract", *command, status=status), clean)

    def test_accents_match_however_they_are_encoded(self):
        self.assert_verdict("actions thé; r: F(thé);",
                            unicodedata.normalize("NFD", "thé"), "violated@1")

    def test_errors_in_rules_give_line_column_and_cause(self):
        for rules, error in [
                ("r: O(a)", "2:8: expected ';' but found the end of the file"),
                ("r: O(a)\ns: F(b);", "3:1: expected ';' but found 's'"),
                ("é: O(x);", "2:6: 'x' is not declared under 'actions'"),
                ("r: O(a?);", "2:6: 'a' is not declared under 'props'"),
                ("r: O(t);", "2:6: 't' is a proposition"),
                ("r: O((a.b)&c);", "2:11: & takes only single steps"),
                ("r: P(a.b) xor P(c);", "2:11: xor of permissions takes only"),
                ("r: O(a⊕b);", "2:7: xor joins clauses"),
                ("r: O_{O(b)}(a);", "2:4: a reparation goes last"),
                ("r: O(!(a.b));", "2:6: ! takes only single steps"),
                ("r: O(a;", "2:7: expected ')'"),
                ("r: a;", "2:4: expected a clause"),
                ("r: O(a) xor F(b);", "2:13: expected 'O'"),
                ("r: u => O(a);", "2:4: 'u' is not declared under 'props'"),
                ("r: t => O(a) and O(b);", "2:14: it is unclear how far"),
                ("r: O(a) ∧ ∨ O(b);", "2:11: expected a clause"),
                ("r: O(!(a*));", "2:6: ! takes only single steps"),
                ("r: right 1000001 a;", "2:10: '1000001' is more than"),
                ("r: true; r: true;", "2:10: 'r' is the name of another"),
                ("props a; r: true;", "2:7: 'a' is both"),
                ("actions x\nexclusive a b;", "3:1: expected ';'"),
                ("r: always F(me_cancel_r + a);",
                 "2:13: 'me_cancel_r' is a change"),
                ("r: [me_cancel_r] P(a);", "2:5: 'me_cancel_r' is a change"),
                ("r: right me_cancel_r;", "2:10: 'me_cancel_r' is a change"),
                ("", "1:28: expected a rule")]:
            with self.subTest(rules):
                self.assertIn("r.cl:" + error, self.error(
                    "analyse", self.save("r.cl", NAMES + rules)))

    def test_errors_in_the_other_files_give_line_and_cause(self):
        rules = self.save("r.cl", NAMES + "exclusive a b; r: true;")
        log, model = ("monitor", rules), ("check", rules, "--model")
        for command, text, error in [
                (log, "a\nx", "2: 'x' is not declared"),
                (log, "a c", "1: a log has one step a line"),
                (log, "a t?", "1: propositions go before"),
                (log, "a & b", "1: 'a&b' has actions that are exclusive"),
                (log, "u? a", "1: 'u?' is not declared"),
                (model, "0: a>0", "1: 'initial STATE' comes first"),
                (model, MODEL + "0: a", "3: 'a' is not an edge"),
                (model, MODEL + "0: x>0", "3: 'x' is not declared"),
                (model, MODEL + "prop t 0,1\n0: a>1",
                 "3: no edge has the state '0,1'"),
                (("compose",), "automaton x\ninitial s\nfinal S\ns: !a>s",
                 "3: no edge has the state 'S'"),
                (model, "initial s\nfinal s\nS: a>S",
                 "3: no path from the initial state leads to the state 'S'"),
                (("compose",), "automaton x\ninitial s\nfinal s\nS: ?a>s",
                 "4: no path from the initial state leads to the state 'S'"),
                (("compose",), "automaton x\ninitial s\nfinal s\ns: !a",
                 "4: '!a' is not an edge"),
                (model, MODEL + "0: a>0,b>0", "3: 'a>0,b>0' is not an edge"),
                (("compose",), "x: !a,!b", "1: '!a,!b' is two moves"),
                (("compose",), "automaton x\ninitial s\nfinal s\ns: !a->s",
                 "4: '!a-' ends in a sign"),
                (model, "initial 0", "1: a model needs"),
                (("compose",), "x: !" + "a" * 201, "1: a name has at most"),
                (("compose",), "x: a", "1: 'a' is neither an offer"),
                (("compose",), "x: !a\nx: ?a", "2: 'x' is defined twice")]:
            with self.subTest(text):
                self.assertIn("f:" + error,
                              self.error(*command, self.save("f", text)))

    def test_rules_past_a_limit_are_refused(self):
        many = " and ".join(f"(O({'a.' * n}b) or O({'a.' * n}c))"
                            for n in range(20))
        for rules, cause in [
                ("r: " + "(" * 100_000, "nested more than 100 deep"),
                ("r: " + "next " * 100_000, "nested more than 100 deep"),
                ("r: " + "true until " * 50_000, "nested more than 100 deep"),
                ("r: O(" + "!" * 100_000, "nested more than 100 deep"),
                ("r: O(" + "(a+b)." * 50 + "a);", "more than 1000 alter"),
                ("r: O(" + "a." * 200 + "a);", "more than 100 parts"),
                ("r: O(" + "a&" * 400_000 + "a);", "the limit on work"),
                (f"r: {many};", "more than 1000 alternatives"),
                ("".join(f"r{n}: true;" for n in range(1001)), "than 1000"),
                ("props " + " ".join(f"t{n}" for n in range(64)), "than 64"),
                ("x" * 201, "at most 200 bytes"),
                ("#" * 2**20, "its size is 1 MiB")]:
            with self.subTest(rules[:30]):
                self.assertIn(cause, self.error(
                    "analyse", self.save("r.cl", NAMES + rules)))

    def test_a_scenario_has_the_limit_that_replay_gives_it(self):
        self.assertIn("32 MiB", self.error(
            "monitor", EXAMPLES / "scheme.cl",
            self.save("s", "purse a 1\n" + "#" * 2**25)))

    def test_work_past_a_limit_is_inconclusive(self):
        names = [f"a{n}" for n in range(30)]
        declared = f"actions x {' '.join(names)};"
        twice = "+".join(f"{name}.{name}" for name in names)
        rules = self.save("r.cl", f"{declared} r: O({twice});")
        self.assertIn("the time limit", self.mondex(
            "contract", "analyse", rules, "--timeout", 0.2, status=3))
        roles = self.save("f", "\n".join(f"{name}: !a" for name in names))
        report = self.json("contract", "compose", roles, status=3)
        self.assertEqual(report["verdict"], "inconclusive")
        self.assertIn("limit", report["cut_off"])
