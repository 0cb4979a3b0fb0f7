"""The page to play on, in a real browser, and the same graph for Graphviz."""

import os
import random
import re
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
            self.make_move(move)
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
        self.make_move("alice write bob 1")
        self.assertEqual(self.text(".sum"), "1 + 1 + 0 = 2, as at first")
        self.assertIn("no receipt", self.look_up("unconfirmed"))
        for _ in range(2):
            self.make_move("bob take alice>bob:1@0,0")
        self.assertIn("taken this cheque before", self.text(".news"))
        self.assert_every_name_has_its_sentence("write", "cheque", "receipt")
        self.assertEqual(self.text("h1 bdi"), "cheque.hpp")
        self.assertNotIn(str(ROOT), (self.tmp / "page.html").read_text())

    def test_the_real_purse_says_why_it_refuses_that_move(self):
        self.show(self.written("html"))
        self.assertRegex(self.text(), "Mondex moves.*proved that you cannot")
        for move in [*THEFT[:3], "bob abort", THEFT[8]]:
            self.make_move(move)
        self.assertRegex(self.text(".news"), "does not expect.*is in eaFrom")
        for move in THEFT[7:9]:
            self.make_move(move)
        self.assertRegex(self.text(".news"), "wrong-payment.*holds .*@0,1")
        self.make_move(f"alice val {PAID}")
        self.assertEqual(self.browser.texts(".message"),
                         [f"req {PAID}", f"val {PAID}", "req alice>bob:1@0,1"])
        self.assertRegex(self.text(".bounds, .answer"), "2,165 states.*No run")

    def test_the_guide_on_a_small_phone(self):
        self.show(self.written("html"), width=320, height=568)
        for _ in range(5):
            self.browser.click("all('.guide button')[0]")
            self.assert_fits_the_width("button, .purses td")
            self.assertTrue(self.browser.evaluate(
                "box(all('.news')[0]).top >= 0 && "
                "box(all('.news')[0]).bottom < innerHeight / 2 && "
                "all('.options button').every(b => box(b).height >= 44)"))
        self.assertTrue(self.browser.evaluate(
            "box(all('.purses')[0]).top < box(all('.guide')[0]).top"))
        self.assertIn("You have made a payment", self.text(".guide"))
        self.assertEqual(self.text(".purses td:nth-child(2)"), "0 2")

    def test_a_start_with_the_wrong_number_is_explained(self):
        self.show(self.written("html"))
        for move in (THEFT[0], "bob startTo alice 1 1",
                     "alice req alice>bob:1@1,0"):
            self.make_move(move)
        self.assertRegex(self.text(".news"), f"wrong-payment.*holds {PAID}")

    def test_no_key_or_second_click_makes_a_move_that_nobody_chose(self):
        self.show(self.written("html"))
        self.browser.click("all('.guide button')[0]", times=2)
        self.browser.press(" ", "Enter")
        self.browser.evaluate("all('.guide button')[0].focus()")
        self.browser.press("Enter", "Enter", " ")
        self.assertRegex(self.text(".place"), "^2 moves")
        self.press_button("Undo")
        self.browser.press(" ")
        self.assertRegex(self.text(".place"), "^1 move;")
        self.browser.evaluate("named('button', 'Start again').focus()")
        self.browser.press("Enter", "Enter")
        self.assertRegex(self.text(".place"), "^0 moves")
        self.browser.evaluate("named('button', 'Undo').focus()")
        self.browser.press("Enter")
        self.assertRegex(self.text(".place"), "^1 move;")
        self.browser.press("Enter", "Enter", "Enter")
        self.assertRegex(self.text(".place"), "^0 moves")

    def test_the_address_is_the_run(self):
        self.show(self.written("html"))
        for move in THEFT[:3]:
            self.make_move(move)
        address = self.browser.evaluate("location.hash")
        self.browser.go_to("history.back()")
        self.assertEqual(self.text(".action"), THEFT[1])
        self.browser.go_to(f"location.hash = '{address}.99.0'")
        self.assertEqual(self.text(".action"), THEFT[2])
        self.assertIn("has no move 4", self.text(".news"))

    def test_an_operation_can_be_looked_up_before_it_is_played(self):
        self.show(self.written("html", "--max-seq", 1))
        for move in THEFT[1], "bob read 0":
            for word in self.browser.texts(".operation"):
                self.assertRegex(self.look_up(word), f"^{word}: .{{20}}")
            self.make_move(move)
        self.assertEqual(self.browser.texts(".ether button")[-1],
                         "Give to the issuer")
        self.make_move(f"issuer archive bob {PAID}")
        self.assertRegex(self.browser.texts(".moves")[-1],
                         "^Tell the issuer.*authorise")

    def walk(self, dice):
        """Returns what the page gave as each move's refusal."""
        refusals = []
        while len(refusals) < 30 and (moves := self.browser.evaluate(
                "all('.options button').map(each => each.dataset.move)")):
            move = dice.choice([each for each in moves
                                if "increase" not in each] or moves)
            self.browser.evaluate(
                f"all('button').find(b => b.dataset.move === {move!r}).click()")
            found = re.search(r"refused \((.*?)\)", self.text(".news"))
            refusals.append(found and found[1])
        return refusals

    def test_random_walks_agree_with_replay(self):
        dice = random.Random(1)
        own = ROOT / "examples/variants/protected-start-to.hpp"
        self.enterContext(
            mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.tmp)))
        for variant, bounds in [((), ("--log-capacity", 1, "--max-value", 2)),
                                (("--variant", own), ())]:
            self.show(self.written("html", *variant, *bounds))
            for _ in range(8):
                refusals = self.walk(dice)
                run = self.copied_run(*variant)
                self.assertEqual([step["refusal"] for step in run["steps"]],
                                 refusals)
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
