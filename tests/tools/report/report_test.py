"""The report of `check` and `prove`, in a real browser."""

import re

from support import our_purse
from support.cli import ROOT
from support.firmware import build
from support.pages import PHONE, PageTest


class Report(PageTest):
    def report(self, *args, status, **screen):
        answer = self.json(*args, "--report", "report.html", status=status)
        self.page = (self.tmp / "report.html").read_text()
        self.show(self.page, **screen)
        return answer

    def assert_every_heading_is_explained(self):
        self.assertEqual(self.browser.evaluate(
            "all('.grid th, .purses th, .totals th').filter(each => "
            "each.textContent && !each.querySelector('.term'))"
            ".map(each => each.textContent)"), [])

    def test_a_broken_purse(self):
        self.report("check", "--variant", "stale-val", "--trace", "t", status=1)
        self.assertRegex(
            self.text(".lead"), "at step 9.*1 more than was issued.*the issuer "
            "repays.*own sequence number.*waited for the val of .*@0,1, and "
            "took the val of .*@0,0")
        self.assertEqual(self.text(".current .violated"), "MONEY IS CREATED")
        # Either purse may be the payer, since threads find the run.
        awaited = re.search(r"\S+@0,1", self.text(".lead"))[0]
        for word, meaning in [
                ("epa", "expects the ack"), ("--max-seq", "sequence numbers"),
                (awaited, "and the payee's 1"), ("bob", "smartcard"),
                ("concrete/val/to-logged", "its ack was not")]:
            with self.subTest(word):
                self.assertIn(meaning, self.look_up(word))
        self.each_red_cell_has_its_counterexample()
        self.paper_drops_nothing()
        self.show(self.page, **PHONE)
        self.assert_fits_the_width(".lead .term, .purses .term, .label, pre")
        self.browser.evaluate("all('.scroll')[0].scrollLeft = 1000")
        self.assert_fits_the_width(".grid tr + tr th")

    def each_red_cell_has_its_counterexample(self):
        cells = self.browser.evaluate("all('td.violated').map(td => td.title)")
        self.assertEqual(len(cells), 6)
        for number, title in enumerate(cells):
            self.browser.click(f"all('td.violated')[{number}]")
            self.assertIn(title.split(":")[0], self.text(".chosen h3"))
        self.assertTrue(self.browser.evaluate(
            "all('.failure').every(each => each.querySelector('mark'))"))
        self.browser.evaluate("all('td.violated')[1].focus()")
        self.browser.press("ArrowLeft", "Enter")
        self.assertIn("to-logged is refuted", self.text(".lookup"))
        self.assertIn("ack sent", self.browser.texts(".chosen mark strong"))

    def paper_drops_nothing(self):
        printed = self.browser.printed_text()
        self.assertEqual(len(re.findall("[✓✗]", printed)), 779 + 2)
        self.assertEqual(printed.count("is refuted"), 6)

    def test_a_run_that_breaks_what_is_proved(self):
        self.report("check", "--variant", "early-val", "--trace", "t", status=1)
        self.assertIn("already broken", self.text(".starred"))
        self.assertIn("✓*", self.text("td.holds"))
        self.assertEqual(self.text(".current .violated"), "MONEY IS CREATED")

    def test_the_real_purse(self):
        safety = our_purse.safety()
        self.show(our_purse.PAGE.read_text())
        self.assertIn("no money is ever created", self.text(".holds-in-words"))
        self.assertRegex(self.text(".world"), "13,025.*158,379")
        assurance = (ROOT / "docs/assurance.md").read_text()
        listed = re.sub(r"(?s)## Tested.*?## |## Not provided.*", "", assurance)
        self.assertEqual(len(self.browser.texts(".assumes li")),
                         listed.count("\n- "))
        self.assertIn("cannot be forged", self.text(".assumes"))
        self.assertEqual(self.browser.texts(".invariant li"), [
            clause for part in safety["invariant"]
            for clause in part["clauses"]])
        self.assertEqual(len(self.browser.texts("td.holds")),
                         779 + len(safety["obligations"]))
        self.assertEqual(len(self.browser.texts(".diagram")), 3)
        self.assertEqual(len(self.browser.texts("meter")), 12 + 22)
        self.assert_every_heading_is_explained()

    def test_an_inconclusive_answer_claims_nothing(self):
        self.report("check", "--safety", "--timeout", 0.001, status=3)
        self.assertIn("inconclusive", self.text(".verdict"))
        self.assertIn("Neither a proof", self.look_up("unknown"))
        self.assertEqual(self.browser.texts(".holds-in-words, .safe"), [])

    def test_a_failed_proof_with_no_run(self):
        self.report("prove", "--without", "epv-payee", "--only",
                    "concrete/abort", status=1)
        self.assertEqual(self.browser.texts(".diagram, .holds-in-words"), [])
        self.assertIn("need not be able to reach", self.text(".chosen"))

    def test_a_part_of_a_proof_claims_nothing_about_the_money(self):
        self.report("prove", "--variant", "stale-val", "--only", "lemma",
                    status=0)
        self.assertEqual(self.browser.texts(".holds-in-words"), [])

    def test_a_proof_of_machine_code(self):
        elf = build(self.tmp, ("card.cpp", "body.u32() == state_",
                               "body.u32() <= state_"))
        self.report("prove", "--firmware", elf, "--only", "/increase/",
                    status=1)
        self.assertRegex(self.text(".chosen"),
                         "increase/behaviour is refuted.*9D20")
        self.assert_every_heading_is_explained()
