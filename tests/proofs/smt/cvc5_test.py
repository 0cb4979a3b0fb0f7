"""A second solver answers every exported query as Z3 did."""

import concurrent.futures
import os
import re
import subprocess

from support.cli import CommandTest


def answers(path):
    stated = re.search(r"\(set-info :status (\w+)\)", path.read_text())
    done = subprocess.run(["cvc5", path], capture_output=True, text=True,
                          timeout=600)
    return stated.group(1), done.stdout.strip()


class Cvc5(CommandTest):
    def compare(self, *flags, status):
        report = self.json("prove", "--smt2", "queries", *flags, status=status)
        files = sorted((self.tmp / "queries").iterdir())
        self.assertEqual(len(files), len(report["obligations"]))
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            for path, (z3, cvc5) in zip(files, pool.map(answers, files)):
                self.assertIn(z3, ("sat", "unsat"), path.name)
                self.assertEqual(z3, cvc5, path.name)

    def test_the_whole_proof(self):
        self.compare(status=0)

    def test_a_failed_proof(self):
        self.compare("--without", "epv-payee", "--only", "concrete/abort/log",
                     status=1)
