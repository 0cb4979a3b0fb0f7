"""docs/assurance.md lists just the files on which each verdict rests."""

import re
import unittest

from support.cli import ROOT

# A verdict rests on these files, on all that they include, and on the source
# that goes with each header.
ROOTS = {
    "prove": ["proofs/prover.cpp", "proofs/obligations/*.cpp",
              "proofs/symbolic/rules.cpp"],
    "safe": ["tools/safety/safety.cpp", "proofs/safety/*.cpp",
             "proofs/symbolic/rules.cpp"],
    "a file": ["tools/variants/load.cpp"],
    "firmware": ["proofs/firmware/prover.cpp",
                 "proofs/firmware/bits/terms.cpp"],
}
# A fault in one of these can lose a proof or garble a failure, but cannot give
# a pass. They search, tell counterexamples, word things or read files.
NOT_TRUSTED = (
    "props/", "proofs/search/", "proofs/counterexample.",
    "proofs/firmware/bits/guesser.", "proofs/firmware/counterexample.",
    "proofs/firmware/effort.", "proofs/firmware/pace.",
    "tools/io/", "tools/safety/invariant_file.", "tools/variants/comments.",
    "tools/variants/diagnostics.", "tools/version.",
    "world/lockstep/recovery.", "world/scenario/", "world/text/",
    "world/variants/")
# Of these a verdict uses only the headers. For example, the proof of the rules
# does not run the card around them, and loads no file unless it is given one.
ONLY_DECLARED = {
    "prove": ("purse/", "proofs/symbolic/agreement."),
    "safe": ("purse/", "proofs/symbolic/agreement.", "proofs/prover.",
             "tools/variants/"),
    "a file": ("purse/", "proofs/prover."),
    "firmware": ("purse/", "proofs/prover.", "proofs/symbolic/"),
}


def trusted(verdict):
    found = set()
    todo = [str(path.relative_to(ROOT))
            for pattern in ROOTS[verdict] for path in ROOT.glob(pattern)]
    while todo:
        name = todo.pop()
        if (name in found or name.startswith(NOT_TRUSTED)
                or not (ROOT / name).exists()):
            continue
        found.add(name)
        todo += re.findall(r'(?m)^#include "(.*)"', (ROOT / name).read_text())
        if not name.startswith(ONLY_DECLARED[verdict]):
            todo.append(name.replace(".hpp", ".cpp"))
    return found


def listed():
    """Returns each row's files, its count of lines and its verdicts."""
    page = (ROOT / "docs/assurance.md").read_text()
    row = r"(?m)^\| `(\S*/)` \| (.*) \| ([\d,]+) \| (.*) \|$"
    rows = re.findall(row, page)
    return [({str(path.relative_to(ROOT)) for stem in stems.split(", ")
              for path in (ROOT / folder).glob(stem + ".*")},
             int(lines.replace(",", "")), verdicts.split(", "))
            for folder, stems, lines, verdicts in rows]


def stems(files):
    return {name.split(".")[0] for name in files}


def lines_in(files):
    return sum((ROOT / name).read_text().count("\n") for name in files)


class Trusted(unittest.TestCase):
    def test_the_list_is_whole_and_has_nothing_else(self):
        for verdict in ROOTS:
            files = {name for names, _, verdicts in listed()
                     if verdict in verdicts for name in names}
            self.assertEqual(stems(trusted(verdict)), stems(files), verdict)

    def test_its_sizes_are_right_to_within_a_tenth(self):
        everything = set().union(*map(trusted, ROOTS))
        for files, lines, _ in listed():
            self.assertAlmostEqual(lines_in(files & everything), lines,
                                   delta=max(lines / 10, 10), msg=files)
