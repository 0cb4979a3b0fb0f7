"""Both pages work in Firefox too."""

from support.firefox import Firefox
from support.pages import PageTest


class InFirefox(PageTest):
    make_browser = Firefox

    def test_the_page_to_play_on(self):
        self.show(self.run_mondex(("explore", "--format", "html"), 0).stdout)
        for _ in range(5):
            self.browser.click("all('.guide button')[0]")
        self.assertEqual(self.text(".purses td:nth-child(2)"), "0 2")
        self.make_move("bob val alice>bob:1@0,0")
        self.assertIn("refused (unexpected)", self.text(".news"))
        self.assertIn("does not expect", self.look_up("unexpected"))
        self.assert_fits_the_width("button, .purses td")

    def test_the_report(self):
        self.mondex("check", "--variant", "stale-val", "--trace", "t",
                    "--report", "report.html", status=1)
        self.show((self.tmp / "report.html").read_text())
        self.assertEqual(self.text(".current .violated"), "MONEY IS CREATED")
        self.press_button("Back")
        self.assertEqual(self.text(".place"), "step 8 of 9")
        self.press_button("Go to the first refuted obligation")
        self.assertIn("is refuted", self.text(".lookup"))
        self.assert_every_name_has_its_sentence()
        self.assert_fits_the_width(".lead .term, .purses .term, .label")
