"""Our card's machine code is proved, and a second solver agrees."""

import concurrent.futures

from support.cli import CommandTest
from support.cvc5 import answers
from support.firmware import build

CARD_SIZE = 480
# `tools/benchmark --firmware` proves every mixture of these.
BUILDS = ((["-O2"], "ARMv6-M"),
          (["--clang", "-Os"], "ARMv6-M"),
          (["--clang", "-O2"], "ARMv6-M"),
          (["--cpu", "m3", "-Os"], "ARMv7-M"),
          (["--cpu", "m33", "--fpu", "--clang", "-O2"], "ARMv8-M Mainline"))


class Proof(CommandTest):
    def test_our_card(self):
        report = self.json("prove", "--firmware", build(self.tmp),
                           "--smt2", "queries")
        print(f"stack {report['deepest_stack']} bytes")
        verdicts = {each["name"]: each["verdict"]
                    for each in report["obligations"]}
        # There are 11 instructions and the other commands, and 3 other calls.
        self.assertEqual(len(verdicts), 12 * 6 + 9)
        self.assertEqual(set(verdicts.values()), {"holds"})
        self.assertIn("firmware/increase/authenticity", verdicts)
        self.assertIn("up to 3 records", report["scope"])
        self.assertTrue(357 < report["deepest_stack"] <= 1536 - CARD_SIZE)

        queries = sorted((self.tmp / "queries").iterdir())
        self.assertEqual(len(queries), report["queries"])
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            sample = list(pool.map(answers, queries[::20]))
        self.assertEqual(set(sample), {("sat", "sat"), ("unsat", "unsat")})

    def test_its_other_builds(self):
        for flags, architecture in BUILDS:
            with self.subTest(flags):
                report = self.json("prove", "--firmware",
                                   build(self.tmp, flags=flags))
                self.assertEqual(len(report["obligations"]), 12 * 6 + 9)
                self.assertEqual(report["architecture"], architecture)
