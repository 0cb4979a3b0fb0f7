"""Times `prove --firmware` on each build of our card and on a card in Rust,
and sees that no fault in the latter passes."""

import itertools
import json
import pathlib
import subprocess

from rust_faults import FAULTS
from timing import target, timed

ROOT = pathlib.Path(__file__).resolve().parents[3]
TARGET_SECONDS = 60
CPUS = ("m0", "m3", "m4", "m33")
COMPILERS: dict[str, tuple[str, ...]] = {"g++": (), "clang": ("--clang",)}
RUST = ROOT / "examples/rust"
RUST_TARGETS = ("thumbv6m-none-eabi", "thumbv7em-none-eabihf")
OWN_COMMANDS = ("--allow", "80CA", "--allow", "00A4")


def proved_in(mondex: str, name: str, *flags: str) -> float:
    code = timed("arm-none-eabi-size", "card.elf").output.splitlines()[1]
    run = timed(mondex, "prove", "--firmware", "card.elf", "--json", *flags)
    report = json.loads(run.output)
    print(f"{name:22}{int(code.split()[0]):7,} bytes of code"
          f"{report['deepest_stack']:6,} of stack{report['paths']:7,} paths"
          f"{run.seconds:6.1f} s", flush=True)
    return run.seconds


def ours_proved_in(mondex: str, cpu: str, compiler: str, level: str) -> float:
    timed(str(ROOT / "tools/firmware"), "--cpu", cpu, *COMPILERS[compiler],
          level, "--output", "card.elf")
    return proved_in(mondex, f"{cpu} {compiler} {level}")


def build_rust(source: str, chip: str) -> None:
    pathlib.Path("card.rs").write_text(source)
    timed(str(RUST / "build.sh"), chip, "s", "card.rs", "card.elf")


def passes(mondex: str, source: str, fault: str, chip: str) -> bool:
    row, old, new = FAULTS[fault]
    assert source.count(old) == 1
    build_rust(source.replace(old, new), chip)
    report = json.loads(subprocess.run(
        [mondex, "prove", "--firmware", "card.elf", "--json", *OWN_COMMANDS,
         "--only", f"/{row}/"], stdout=subprocess.PIPE, check=False).stdout)
    failed = [each for each in report["obligations"] if "explanation" in each]
    print(f"{fault:26}{report['verdict']:14}",
          *(f"{each['name']}: {each['explanation'][0]}" for each in failed[:1]),
          flush=True)
    return bool(report["verdict"] == "holds")


def measure_rust(mondex: str) -> bool:
    source = (RUST / "card.rs").read_text()
    for chip in RUST_TARGETS:
        build_rust(source, chip)
        proved_in(mondex, chip, *OWN_COMMANDS)
    passed = sum(passes(mondex, source, fault, chip)
                 for fault, chip in zip(FAULTS, itertools.cycle(RUST_TARGETS)))
    return target("faults that pass", passed, passed == 0)


def measure_firmware(mondex: str) -> bool:
    slowest = max(ours_proved_in(mondex, *build) for build in
                  itertools.product(CPUS, COMPILERS, ("-Os", "-O2")))
    quick = target("seconds for our slowest build", slowest,
                   slowest <= TARGET_SECONDS)
    return measure_rust(mondex) and quick
