"""Makes random changes to the example protocols, and looks for a false pass.

Wherever the fuzzer finds harm, the proof of that claim must fail by itself, and
`check --safety` must give a run that replays.
"""

import collections
import json
import os
import pathlib
import random
import re
import subprocess
import tempfile
from typing import Any

EXAMPLES = pathlib.Path(__file__).resolve().parents[3] / "examples/protocols"
EDITS = [
    (r"(?m)^    if \(.*\) return \{.*\};\n", ""),
    (r"(?m)^ +(card|purse|holder|log|this|drop)\b.*;\n", ""),
    (r"\bpayer\b(?!,? \"|_)", "payee"), (r"\bpayee\b(?!,? \"|_)", "payer"),
    (" != ", " == "), (" == ", " != "), (" > ", " >= "), (" >= ", " > "),
    (" <= ", " < "), (r" \+= ", " -= "), (" -= ", " += "), (r"\(!", "("),
    (r"\.add\(p", ".remove(p"), (r"\.remove\(p", ".add(p"),
    (r"= p\.value;", "= p.value + 1;"), (r"return this->send.*;", "return {};"),
]


def every_change(file: pathlib.Path) -> list[str]:
    """Only the rules are changed, and neither comments nor `describe`."""
    text = file.read_text()
    rules = range(text.index("  Reply<D> "), text.index("  static "))
    return [text[:found.start()] + new + text[found.end():]
            for old, new in EDITS for found in re.finditer(old, text)
            if found.start() in rules
            and "//" not in text[:found.start()].rsplit("\n")[-1]]


def answer(*command: str) -> Any:
    return json.loads(subprocess.run([*command, "--json"], check=False,
                                     stdout=subprocess.PIPE).stdout)


def broken_by(mondex: str, trace: str, file: str) -> list[str]:
    names = answer(mondex, "replay", trace, "--variant", file)["violations"]
    return [("property/" if name.startswith("property/") else "")
            + name.split("/")[-1] for name in names]


def outcome(mondex: str, file: str) -> str:
    trace = file + ".scenario"
    flags = ["--variant", file, "--trace", trace]
    fuzzed = answer(mondex, "fuzz", "--seed", "7", "--runs", "500", *flags)
    if "error" in fuzzed:
        return "refused"
    if fuzzed["verdict"] != "violated":
        return "no harm found"
    claim = broken_by(mondex, trace, file)[0]
    checked = answer(mondex, "check", "--safety", "--only", claim, *flags)
    if (checked["claims"][claim] != "violated"
            or claim not in broken_by(mondex, trace, file)):
        return "WRONG: no run that replays"
    proof = subprocess.run(
        [pathlib.Path(mondex).with_name("mondex_tests"), "[file]"],
        env=os.environ | {"MONDEX_FILE": file, "MONDEX_CLAIM": claim},
        check=False, stdout=subprocess.PIPE, text=True)
    if proof.returncode != 0:
        return "WRONG: proved"
    return "harm, " + ("refuted" if "refuted" in proof.stdout else "undecided")


def try_changes(mondex: str, wanted: int) -> bool:
    changes = [(file.stem, text) for file in sorted(EXAMPLES.iterdir())
               for text in every_change(file)]
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for number, (name, text) in enumerate(
                random.Random(1).sample(changes, wanted)):
            file = pathlib.Path(folder) / f"{name}-{number}.hpp"
            file.write_text(text)
            result = outcome(mondex, str(file))
            counts[result] += 1
            print(f"{file.stem:24}{result}", flush=True)
    print(dict(counts))
    return not any(each.startswith("WRONG") for each in counts)
