"""Times `prove --firmware` on each build of our card."""

import json
import pathlib

from timing import timed

ROOT = pathlib.Path(__file__).resolve().parents[3]
TARGET_SECONDS = 60
BUILDS = {
    "g++ -Os": ["-Os"],
    "g++ -O2": ["-O2"],
    "clang -Os": ["--clang", "-Os"],
    "clang -O2": ["--clang", "-O2"],
}


def proved_in(mondex: str, name: str, flags: list[str]) -> float:
    timed(str(ROOT / "tools/firmware"), *flags, "--output", "card.elf")
    code = timed("arm-none-eabi-size", "card.elf").output.splitlines()[1]
    run = timed(mondex, "prove", "--firmware", "card.elf", "--json")
    report = json.loads(run.output)
    print(f"{name:18}{int(code.split()[0]):7,} bytes of code"
          f"{report['deepest_stack']:6,} of stack{report['paths']:7,} paths"
          f"{run.seconds:6.1f} s", flush=True)
    return run.seconds


def measure_firmware(mondex: str) -> bool:
    slowest = max(proved_in(mondex, *build) for build in BUILDS.items())
    return slowest <= TARGET_SECONDS
