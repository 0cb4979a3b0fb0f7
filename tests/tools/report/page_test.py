"""The HTML pages, in headless Chromium."""

import html
import json
import os
import re
import subprocess

from support.cli import ROOT, CommandTest

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run
    --disable-background-networking --disable-component-update --disable-sync
    --dump-dom""".split() + ["--no-sandbox"] * (os.geteuid() == 0)
PROBE = """<script>
const all = query => [...document.querySelectorAll(query)];
const texts = query => all(query).map(element => element.textContent);
const next = () => { all("button")[1].click(); return texts(".totals td"); };
document.body.replaceChildren(JSON.stringify(%s));
</script></body>"""


class Page(CommandTest):
    def evaluate(self, page, expression):
        """Loads the page, then runs the expression in it."""
        self.assertNotRegex(page, r"https?:|src=\"|href=|url\(")
        path = self.tmp / "page.html"
        path.write_text(page.replace("</body>", PROBE % expression))
        done = subprocess.run(
            ["chromium", *FLAGS, f"--user-data-dir={self.tmp / 'profile'}",
             path.as_uri()], capture_output=True, text=True, timeout=120)
        body = re.search(r"<body>(.*)</body>", done.stdout, re.DOTALL)
        return json.loads(html.unescape(body.group(1)))

    def replayed(self, scenario):
        (self.tmp / "s").write_text(scenario)
        return self.mondex("replay", "s", "--format", "html")

    def test_a_run_can_be_stepped_through(self):
        payment = (ROOT / "examples/scenarios/payment.scenario").read_text()
        *totals, balances, arrows = self.evaluate(
            self.replayed(payment),
            "[next(), next(), next(), next(), texts('.purses td:nth-child(2)'),"
            " texts('.current .arrow')]")
        self.assertEqual(totals[1:], [["10", "0", "0"], ["7", "3", "0"],
                                      ["10", "0", "0"]])
        self.assertEqual(balances, ["7", "3"])
        self.assertEqual(arrows, ["val alice>bob:3@0,0", "ack alice>bob:3@0,0"])

    def test_names_stay_text(self):
        names = ["</script><img/src=x>", "<!--<script>", "{{data}}&amp;\"'"]
        page = self.replayed(
            "".join(f"purse {name} 1\n{name} abort\n" for name in names)
            + f"{names[0]} startTo {names[1]} 1 0")
        lanes, images = self.evaluate(
            page, "[texts('.lanes b'), all('img').length]")
        self.assertEqual(lanes, ["terminal", *names])
        self.assertEqual(images, 0)

    def test_a_crowd_stays_readable(self):
        page = self.replayed(
            "".join(f"purse p{n} 1\n" for n in range(17))
            + "".join(f"p{n} startTo p0 1 0\n" for n in range(16, 0, -1)))
        lanes, dimmed, in_view, _, row = self.evaluate(
            page, "[texts('.lanes b'), all('.later').length,"
            " all('.arrow').every(arrow => { const label = new Range();"
            "  label.selectNodeContents(arrow);"
            "  return label.getBoundingClientRect().right <"
            "   all('.diagram')[0].getBoundingClientRect().right; }),"
            " next(), texts('.changed td')]")
        self.assertEqual(lanes, ["terminal", *(f"p{n}" for n in range(1, 17))])
        self.assertEqual(dimmed, 0)
        self.assertTrue(in_view)
        self.assertEqual(row, ["p16", "1", "epv", "1", "p0>p16:1@0,0", ""])

    def test_a_step_shows_its_first_alarm(self):
        (self.tmp / "s").write_text(
            "purse a 1\na abort\nexpect lost 1\nexpect lost 2")
        page = self.run_mondex(("replay", "s", "--format", "html"), 1).stdout
        alarm, = self.evaluate(page, "texts('.current .violated')")
        self.assertIn("expect lost 1", alarm)

    def test_a_long_run_opens(self):
        page = self.replayed("purse a 1\n" + "a increase 1\n" * 20_000)
        self.assertEqual(self.evaluate(
            page, "[(all('input')[0].value = 20000, all('input')[0].oninput()),"
            " texts('.purses td')[3]]"), [None, "20000"])

    def test_the_report_of_a_broken_purse(self):
        self.mondex("check", "--variant", "stale-val", "--report", "r.html",
                    "--trace", "trace", status=1)
        verdict, cells, alarms, meters, diagrams = self.evaluate(
            (self.tmp / "r.html").read_text(),
            "[texts('.verdict'), all('td.violated').map(cell => cell.title),"
            " texts('.current .violated'), all('meter').length,"
            " all('.diagram').length]")
        self.assertIn("money is created", verdict[0])
        self.assertIn("concrete/val/to-logged: violated", cells)
        self.assertEqual(alarms, ["MONEY IS CREATED"])
        self.assertEqual(meters, 12 + 22)
        self.assertEqual(diagrams, 1)

    def test_the_report_of_the_real_purse(self):
        report = self.json("check", "--report", "r.html")
        verdict, ticks, diagrams, scope, titles = self.evaluate(
            (self.tmp / "r.html").read_text(),
            "[texts('.verdict'), all('td.holds').length,"
            " all('.diagram').length, texts('.world, .assumes'),"
            " texts('.columns p')]")
        self.assertRegex(" ".join(scope), "13,025.*158,379.*cannot be forged")
        self.assertEqual(titles[1:], [
            "Share of 2,000 random runs that reached a deep state",
            "Share of 2,000 random runs that met a refusal"])
        self.assertIn("any number of purses", verdict[0])
        self.assertEqual(ticks, len(report["prove"]["obligations"]))
        self.assertEqual(diagrams, 3)
