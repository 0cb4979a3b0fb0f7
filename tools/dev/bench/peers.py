"""Times the explorer against SPIN and Rumur, and measures its memory."""

import json
import pathlib
import re
import sys

from peer_model import (Machine, Scenario, machine_of, murphi, promela,
                        two_messages)
from timing import Run, target, timed

ROOT = pathlib.Path(__file__).resolve().parents[3]
LARGE = Scenario(purses=2, max_seq=4, max_value=1, balance=1, log_capacity=4)
THREE = Scenario(purses=3, max_seq=2, max_value=2, balance=1, log_capacity=2)
SMALL = Scenario(purses=2, max_seq=3, max_value=1, balance=1, log_capacity=2)
OWN = Scenario(purses=3, max_seq=2, max_value=3, balance=3, log_capacity=2)
SMALL_OWN = Scenario(purses=3, max_seq=2, max_value=1, balance=1,
                     log_capacity=2)
# Of the worlds that we know with ten million states, these have the most local
# states, which is what makes a state dear.
DEAR = [
    Scenario(purses=2, max_seq=7, max_value=1, balance=1, log_capacity=1),
    Scenario(purses=2, max_seq=3, max_value=4, balance=4, log_capacity=2)]


def verify(run: Run, success: str, count: str) -> Run:
    found = re.search(count, run.output)
    if success not in run.output or not found:
        sys.exit(f"a peer did not finish cleanly:\n{run.output[-2000:]}")
    run.states = int(found.group(1))
    return run


def spin(machine: Machine) -> Run:
    pathlib.Path("model.pml").write_text(promela(machine))
    timed("spin", "-a", "model.pml")
    timed("cc", "-O2", "-march=native", "-w", "-DSAFETY", "-DNOREDUCE",
          "-DNOCLAIM", "-DNOFAIR", "-DNOBOUNDCHECK", "-DMEMLIM=16000",
          "pan.c", "-o", "pan")
    return verify(timed("./pan", "-n", "-w25"), "errors: 0",
                  r"(\d+) states, stored")


def rumur(machine: Machine) -> Run:
    pathlib.Path("model.m").write_text(murphi(machine))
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


def counts_agree(scenario: Scenario, runs: dict[str, Run]) -> bool:
    print(" ".join(scenario.flags()))
    for name, run in runs.items():
        print(f"{name:22}{run.states:12,} states{run.seconds:7.2f} s"
              f"{run.peak_bytes / run.states:8.1f} bytes a state")
    agree = len({run.states for run in runs.values()}) == 1
    print("the counts", "agree" if agree else "DIFFER", flush=True)
    return agree


def is_small(run: Run, most: int) -> bool:
    size = run.peak_bytes / run.states
    return target(f"bytes a state ({most} or fewer)", size, size <= most)


def compare(mondex: str, scenario: Scenario) -> bool:
    runs = {"SPIN": spin(machine_of(scenario)),
            "Rumur": rumur(machine_of(scenario)),
            "accounting": explore(mondex, scenario, "--only", "accounting"),
            "every check": explore(mondex, scenario)}
    agree = counts_agree(scenario, runs)
    if scenario == SMALL:
        return agree
    ours = runs["every check"]
    ratio = min(runs["SPIN"].seconds, runs["Rumur"].seconds) / ours.seconds
    return all([
        agree, is_small(ours, 12),
        target("times as fast as the faster peer, every check (8 or more)",
               ratio, ratio >= 8)])


def compare_own_fields(mondex: str, scenario: Scenario) -> bool:
    variant = ("--variant", f"{ROOT}/examples/protocols/two-messages.hpp")
    # This compiles the file, which is not counted for SPIN either.
    explore(mondex, SMALL_OWN, *variant)
    runs = {"SPIN": spin(two_messages(scenario)),
            "two-messages.hpp": explore(mondex, scenario, *variant)}
    agree = counts_agree(scenario, runs)
    if scenario == SMALL_OWN:
        return agree
    ratio = runs["SPIN"].seconds / runs["two-messages.hpp"].seconds
    return all([
        agree, is_small(runs["two-messages.hpp"], 24),
        target("times as fast as SPIN (3 or more)", ratio, ratio >= 3)])


def fits_memory(mondex: str, scenario: Scenario) -> bool:
    run = explore(mondex, scenario)
    print(" ".join(scenario.flags()), f"has {run.states:,} states")
    return is_small(run, 24)


def compare_counts(mondex: str) -> bool:
    return all([compare(mondex, SMALL), compare_own_fields(mondex, SMALL_OWN)])


def measure_explorer(mondex: str) -> bool:
    return all([compare(mondex, LARGE), compare(mondex, THREE),
                compare_own_fields(mondex, OWN),
                *(fits_memory(mondex, scenario) for scenario in DEAR)])
