"""What the tests of the two HTML pages share."""

from support.browser import Browser
from support.cli import CommandTest

PHONE = {"width": 360, "height": 700}


# Whatever is spelt like a name of a protocol or a proof is one, and so is each
# heading of a table and each refusal. A payment and a purse are explained
# apart.
NAMES_SHOWN = r"""[...new Set([
  ...texts('.grid th, .purses th, .totals th, .claims b, .operation, ' +
           '.coverage td:first-child')
    .map(each => each.replace("issuer's ", '')),
  ...texts('.recoveries li, .step .on-paper, .news p, .purses td').flatMap(
    each => each.match(/(?<=refused \()[\w-]+|\b[a-z]+[A-Z]\w*/g) ?? [])])]"""


class PageTest(CommandTest):
    make_browser = Browser

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.make_browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, page, **screen):
        self.assertNotRegex(page, r"https?:|src=\"|href=|url\(")
        (self.tmp / "page.html").write_text(page)
        self.browser.open(self.tmp / "page.html", **screen)

    def text(self, query="main"):
        return " ".join(self.browser.texts(query))

    def press_button(self, label):
        self.browser.click(f"named('button', {label!r})")

    def make_move(self, move):
        self.browser.click(
            f"all('button').find(each => each.dataset.move === {move!r})")

    def assert_every_name_has_its_sentence(self, *others):
        """The definitions are what paper has, and what a word looks up."""
        self.browser.evaluate("all('.definitions')[0].parentNode.ontoggle()")
        shown = {*self.browser.evaluate(NAMES_SHOWN), *others} - {""}
        self.assertGreater(len(shown), 5)
        self.assertEqual(shown - set(self.browser.texts("dt")), set())
        self.assertNotIn("", self.browser.texts("dd"))

    def look_up(self, word):
        self.browser.click(f"named('.term', {word!r})")
        return self.text(".lookup p")

    def assert_fits_the_width(self, query):
        self.assertEqual(self.browser.evaluate(
            f"all({query!r}).filter(each => box(each).left < 0 || "
            "box(each).right > innerWidth).map(each => each.textContent)"), [])
        self.assertTrue(self.browser.evaluate(
            "document.documentElement.scrollWidth <= innerWidth"))
