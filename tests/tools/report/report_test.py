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
        self.assertRegex(self.text(".lead"), r"In all, \w+ gains 1, at the exp")
        self.assertIn("log-capacity", self.text(".limits"))
        self.assert_every_name_has_its_sentence()
        self.show(self.page)
        self.browser.press("Tab", "Tab", "Enter")
        self.assertIn("is refuted", self.text(".lookup"))
        self.each_red_cell_has_its_counterexample()
        self.paper_drops_nothing()
        self.show(self.page, **PHONE)
        self.assert_fits_the_width(".lead .term, .purses .term, .label, pre")
        self.browser.evaluate("named('.term', 'epa').scrollIntoView(false);"
                              "named('.term', 'epa').click()")
        self.assertTrue(self.browser.evaluate(
            "box(named('.term', 'epa')).bottom < box(all('.lookup')[0]).top"))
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
        self.assertRegex(printed, r"(?s)After step 9, the last.*Definitions.*"
                         r"epv\s+The purse is a payee")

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
        listed = re.sub(r"(?s).*## Argued|## Tested.*?## |## Not provided.*",
                        "", assurance)
        self.assertEqual(len(self.browser.texts(".assumes li")), len(
            [each for each in listed.split("\n- ")[1:]
             if "machine code" not in each.partition("\n\n")[0]]))
        self.assertRegex(self.text(".leaves-out"), "Stolen.*Privacy")
        self.assertIn("payer resend, payee val", self.text(".recoveries"))
        self.assertIn("cannot be forged", self.text(".assumes"))
        self.assertEqual(self.browser.texts(".invariant li"), [
            clause for part in safety["invariant"]
            for clause in part["clauses"]])
        self.assertEqual(len(self.browser.texts("td.holds")),
                         779 + len(safety["obligations"]))
        self.assertEqual(len(self.browser.texts(".diagram")), 3)
        self.assertEqual(len(self.browser.texts("meter")), 12 + 22)
        self.assert_every_name_has_its_sentence(
            "protocol's table", "passed its number")
        self.browser.click("all('.coverage .term').find("
                           "each => each.textContent === 'lost')")
        self.assertIn("this message has been lost", self.text(".lookup"))
        self.browser.press("ArrowRight")
        self.browser.click("all('.diagram')[1].querySelector('.step')")
        self.browser.press("ArrowRight")
        self.assertEqual([each.split()[1] for each in
                          self.browser.texts(".place")], ["0", "2", "0"])

    def test_a_protocol_with_names_of_its_own(self):
        self.report("check", "--safety", "--variant",
                    ROOT / "examples/variants/protected-start-to.hpp", status=0)
        self.assertRegex(self.text(".claims"),
                         "payer-started.*proved.*then so was its offer")
        self.assertIn("protected answer", self.look_up("offer"))
        self.assertIn("does not stop a terminal", self.text(".comment"))
        self.assert_every_name_has_its_sentence()

    def test_names_that_a_file_does_not_explain_still_get_a_sentence(self):
        text = (ROOT / "examples/protocols/two-messages.hpp").read_text()
        (self.tmp / "v.hpp").write_text(re.sub(r"//.*", "", text))
        (self.tmp / "s").write_text(
            "purse a 1\npurse b 0\nb invoice a 1 0\na pay\na pay")
        self.show(self.run_mondex(("replay", "s", "--variant", "v.hpp",
                                   "--format", "html"), 0).stdout)
        self.assert_every_name_has_its_sentence(
            "invoice", "pay", "money", "paying", "owed")
        self.assertIn("holds a set of payments", self.look_up("owed"))

    def test_a_payer_that_paid_what_it_meant_to_has_lost_nothing(self):
        (self.tmp / "s").write_text(
            "purse a 31337\npurse b 0\na startFrom b 31337 0\n"
            "b startTo a 31337 0\na req\nb val")
        told = self.mondex("replay", "s", "--variant", ROOT /
                           "examples/variants/rare-minting.hpp", status=1)
        self.assertIn("b gains 1:", told)
        self.assertNotIn("a loses", told)
        self.assertIn("In all, b gains 1, at the expense", self.mondex(
            "replay", "s", "--only", "safety", "--variant",
            ROOT / "examples/variants/rare-minting.hpp", status=1))

    def test_an_inconclusive_answer_claims_nothing(self):
        self.report("check", "--safety", "--timeout", 0.001, status=3)
        self.assertRegex(self.text(".verdict"), "^unknown")
        self.assertIn("Neither a proof", self.look_up("unknown"))
        self.assertEqual(self.browser.texts(".holds-in-words, .safe"), [])
        self.assertRegex(self.text(), "money safe.It is not known: .*ran out")

    def test_a_failed_proof_with_no_run(self):
        self.report("prove", "--without", "epv-payee", "--only",
                    "concrete/abort", status=1)
        self.assertEqual(self.browser.texts(".diagram, .holds-in-words"), [])
        self.assertRegex(self.text(".not-asked"),
                         "epv-payee was dropped.*is the payee.*concrete/abort")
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
        self.assert_every_name_has_its_sentence()
        self.report("prove", "--firmware", elf, "--only", "/abort/", status=0)
        self.assertRegex(self.text(".scope"), "ARMv6-M.*host's functions need")
        self.assertRegex(self.text(".leaves-out"), "long log.*Timing and power")
