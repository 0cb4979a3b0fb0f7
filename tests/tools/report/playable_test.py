"""The page to play on, in a real browser, and the same graph for Graphviz."""

import os
import random
import subprocess
from unittest import mock

from support.cli import ROOT
from support.pages import PHONE, PageTest

PAID = "alice>bob:1@0,0"
THEFT = ["alice startFrom bob 1 0", "bob startTo alice 1 0",
         f"alice req {PAID}", "bob read 0", f"issuer archive bob {PAID}",
         f"issuer authorise bob {PAID}", f"bob clear {PAID}",
         "bob startTo alice 1 0", f"bob val {PAID}", "alice read 0",
         f"issuer archive alice {PAID}"]


class Playable(PageTest):
    def written(self, form, *flags, status=0):
        return self.run_mondex(("explore", "--format", form, *flags),
                               status).stdout

    def copied_run(self, *flags, status=0):
        (self.tmp / "run").write_text(
            self.browser.evaluate("all('textarea')[0].value"))
        return self.json("replay", "run", *flags, status=status)

    def test_money_appears_on_a_faulty_purse(self):
        self.show(self.written("html", "--variant", "stale-val", status=1),
                  **PHONE)
        for move in THEFT:
            self.assert_fits_the_width("button, .purses td")
            self.press_button(move)
        self.browser.reload()
        self.assertRegex(self.text(".verdict"),
                         "1 more than was issued.*At step 9, bob waited")
        self.assertIn("ends here", self.text(".end"))
        self.assertIn("in 11 moves", self.text(".answer"))
        printed = self.browser.printed_text()
        for number, move in enumerate(THEFT, 1):
            self.assertIn(f"{number}. {move}", printed)
        self.press_button("Copy the run")
        self.assertIn("Copied", self.browser.texts("button"))
        self.copied_run("--variant", "stale-val", status=1)
        self.press_button("Undo")
        self.assertEqual(self.text(".sum"), "2 + 0 + 0 = 2, as at first")

    def test_a_protocol_from_nothing(self):
        self.enterContext(
            mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.tmp)))
        self.show(self.written("html", "--max-seq", 1, "--variant",
                               ROOT / "examples/protocols/cheque.hpp"))
        self.press_button("alice write bob 1")
        self.assertEqual(self.text(".sum"), "1 + 1 + 0 = 2, as at first")
        self.assertIn("unconfirmed", self.text(".purses"))

    def test_the_real_purse_offers_no_such_move(self):
        self.show(self.written("html"))
        for move in [*THEFT[:3], THEFT[7]]:
            self.press_button(move)
        self.assertNotIn(THEFT[8], self.browser.texts("button"))
        self.assertRegex(self.text(".bounds, .answer"), "2,165 states.*No run")

    def test_the_keyboard_alone_reaches_the_end_of_the_world(self):
        self.show(self.written("html"))
        self.browser.evaluate("all('.moves button')[0].focus()")
        while not self.text(".end"):
            self.browser.press("Enter")
        self.assertIn("no move within its bounds", self.text(".end"))
        self.browser.press("Enter")
        self.assertEqual(self.text(".end"), "")

    def test_random_walks_agree_with_replay(self):
        dice = random.Random(1)
        own = ROOT / "examples/variants/protected-start-to.hpp"
        self.enterContext(
            mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.tmp)))
        for variant, bounds in [((), ("--log-capacity", 1, "--max-value", 2)),
                                (("--variant", own), ())]:
            self.show(self.written("html", *variant, *bounds))
            for _ in range(8):
                while moves := self.browser.texts(".moves button"):
                    move = dice.choice([each for each in moves
                                        if "increase" not in each] or moves)
                    self.browser.evaluate(f"named('button', {move!r}).click()")
                run = self.copied_run(*variant)
                self.assertEqual({step["refusal"] for step in run["steps"]},
                                 {None})
                self.assertEqual(self.browser.texts(".totals td"),
                                 list(run["totals"].values()))
                self.assertEqual(
                    self.browser.texts(".purses td:last-child"),
                    [" ".join(each["log"]) for each in run["purses"].values()])
                self.press_button("Start again")

    def test_graphviz_gets_the_explorer_s_states(self):
        flags = ("--max-seq", 1)
        plain = subprocess.run(
            ["dot", "-Tplain"], input=self.written("dot", *flags), text=True,
            capture_output=True, check=True).stdout
        self.assertEqual(plain.count("\nnode "),
                         self.json("explore", *flags)["states"])
        self.assertNotIn(" red", plain)
        self.assertIn("color=red", self.written(
            "dot", "--variant", "payer-forgets", status=1))

    def test_a_fault_gets_a_world_in_which_it_does_harm(self):
        for variant in ("wrong-payee", "balance-overflow", "full-log-drops",
                        "unchecked-clear", "wrapping-seq", "saturating-seq"):
            self.show(self.written("html", "--variant", variant, status=1))
            self.assertIn("Yes.", self.text(".answer"), variant)

    def test_a_large_world_is_refused(self):
        for flags, cause in [(("--max-seq", 3), "at most 200,000 states"),
                             (("--symmetry",), "takes no other"),
                             (("--json",), "excludes")]:
            self.assertIn(cause, self.mondex("explore", "--format", "html",
                                             *flags, status=2))
