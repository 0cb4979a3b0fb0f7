"""Writes the certificate of each safe example, and times Coq on it."""

import os
import pathlib

from beside import EXAMPLES
from peers import ROOT
from timing import timed

TARGET_SECONDS = 300
TARGET_BYTES = 4 << 30


def is_accepted(mondex: str, variant: str) -> bool:
    flags = ["--variant", variant] if variant else []
    made = timed(mondex, "check", "--safety", "--certificate", "it.v", *flags)
    checked = timed("coqc", "it.v")
    print(f"{pathlib.Path(variant).stem or 'our purse':24}"
          f"made in {made.seconds:3.0f} s, "
          f"{os.path.getsize('it.v') / 1e6:4.1f} MB, "
          f"checked in {checked.seconds:3.0f} s and "
          f"{checked.peak_bytes / (1 << 30):.1f} GiB", flush=True)
    return (checked.output == "Closed under the global context\n"
            and checked.seconds <= TARGET_SECONDS
            and checked.peak_bytes <= TARGET_BYTES)


def measure_certificates(mondex: str) -> bool:
    variants = [f"{ROOT}/examples/variants/{name}.hpp" for name in EXAMPLES]
    protocols = map(str, sorted((ROOT / "examples/protocols").iterdir()))
    results = [is_accepted(mondex, each)
               for each in ["", *variants, *protocols]]
    return all(results)
