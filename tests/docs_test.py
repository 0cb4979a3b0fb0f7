"""The tutorial runs as typed, the glossary is whole, and no link is dead."""

import os
import pathlib
import re
import subprocess

from support.cli import MONDEX, ROOT, CommandTest
from support.menu import commands

DOCS = ROOT / "docs"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-")
            for each in headings}


class Docs(CommandTest):
    def test_the_tutorial(self):
        """A block of text is part of what the block before it prints."""
        blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```",
                            (DOCS / "tutorial.md").read_text())
        self.assertGreater(len(blocks), 15)
        path = f"{pathlib.Path(MONDEX).parent}:{os.environ['PATH']}"
        output = ""
        for kind, text in blocks:
            if kind == "text":
                self.assertIn(text.strip(), output)
                continue
            done = subprocess.run(
                ["sh", "-ec", text], cwd=self.tmp, capture_output=True,
                text=True, env=os.environ | {
                    "PATH": path, "TMPDIR": str(self.tmp),
                    "XDG_CACHE_HOME": str(self.tmp)})
            output = done.stdout
            self.assertEqual(done.returncode, int("# exits with 1" in text),
                             text + done.stderr)
            self.assertNotIn("Nothing was done", output)

    def test_the_glossary_has_every_part_of_every_obligation(self):
        rows = re.findall(r"(?m)^\| (`[^|]*`) \|",
                          (DOCS / "glossary.md").read_text())
        known = set(re.findall(r"`([^`]*)`", " ".join(rows)))
        pinned = (ROOT / "tests/fixtures/obligations.txt").read_text()
        words = set(re.split(r"[/\s]+", pinned.strip()))
        self.assertEqual(words - known, set())

    def test_the_index_has_every_page_and_every_command_has_a_link(self):
        index = (DOCS / "README.md").read_text()
        for page in DOCS.glob("[a-z]*.md"):
            self.assertIn(f"]({page.name})", index)
        table = (DOCS / "command-line.md").read_text().partition("\n## ")[0]
        for command in commands(MONDEX):
            self.assertIn(f"[`{command.split()[0]}", table)

    def test_every_link_leads_somewhere(self):
        for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
            for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)",
                                           page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                if anchor:
                    self.assertIn(anchor, anchors(target), page.name)
