"""Runs clang-tidy on sources, a batch at a time. Run it through tools/lint.

Most of clang-tidy's time goes on library headers, so the sources that the
build compiles together (see cmake/batches.cmake) are also checked together.
They are pasted into one file rather than included, because some checks look
only at the main file. Findings are reported at their original lines.
"""

import argparse
import concurrent.futures
import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The compile commands may name warnings that only GCC has, and Catch2's macros
# use __COUNTER__.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-Wno-unknown-warning-option",
        "--extra-arg=-Wno-c2y-extensions"]
# A file to check, and the sources whose text it holds, in order.
Batches = dict[Path, list[Path]]
Entry = dict[str, str]


def sources_of(compiled: Path) -> list[Path]:
    """CMake's file for a batch only includes its sources."""
    if compiled.parent.name != "Unity":
        return [compiled]
    names = re.findall(r'#include "(.*)"', compiled.read_text())
    return [Path(name) for name in names]


def join(compiled: Path, sources: list[Path]) -> Path:
    if len(sources) == 1:
        return sources[0]
    joined = compiled.with_suffix(".joined.cpp")
    joined.write_bytes(b"".join(source.read_bytes() for source in sources))
    return joined


def entry_for(file: Path, like: Entry) -> Entry:
    return {"directory": like["directory"], "file": str(file),
            "command": like["command"].replace(like["file"], str(file))}


def prepare(build: Path) -> Batches:
    """Writes build/tidy/, with one command for each batch and each source."""
    batches: Batches = {}
    entries: dict[Path, Entry] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = sources_of(Path(entry["file"]))
        joined = join(Path(entry["file"]), sources)
        batches[joined] = sources
        for file in (joined, *sources):
            entries.setdefault(file, entry_for(file, entry))
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy/compile_commands.json").write_text(
        json.dumps(list(entries.values())))
    return batches


def covering(wanted: set[Path], batches: Batches) -> Batches:
    """A source is checked alone unless all of its batch is wanted."""
    whole = {file: sources for file, sources in batches.items()
             if wanted.issuperset(sources)}
    alone = wanted.difference(*whole.values())
    return whole | {source: [source] for source in sorted(alone)}


def original_place(line: int, sources: list[Path]) -> str:
    for source in sources[:-1]:
        length = source.read_bytes().count(b"\n")
        if line <= length:
            return f"{source}:{line}"
        line -= length
    return f"{sources[-1]}:{line}"


def is_clean(build: Path, file: Path, sources: list[Path]) -> bool:
    done = subprocess.run(
        [*TIDY, "-p", build / "tidy", file], text=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    report = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", done.stdout)
    report = re.sub(re.escape(str(file)) + r":(\d+)",
                    lambda at: original_place(int(at[1]), sources), report)
    print(report, end="", flush=True)
    return done.returncode == 0


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder of this tree")
    parser.add_argument("sources", type=Path, nargs="+")
    args = parser.parse_args()
    wanted = {ROOT / source for source in args.sources}
    batches = covering(wanted, prepare(args.build))
    # The largest go first, so that no core is left alone with one at the end.
    files = sorted(batches, key=lambda file: -file.stat().st_size)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(
            lambda file: is_clean(args.build, file, batches[file]), files)))


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
