"""Runs the issuer's tests at the lengths that CI has no time for."""

import os
import pathlib
import sys

from scale import measure_scale
from timing import timed

TESTS = pathlib.Path(__file__).resolve().parents[3] / "tests"
STEPS = 100_000


def run_scheme(mondex: str) -> bool:
    """`timed` exits if a test fails."""
    scales = all([measure_scale(mondex, keys)
                  for keys in ("shared", "per-card")])
    # The database is kept in memory, since nothing here cuts the power.
    os.environ.update(MONDEX=mondex, MONDEX_EVERY_WRITE="1", TMPDIR="/dev/shm",
                      MONDEX_SCHEME_STEPS=str(STEPS), PYTHONPATH=str(TESTS))
    life = timed(str(pathlib.Path(mondex).with_name("mondex_tests")),
                 "a scheme's life*")
    print(*(line for line in life.output.splitlines() if " steps: " in line),
          f"in {life.seconds:.1f} s", sep="\n")
    crashes = timed(sys.executable, "-B", "-m", "unittest",
                    "tools.issuer.crash_test")
    print(f"{crashes.output.count('inject='):,} faults were injected, "
          f"in {crashes.seconds:.1f} s")
    return scales
