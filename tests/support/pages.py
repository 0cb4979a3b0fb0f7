"""What the tests of the two HTML pages share."""

from support.browser import Browser
from support.cli import CommandTest

PHONE = {"width": 360, "height": 700}


class PageTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, page, **screen):
        self.assertNotRegex(page, r"https?:|src=\"|href=|url\(")
        (self.tmp / "page.html").write_text(page)
        self.browser.open(self.tmp / "page.html", **screen)

    def text(self, query="main"):
        return " ".join(self.browser.texts(query))

    def press_button(self, label):
        self.browser.click(f"named('button', {label!r})")

    def look_up(self, word):
        self.browser.click(f"named('.term', {word!r})")
        return self.text(".lookup p")

    def assert_fits_the_width(self, query):
        self.assertEqual(self.browser.evaluate(
            f"all({query!r}).filter(each => box(each).left < 0 || "
            "box(each).right > innerWidth).map(each => each.textContent)"), [])
        self.assertTrue(self.browser.evaluate(
            "document.documentElement.scrollWidth <= innerWidth"))
