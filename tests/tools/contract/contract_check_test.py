"""`contract check` on models, and `contract compose`."""

from support.contracts import EXAMPLES, NAMES, ContractTest

PROVIDER = (EXAMPLES / "provider.cl").read_text()
MODEL = (EXAMPLES / "provider.model").read_text()
ROLES = (EXAMPLES / "payment.automata").read_text()
SELLER = """Rank: 1
Initial state: [0]
Final states: [[1]]
Transitions:
([0],[!ticket],[1])
"""
BUYER = """Rank: 1
Number of states: [2]
Initial state: [0]
Final states: [[0, 1]]
Transitions:\x20
([0],[?ticket],[1])
"""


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

    def test_stars_in_permissions_and_diamonds(self):
        model = "initial 0\nfinal 2\n0: a>1 c>2\n1: a>0 b>2"
        self.assertEqual(
            self.failures(NAMES + "d1: <a*.b> true; d2: <(a.a)*.b> true;"
                          "p1: P((a.a)*.c); p2: P(a*.c);", model),
            {"d2": "violated a", "p2": "violated a a"})

    def notes(self, rules, model, status=0):
        return self.json("contract", "check", self.save("r.cl", rules),
                         "--model", self.save("m", model),
                         status=status)["notes"]

    def test_what_a_model_never_mentions_is_noted(self):
        rules = "actions a b; props high; r: always [high?] F(a);"
        model = "initial 1\nfinal 1\n1: a>1"
        self.assertEqual(self.notes(rules, model), [
            "the model never mentions 'high', so it is false everywhere",
            "r has a rule that no run sets off"])
        self.assertIn("note: the model never mentions 'high'", self.mondex(
            "contract", "check", "r.cl", "--model", "m"))
        self.assertEqual(self.notes(rules, model + "\nprop high"),
                         ["r has a rule that no run sets off"])
        self.assertIn("'b'", *self.notes(NAMES + "r: always F(b);", model))
        self.assertIn("'l'", *self.notes(NAMES + "r: true;", model + " a>l", 1))

    def test_punctuation_makes_no_state_of_its_own(self):
        for model in ("initial 1\nfinal 1 2\n1: a>2 a>1;",
                      "initial 1;\nfinal 1, 2.\n1: a>2 , a>1 ;"):
            self.failures("actions a b; r: always F(b);", model, status=0)

    def test_a_permission_is_looked_up_once_in_a_state(self):
        # To look at each edge from each would pass the limit on work.
        edges = "b>0 " * 100_000
        self.failures(NAMES + "r: always P(a);",
                      f"initial 0\nfinal 0\n0: {edges} a>0", status=0)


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

    def test_punctuation_makes_no_action_of_its_own(self):
        for roles in ("x: !a, !b\ny: ?a ?b", "x: !a ; !b.\ny: ?a; ?b;"):
            self.assertEqual(self.moves(roles, "--strong"),
                             self.moves("x: !a !b\ny: ?a ?b"))

    def test_a_request_that_nobody_offers_is_noted(self):
        self.assertEqual(self.compose("x: !tea\ny: ?Tea", status=1)["notes"],
                         ["nobody offers 'Tea'"])

    def test_each_data_file_is_one_party(self):
        self.save("seller.data", SELLER)
        self.save("buyer.data", BUYER)
        self.save("ours", "buyer: ?ticket")
        for buyer in ("buyer.data", "ours"):
            report = self.json("contract", "compose", "seller.data", buyer)
            self.assertEqual((report["states"], report["moves"]), (2, [
                {"from": 0, "to": 1, "action": "ticket", "offerer": "seller",
                 "requester": "buyer"}]))
        report = self.json("contract", "compose", "seller.data", "buyer.data",
                           "buyer.data")
        self.assertEqual([move["requester"] for move in report["moves"]],
                         ["buyer", "buyer#3"])

    def party(self, name, *transitions):
        return self.save(name, "\n".join([
            "Rank: 1", "Initial state: [0]", "Final states: [[end]]",
            "Transitions:", *transitions]))

    def test_a_space_tells_two_states_of_a_data_file_apart(self):
        stuck = self.party("a.data", "([0],[!x],[a b])", "([ab],[!y],[end])")
        self.mondex("contract", "compose", stuck, status=1)

    def test_all_that_a_data_file_may_have(self):
        shop = self.party("shop.data", "([0],[tau_think],[#1])  # alone",
                          "([#1],[shop_bank@!pay],[end])", "([9],[!x],[end])")
        for address, status in ("shop_bank@", 0), ("shop_post@", 1), ("", 1):
            bank = self.party("bank.data", f"([0],[{address}?pay],[end])")
            report = self.json("contract", "compose", shop, bank, "--strong",
                               status=status)
            if status == 0:
                self.assertEqual([move["action"] for move in report["moves"]],
                                 ["tau_think", "shop_bank@pay"])

    def test_what_a_data_file_may_not_have_is_named(self):
        for old, new, cause in [
                ("([0],[?", "!U([0],[?", "6: '!U' marks a necessary request"),
                ("([0],[?", "!L([0],[?", "6: '!L' marks a necessary request"),
                ("Rank: 1", "Rank: 2", "1: rank '2' is not 1"),
                ("[?ticket]", "[?a, !a]", "6: '([0],[?a, !a],[1])' is not"),
                ("[?ticket]", "[ticket]", "6: 'ticket' is neither an offer"),
                ("[[0, 1]]", "[[0, l]]", "4: no edge has the state 'l'"),
                ("Number of", "Committed", "2: committed states are not"),
                ("Final", "Last", "4: expected a heading")]:
            self.assertIn("b.data:" + cause, self.mondex(
                "contract", "compose",
                self.save("b.data", BUYER.replace(old, new)), status=2))

    def test_names_stay_text_in_graphviz(self):
        roles = self.save("roles", 'x"];\\: !<b&lt;\\N')
        self.assertIn(
            r'0 -> 1 [label="x\"];\\ offers <b&amp;lt;\\N, untaken"];',
            self.mondex("contract", "compose", roles, "--format", "dot"))
