"""Times `check --safety` from a cold cache, and tries more random changes."""

import json
import os
import pathlib
import subprocess

from beside import EXAMPLES, from_empty_cache
from changed_protocols import try_changes
from peers import ROOT

TARGET_SECONDS = 30
PROTOCOL_SECONDS = 60
MUTANTS = 60
CHANGED_PROTOCOLS = 100


def proved_in(mondex: str, variant: str) -> float:
    flags = ["--variant", variant] if variant else []
    run = from_empty_cache(mondex, "check", "--safety", "--json", *flags)
    parts = json.loads(run.output)["safety_details"]["invariant"]
    clauses = sum(len(part["clauses"]) for part in parts)
    print(f"{pathlib.Path(variant).stem or 'our purse':24}"
          f"{run.seconds:5.1f} s  {clauses} clauses", flush=True)
    return run.seconds


def measure_safety(mondex: str) -> bool:
    """The target is for our purse, the harmless variant and the examples."""
    files = [f"{ROOT}/examples/variants/{name}.hpp" for name in EXAMPLES]
    slowest = max(proved_in(mondex, variant)
                  for variant in ["", "skipping-seq", *files])
    slowest_protocol = max(
        proved_in(mondex, str(path))
        for path in sorted((ROOT / "examples/protocols").iterdir()))
    for path in sorted((ROOT / "tests/tools/safety/variants/safe").iterdir()):
        proved_in(mondex, str(path))
    tests = subprocess.run(
        [pathlib.Path(mondex).with_name("mondex_tests"), "[mutants]"],
        env=os.environ | {"MONDEX_MUTANTS": str(MUTANTS)}, check=False)
    return (try_changes(mondex, CHANGED_PROTOCOLS) and tests.returncode == 0
            and slowest <= TARGET_SECONDS
            and slowest_protocol <= PROTOCOL_SECONDS)
