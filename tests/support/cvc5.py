"""Asks a second solver the queries that Z3 has answered."""

import concurrent.futures
import os
import re
import subprocess


def answers(path):
    stated = re.search(r"\(set-info :status (\w+)\)", path.read_text())
    done = subprocess.run(["cvc5", path], capture_output=True, text=True,
                          timeout=600)
    return stated.group(1), done.stdout.strip()


def assert_cvc5_agrees(test, directory, obligations):
    files = sorted(directory.iterdir())
    test.assertEqual(len(files), len(obligations))
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for path, (z3, cvc5) in zip(files, pool.map(answers, files)):
            test.assertIn(z3, ("sat", "unsat"), path.name)
            test.assertEqual(z3, cvc5, path.name)
