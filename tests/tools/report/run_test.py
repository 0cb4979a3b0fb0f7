"""A run's diagram, in a real browser."""

import re

from support.cli import ROOT
from support.pages import PHONE, PageTest

PAYMENT = (ROOT / "examples/scenarios/payment.scenario").read_text()
LONG_NAMES = [f"{'the-corner-shop-' * 5}{n}" for n in range(6)]
IN_VIEW = """var [step, lanes, diagram] =
    ['.current', 'thead', '.diagram'].map(each => box(all(each)[0]));
  step.top >= lanes.bottom - 1 && step.top < diagram.bottom"""


def payments(names, count):
    lines = [f"purse {name} 100" for name in names]
    for number in range(count):
        payer, payee = names[number % 3 * 2:][:2]
        lines += [f"{payer} startFrom {payee} 1 {number // 3}",
                  f"{payee} startTo {payer} 1 {number // 3}",
                  f"{payer} req", f"{payee} val", f"{payer} ack"]
    return "\n".join(lines)


class Run(PageTest):
    def replay(self, scenario, status=0, **screen):
        (self.tmp / "s").write_text(scenario)
        page = self.run_mondex(("replay", "s", "--format", "html"),
                               status).stdout
        self.show(page, **screen)
        return page

    def go(self, step):
        self.browser.evaluate(
            f"all('input')[0].value = {step}; all('input')[0].oninput()")

    def test_a_run_can_be_stepped_through(self):
        self.replay(PAYMENT)
        totals = []
        for _ in range(4):
            self.press_button("Next")
            totals.append(self.text(".totals td"))
        self.assertEqual(totals[1:], ["10 0 0", "7 3 0", "10 0 0"])
        self.assertEqual(self.text(".purses td:nth-child(2)"), "7 3")
        self.assertEqual(self.browser.texts(".current .arrow"),
                         ["val alice>bob:3@0,0", "ack alice>bob:3@0,0"])

    def test_the_keyboard_and_a_reload(self):
        self.replay(PAYMENT)
        self.browser.click("all('.step')[1]")
        self.browser.press("ArrowRight", "ArrowRight", "ArrowLeft")
        self.browser.reload()
        self.assertEqual(self.text(".place"), "step 3 of 5")
        self.browser.press(*["ArrowRight"] * 4)
        self.assertEqual(self.text(".place"), "step 5 of 5")
        self.assertEqual(self.browser.texts("button:disabled"), ["Next"])
        self.browser.go_to("location.hash = 'step=1'")
        self.assertEqual(self.text(".place"), "step 1 of 5")
        self.browser.press("Tab", "Enter")
        self.assertIn("max-balance: The most", self.text(".lookup"))
        self.browser.press("Escape")
        self.assertEqual(self.text(".lookup"), "")

    def test_names_stay_text(self):
        names = ["</script><img/src=x>", "<!--<script>", "{}&amp;\"'", "epv",
                 "__proto__"]
        self.replay("".join(f"purse {name} 1\n{name} abort\n" for name in names)
                    + f"{names[0]} startTo {names[1]} 1 0")
        self.assertEqual(self.browser.texts(".lanes b"), ["terminal", *names])
        self.go(6)
        self.assertIn(f"1 from {names[1]} to {names[0]}",
                      self.look_up(f"{names[1]}>{names[0]}:1@0,0"))
        self.assertEqual(self.browser.texts("img"), [])

    def test_a_right_to_left_name_does_not_move_its_neighbours(self):
        self.replay("purse a 5\npurse בוב 0\na startFrom בוב 3 0\n"
                    "expect בוב.balance 7", status=1)
        for query in (".current .arrow", ".action", ".alarm"):
            self.assertTrue(self.browser.evaluate(f"""
                var who = all('{query} bdi').at(-1), rest = new Range();
                var line = who.closest('p, .label');
                rest.setStartAfter(who);
                rest.setEnd(line, line.childNodes.length);
                [...rest.getClientRects()][0].left >= box(who).right - 1"""))

    def test_a_crowd_stays_readable(self):
        self.replay("".join(f"purse p{n} 1\n" for n in range(17))
                    + "".join(f"p{n} startTo p0 1 0\n"
                              for n in range(16, 0, -1)))
        self.assertEqual(self.browser.texts(".lanes b"),
                         ["terminal", *(f"p{n}" for n in range(1, 17))])
        self.assertEqual(self.browser.texts(".later"), [])
        self.press_button("Next")
        self.assert_fits_the_width(".label")
        self.assertEqual(self.browser.texts(".changed td"),
                         ["p16", "1", "epv", "1", "p0>p16:1@0,0", ""])

    def test_a_long_run_with_long_names_on_any_screen(self):
        for screen in ({}, PHONE):
            self.replay(payments(LONG_NAMES, 60), **screen)
            self.assertEqual(len(self.browser.texts(".step")), 300)
            self.go(299)
            for _ in range(12):
                self.browser.press("ArrowLeft")
                self.assertTrue(self.browser.evaluate(IN_VIEW))
            self.assert_fits_the_width(".label, .purses td, button")
            self.assertEqual(self.browser.texts(".purses td")[0],
                             self.browser.texts(".changed td")[0])
            self.assertIn(LONG_NAMES[5], self.look_up(LONG_NAMES[5]))
        self.browser.evaluate("all('.purses')[0].scrollIntoView()")
        self.assertTrue(self.browser.evaluate(
            "box(named('button', 'Next')).top >= 0"))

    def test_every_step_is_printed(self):
        self.replay(payments("abcdef", 60))
        printed = self.browser.printed_text()
        self.assertEqual(len(re.findall(r"\(totals", printed)), 300)
        self.assertIn("ack e>f:1@19,19", printed)
        for page in printed.split("\f"):
            if "(totals" in page:
                self.assertIn("terminal a b c d e f", page)

    def test_a_very_long_run_says_what_it_leaves_out(self):
        name = "n" * 200
        page = self.replay(f"purse {name} 1\n"
                           + f"{name} increase 1\n" * 25_000)
        self.assertLess(len(page), 6_000_000)
        self.go(25_000)
        self.assertEqual(self.browser.texts(".purses td")[3], "25000")
        self.press_button("Earlier steps")
        self.assertIn("Only steps 23,001 to 24,000 of 25,000",
                      self.text(".window"))
        (self.tmp / "s").write_text("purse a 1\n" + "a abort\n" * 25_001)
        self.assertIn("at most 25000 steps", self.mondex(
            "replay", "s", "--format", "html", status=2))

    def test_a_step_shows_its_first_alarm(self):
        self.replay("purse a 1\na abort\nexpect lost 1\nexpect lost 2",
                    status=1)
        self.assertIn("expect lost 1", self.text(".current .violated"))
