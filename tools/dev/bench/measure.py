"""Measures the figures of docs/performance.md. Run it through tools/benchmark.

Exits with 1 if a target is missed or a state count differs.
"""

import argparse
import os
import sys
import tempfile

from beside import beats_release, compare_builds
from certificates import measure_certificates
from firmware import measure_firmware
from linear import all_linear
from peers import compare_counts, measure_explorer
from safety import measure_safety
from scheme import run_scheme


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mondex")
    parser.add_argument("--quick", action="store_true",
                        help="only compare state counts, on a small scenario")
    parser.add_argument("--beside", metavar="PATH",
                        help="only compare with another build of mondex")
    parser.add_argument("--release", metavar="PATH",
                        help="the mondex of 4cdc387, for the whole benchmark")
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
            return compare_counts(args.mondex)
        return all([beats_release(args.mondex, args.release),
                    measure_explorer(args.mondex), all_linear(args.mondex)])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
