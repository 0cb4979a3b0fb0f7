"""`contract monitor`: clauses, rights, duties and changes."""

from support.cli import ROOT
from support.contracts import EXAMPLES, NAMES, ContractTest

SHOP = (EXAMPLES / "shop.cl").read_text()
SCHEME = EXAMPLES / "scheme.cl"
ONLINE = ("--enforcement", "online")
EXACT = [("--enforcement", "history"), ("--enforcement", "offline")]


class Clauses(ContractTest):
    def table(self, rows):
        for clause, steps, verdict in rows:
            self.assert_verdict(f"{NAMES}r: {clause};", steps, verdict)

    def test_verdicts(self):
        self.table([
            ("O(a.b) else O(c)", "a - c", "holds"),
            ("O(a.b) else O(c)", "a - -", "violated@3"),
            ("O(p&p)", "p", "violated@1"),
            ("O(a) xor O(b)", "a&b", "violated@1"),
            ("F(a+b)", "b&c", "violated@1"),
            ("next O(a)", "b", "unmet"),
            ("false", "", "violated@0"),
            ("P(a) xor P(b)", "a&b", "violated@1"),
            ("F(a.t?)", "a t?", "unmet")])

    def test_precedence(self):
        self.table([
            ("O(a) or O(b) and O(c)", "a", "holds"),
            ("F(a) and true until O(a)", "b a", "holds"),
            ("always F(a) and O(b)", "b c", "holds"),
            ("O(a) else O(b) and O(c)", "a", "violated@1"),
            ("O(a + b.c)", "a", "holds"),
            ("O(a.b&c)", "a b&c", "holds"),
            ("O(!a&b)", "c", "violated@1")])

    def test_choices_implications_and_stars(self):
        three = "O(a) xor O(b) xor O(c)"
        self.table([
            (three, "c", "holds"),
            (three, "d", "violated@1"),
            (three, "a&b&c", "violated@1"),
            ("P(a) xor P(b) xor P(c)", "a&c", "violated@1"),
            ("always [a] (t => O(b))", "a c", "holds"),
            ("always [a] (t => O(b))", "a t? c", "violated@2"),
            ("!t? -> O(b)", "c", "violated@1"),
            ("!(t and !t) => O(b)", "c", "violated@1"),
            ("!(t or !t) => O(b)", "c", "holds"),
            ("[(!a)*] F(b)", "b", "violated@1"),
            ("[(!a)*] F(b)", "c - b", "violated@3"),
            ("[(!a)*] F(b)", "c a b", "holds"),
            ("F(a.b*)", "a", "violated@1"),
            ("O((a.b)*.c) else O(d)", "a b - d", "holds")])

    def test_the_signs_of_the_papers(self):
        def left(clause):
            self.save("r.cl", f"{NAMES}r: {clause};")
            return self.run_mondex(
                ("contract", "monitor", "r.cl", self.save("log", ""),
                 "--left", "-"), 0).stdout

        for signs, words in [
                ("□[a·¬b](◇O(c)∨○⊥)", "always [a.!b] (eventually O(c) or"
                                      " next false)"),
                ("[a]((t⇒O(b)⊕O(c))∧⟨a∗⟩⊤)",
                 "[a]([t?] O(b) xor O(c) and <a*> true)"),
                ("[1*][0+a×b](F(a)𝒰O(b))",
                 "always [!any + a&b] (F(a) until O(b))"),
                ("[] [a] <> (F(a) U O(b))",
                 "always [a] eventually (F(a) until O(b))")]:
            self.assertEqual(left(signs), left(words))

    def test_a_declared_name_keeps_its_signs_and_digits(self):
        self.assert_verdict("actions a→b 1; r: F(a→b) ∧ F(1);", "-", "holds")
        self.assert_verdict("actions 10 b; r: right 10|b;", "10 b", "refused@2")

    def test_a_long_exclusive_list(self):
        names = " ".join(f"a{n}" for n in range(50_000))
        rules = f"actions {names}; exclusive {names}; r: true;"
        self.assertEqual(self.monitor(rules, names)["steps"], 50_000)

    def test_permissions_are_reported_unchecked(self):
        report = self.monitor(NAMES + "x: P(a); y: [b]<a>false; z: F(c);", "b")
        self.assertEqual(report["unchecked"], ["x", "y"])

    def test_every_broken_clause_is_found_at_its_line(self):
        report = self.monitor(NAMES + "x: always F(a); y: always F(b); "
                              "z: eventually O(c);", "b #note a", status=1)
        self.assertEqual(
            [(each["what"], each["step"], each["line"])
             for each in report["findings"]],
            [("y", 1, 1), ("x", 2, 3), ("z", 2, 3)])

    def test_an_audit_that_stops_says_so_and_keeps_its_findings(self):
        report = self.monitor(NAMES + "v: right a;", "a " * 50, status=1)
        self.assertEqual((len(report["findings"]), report["cut_off"]),
                         (20, "there are more than 20 findings"))
        pairs = [(f"x{n}", f"y{n}") for n in range(11)]
        rules = NAMES + "r: F(b);" + "".join(
            f"actions {x} {y};" for x, y in pairs) + "s: " + " and ".join(
            f"[any.any.any.any.a] (O({x}) or O({y}))" for x, y in pairs) + ";"
        for first, status, outcome in [("b", 1, "violated"),
                                       ("c", 3, "inconclusive")]:
            report = self.monitor(rules, first + " a" * 9, status=status)
            self.assertEqual((report["outcome"], report["steps"]), (outcome, 5))
            self.assertIn("1000 alternatives", report["cut_off"])


class Rights(ContractTest):
    def test_vouchers(self):
        for flags in EXACT:
            for steps in ("coffee tea", "coffee cake"):
                self.assert_verdict(SHOP, steps, "holds", *flags)
                for third in ("coffee", "tea", "cake"):
                    self.assert_verdict(SHOP, f"{steps} {third}", "refused@3",
                                        *flags)

    def test_online_refuses_a_valid_use(self):
        self.assert_verdict(SHOP, "coffee cake", "holds", *ONLINE)
        self.assert_verdict(SHOP, "coffee tea", "refused@2", *ONLINE)

    def test_either_strike_loses_one(self):
        for rights, lost, kept in [("x: right a|b|c; y: right a|d;", "b", "d"),
                                   ("y: right a|d; x: right a|b|c;", "d", "b")]:
            rules = NAMES + rights
            self.assert_verdict(rules, f"a {lost}", "holds")
            self.assert_verdict(rules, f"a {lost}", "refused@2", *ONLINE)
            self.assert_verdict(rules, f"a {kept}", "holds", *ONLINE)

    def test_many_rights_that_could_each_pay(self):
        rules = NAMES + "".join(
            f"actions x{n}; v{n}: right a|x{n};" for n in range(30))
        self.monitor(rules, "a " * 30, status=0)
        self.monitor(rules, "a " * 31, status=1)

    def test_history_postpones_the_choice(self):
        rules = NAMES + "x: right a|b; y: right a|c; z: right b|d;"
        for steps in ("a c b", "a c d", "a b d"):
            self.assert_verdict(rules, steps, "holds")
        self.assert_verdict(rules, "a c b b", "refused@4")
        refusals = self.monitor(rules, "a c c d", status=1)["findings"]
        self.assertEqual([each["step"] for each in refusals], [3])

    def test_counted_rights(self):
        for flags in [*EXACT, ONLINE]:
            rules = NAMES + "pass: right 10 a|b;"
            self.assert_verdict(rules, "a b " * 5, "holds", *flags)
            self.assert_verdict(rules, "a b " * 5 + "a", "refused@11", *flags)
        rules = NAMES + "x: right 300 a|b; y: right 200 a|c;"
        for flags in EXACT:
            self.assert_verdict(rules, "a " * 250 + "b " * 251, "refused@501",
                                *flags)

    def test_a_book_of_vouchers(self):
        rules = NAMES + "".join(f"v{n}: right a|{'bc'[n % 2]};"
                                for n in range(1000))
        for flags in EXACT:
            self.assert_verdict(rules, "a " * 500 + "b " * 500 + "c",
                                "refused@1001", *flags)

    def test_each_occurrence_discharges_the_oldest_duty(self):
        rules = NAMES + "first: duty a; second: duty a;"
        for steps in ("a b a", "a&a"):
            self.assert_verdict(rules, steps, "holds")
        unmet = self.monitor(rules, "a", status=1)["findings"]
        self.assertEqual([each["what"] for each in unmet], ["second"])


class Changes(ContractTest):
    def test_the_promotion(self):
        self.assert_verdict(SHOP, "shop_withdraw_promo", "refused@1")
        for steps, verdict in [("buy withdraw", "unmet"),
                               ("buy withdraw gift buy", "holds"),
                               ("withdraw buy", "holds"),
                               ("buy buy gift", "holds")]:
            steps = steps.replace("withdraw", "shop_withdraw_promo")
            self.assert_verdict(SHOP, "issuer_enact_w2 " + steps, verdict)
        self.mondex("contract", "monitor", EXAMPLES / "shop.cl",
                    EXAMPLES / "shop.log")

    def rules(self, item):
        return NAMES + item + "".join(
            f"{verb}: always P(me_{verb}_x);"
            for verb in ("enact", "cancel", "withdraw"))

    def test_items_count_only_while_active(self):
        for item, steps, verdict in [
                ("pending x: O(a);", "b", "holds"),
                ("pending x: O(a);", "b me_enact_x b", "violated@3"),
                ("x: always [a] O(b);", "a me_cancel_x", "holds"),
                ("x: always [a] O(b);", "a me_withdraw_x c", "violated@3"),
                ("x: always F(a);", "a me_cancel_x", "violated@1"),
                ("pending x: right a;", "a", "refused@1"),
                ("pending x: right a;", "me_enact_x a", "holds"),
                ("x: right a;", "me_cancel_x a", "refused@2"),
                ("pending x: duty a;", "a me_enact_x", "unmet"),
                ("x: duty a;", "me_cancel_x", "holds"),
                ("x: F(b); y: O(a.a);", "a me_cancel_x a", "holds")]:
            self.assert_verdict(self.rules(item), steps, verdict)

    def test_what_was_set_off_outlives_a_withdrawal(self):
        loan = "x: always [a] always [b] eventually O(c);"
        for item, steps, verdict in [
                (loan, "a me_withdraw_x b", "unmet"),
                (loan, "me_withdraw_x a b", "holds"),
                ("x: always F(a) and always [b] always F(a);",
                 "b me_withdraw_x a", "violated@3"),
                ("x: always F(a) and always [b] always F(a);",
                 "c me_withdraw_x a", "holds"),
                ("x: always (F(b) and always F(a));",
                 "c me_withdraw_x a", "holds"),
                ("x: always (O(a) or always F(b));",
                 "c me_withdraw_x b", "violated@3"),
                ("x: always (O(a) or always F(b));",
                 "a me_withdraw_x b", "holds"),
                ("x: [any*] F(a);", "c me_withdraw_x a", "holds")]:
            self.assert_verdict(self.rules(item), steps, verdict)

    def test_what_is_left(self):
        rules = ("actions a b c; exclusive a b; x: always [a] O(b.c); "
                 "no: F(a); v: right 3 a; paid: duty a; due: duty c; "
                 "pending y: P(me_enact_y);")
        for flags in [*EXACT, ONLINE]:
            self.monitor(rules, "a b", "--left", "left.cl", *flags, status=1)
            self.assertEqual((self.tmp / "left.cl").read_text().splitlines(), [
                "actions a b c me_enact_y;", "exclusive a b;",
                "x: always [a] O(b.c) and O(c);", "no: false;",
                "v: right 2 a;", "paid: true;", "due: duty c;",
                "pending y: P(me_enact_y);"])
        self.monitor(SHOP, "coffee", "--left", "left.cl")
        self.assertIn("# Other rights could have paid",
                      (self.tmp / "left.cl").read_text())

    def test_what_is_left_meets_later_changes_alike(self):
        for rules, first, rest, verdict in [
                (self.rules("x: always [a] always [b] eventually O(c);"),
                 "a", "me_withdraw_x b", "unmet"),
                (self.rules("x: always [a] eventually O(b);"),
                 "a me_withdraw_x", "me_cancel_x", "refused@1"),
                (NAMES + "x: O(a); g: [a] always P(me_cancel_x);",
                 "a", "me_cancel_x", "refused@1"),
                (NAMES + "x: O(a); g: F(b) and always P(me_cancel_x);",
                 "a", "me_cancel_x", "refused@1"),
                (self.rules("x: always F(b);"), "a", "me_cancel_x b", "holds")]:
            self.run_mondex(("contract", "monitor", self.save("r.cl", rules),
                             self.save("log", first.replace(" ", "\n")),
                             "--left", "left.cl"), int("withdraw" in first))
            self.assert_verdict((self.tmp / "left.cl").read_text(), rest,
                                verdict)

    def test_what_is_left_keeps_the_wider_right(self):
        for flags in EXACT:
            self.monitor(NAMES + "wide: right a|b; narrow: right a;", "a",
                         "--left", "left.cl", *flags)
            self.assert_verdict((self.tmp / "left.cl").read_text(), "b",
                                "holds")

    def test_power(self):
        rules = self.rules("x: O(a); pending no: always F(me_cancel_x);"
                           "y: always P(me_enact_no);"
                           "z: always P(me_cancel_cancel);")
        for steps in ("me_enact_no me_cancel_x", "me_cancel_cancel me_cancel_x",
                      "a you_cancel_x"):
            self.assert_verdict(rules, steps, "refused@2")
        self.assert_verdict(NAMES + "x: true; y: P(me_cancel_x);",
                            "me_cancel_x", "refused@1")

    def test_a_change_that_makes_no_sense_is_an_error(self):
        for item, steps, cause in [
                ("x: O(a);", "me_enact_x", "1: 'x' has been in force"),
                ("pending x: O(a);", "me_cancel_x", "1: 'x' is not in force"),
                ("x: O(a);", "me_withdraw_x\nme_cancel_x", "2: 'x' is not in"),
                ("x: [any*.a] O(b);", "me_withdraw_x", "1: 'x' repeats by"),
                ("x: F((!b)*.a);", "me_withdraw_x", "1: 'x' repeats by"),
                ("x: right a;", "me_withdraw_x", "1: 'x' is no clause")]:
            self.assertIn("run.log:" + cause, self.mondex(
                "contract", "monitor", self.save("r.cl", self.rules(item)),
                self.save("run.log", steps), status=2))


class Scenarios(ContractTest):
    def test_every_example_keeps_the_scheme(self):
        scenarios = list((ROOT / "examples/scenarios").iterdir())
        self.assertGreater(len(scenarios), 5)
        for scenario in scenarios:
            self.mondex("contract", "monitor", SCHEME, scenario)

    def test_a_scenario_may_begin_with_an_expectation(self):
        self.mondex("contract", "monitor", SCHEME,
                    self.save("s", "expect lost 0\npurse a 1\na abort"))

    def test_each_payment_has_its_own_monitor(self):
        rules = ("actions startFrom debit credit payee_log; props lost debited;"
                 "paid: always [debit] eventually O(credit);"
                 "prompt: always [startFrom] next O(debit);"
                 "kept: always F(lost?.any);")
        run = ("purse a 9\npurse b 0\n"
               "a startFrom b 1 0\nb startTo a 1 0\na req\nb val\na ack\n"
               "a startFrom b 2 1\nb startTo a 2 1\na ack\na req\nb abort\n"
               "b increase 1\n")
        report = self.json("contract", "monitor", self.save("r.cl", rules),
                           self.save("s", run), status=1)
        self.assertEqual(
            [tuple(each.values()) for each in report["findings"]],
            [("violated", 11, 13, "kept", "a>b:2@1,1"),
             ("unmet", 11, 13, "paid", "a>b:2@1,1")])
