"""Measures the figures of docs/performance.md. Run it through tools/benchmark.

Exits with 1 if a target is missed or a state count differs.
"""

import argparse
import json
import os
import pathlib
import re
import sys
import tempfile

from beside import compare_builds
from certificates import measure_certificates
from firmware import measure_firmware
from linear import all_linear
from peer_model import Scenario, machine_of, murphi, promela
from safety import measure_safety
from scheme import run_scheme
from timing import Run, target, timed

LARGE = Scenario(purses=2, max_seq=4, max_value=1, balance=1, log_capacity=4)
THREE = Scenario(purses=3, max_seq=2, max_value=2, balance=1, log_capacity=2)
SMALL = Scenario(purses=2, max_seq=3, max_value=1, balance=1, log_capacity=2)


def verify(run: Run, success: str, count: str) -> Run:
    found = re.search(count, run.output)
    if success not in run.output or not found:
        sys.exit(f"a peer did not finish cleanly:\n{run.output[-2000:]}")
    run.states = int(found.group(1))
    return run


def spin(scenario: Scenario) -> Run:
    pathlib.Path("model.pml").write_text(promela(machine_of(scenario)))
    timed("spin", "-a", "model.pml")
    timed("cc", "-O2", "-march=native", "-w", "-DSAFETY", "-DNOREDUCE",
          "-DNOCLAIM", "-DNOFAIR", "-DNOBOUNDCHECK", "-DMEMLIM=16000",
          "pan.c", "-o", "pan")
    return verify(timed("./pan", "-n", "-w25"), "errors: 0",
                  r"(\d+) states, stored")


def rumur(scenario: Scenario) -> Run:
    pathlib.Path("model.m").write_text(murphi(machine_of(scenario)))
    timed("rumur", "--quiet", "--deadlock-detection=off",
          "--counterexample-trace=off", "--output=checker.c", "model.m")
    timed("cc", "-O3", "-march=native", "-mcx16", "-w", "checker.c",
          "-o", "checker", "-pthread")
    return verify(timed("./checker"), "No error found",
                  r"(\d+) states, \d+ rules fired")


def explore(mondex: str, scenario: Scenario, *flags: str) -> Run:
    run = timed(mondex, "explore", *scenario.flags(), *flags, "--json")
    run.states = json.loads(run.output)["states"]
    return run


def compare(mondex: str, scenario: Scenario) -> bool:
    runs = {
        "SPIN": spin(scenario),
        "Rumur": rumur(scenario),
        "accounting": explore(mondex, scenario, "--only", "accounting"),
        "accounting, 1 thread": explore(mondex, scenario, "--only",
                                        "accounting", "--threads", "1"),
        "every check": explore(mondex, scenario)}
    print(" ".join(scenario.flags()))
    for name, run in runs.items():
        print(f"{name:22}{run.states:12,} states{run.seconds:7.2f} s"
              f"{run.peak_bytes / run.states:8.1f} bytes a state")
    agree = len({run.states for run in runs.values()}) == 1
    print("the counts", "agree" if agree else "DIFFER")
    if scenario == SMALL:
        return agree
    peer = min(runs["SPIN"].seconds, runs["Rumur"].seconds)
    ours, full = runs["accounting"], runs["every check"]
    size = max(ours.peak_bytes, full.peak_bytes) / ours.states
    return all([
        agree,
        target("times as fast as the faster peer, accounting (25 or more)",
               peer / ours.seconds, peer >= 25 * ours.seconds),
        target("times as fast as the faster peer, every check (8 or more)",
               peer / full.seconds, peer >= 8 * full.seconds),
        target("bytes a state (12 or fewer)", size, size <= 12)])


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mondex")
    parser.add_argument("--quick", action="store_true",
                        help="only compare state counts, on a small scenario")
    parser.add_argument("--beside", metavar="PATH",
                        help="only compare with another build of mondex")
    parser.add_argument("--safety", action="store_true",
                        help="only time the proofs of safety")
    parser.add_argument("--certificates", action="store_true",
                        help="only time Coq on the certificates")
    parser.add_argument("--firmware", action="store_true",
                        help="only time the proofs of machine code")
    parser.add_argument("--scheme", action="store_true",
                        help="only run the long tests of the issuer")
    args = parser.parse_args()
    args.mondex = os.path.abspath(args.mondex)
    args.beside = args.beside and os.path.abspath(args.beside)
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        if args.beside:
            return compare_builds(args.mondex, args.beside)
        if args.safety:
            return measure_safety(args.mondex)
        if args.certificates:
            return measure_certificates(args.mondex)
        if args.firmware:
            return measure_firmware(args.mondex)
        if args.scheme:
            return run_scheme(args.mondex)
        if args.quick:
            return compare(args.mondex, SMALL)
        return all([all_linear(args.mondex), compare(args.mondex, LARGE),
                    compare(args.mondex, THREE)])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
