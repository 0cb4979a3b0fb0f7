"""The state counts of docs/exploring.md, which SPIN and Rumur also give."""

import re

from support.cli import ROOT, CommandTest

ROW = r"^\| (\d) \| (\d) \| (\d) \| (\d) \| (\d) \| (yes|no) \| ([\d,]+)"
FLAGS = ("--purses", "--max-seq", "--max-value", "--balance", "--log-capacity")


class Table(CommandTest):
    def test_every_row_at_several_thread_counts(self):
        page = (ROOT / "docs/exploring.md").read_text()
        rows = re.findall(ROW, page, re.MULTILINE)
        self.assertEqual(len(rows), 10)
        for *bounds, issuer, count in rows:
            states = int(count.replace(",", ""))
            if states > 20_000_000:
                continue
            flags = [word for pair in zip(FLAGS, bounds) for word in pair]
            flags += ["--no-issuer"] * (issuer == "no")
            for threads in (1, 2, 5):
                quick = threads != 2 or states > 2_000_000
                with self.subTest(flags=flags, threads=threads):
                    report = self.json("explore", *flags, "--threads", threads,
                                       *["--only", "accounting"] * quick)
                    self.assertEqual(report["states"], states)
