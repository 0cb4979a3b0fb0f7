"""Records what a build of mondex does. README.md says when to run this."""

import json
import os
import pathlib
import shlex
import shutil
import subprocess
import sys
import tempfile

from support.menu import commands, flags

HERE = pathlib.Path(__file__).resolve().parent
RELEASE = HERE / "v0.1.0"


def keys(value, path=""):
    """Returns the path to every key, such as `.steps[].totals.lost`."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, path + "[]")}
    if not isinstance(value, dict):
        return set()
    # The names of the purses in a counterexample are data, and may change.
    if path.endswith(".purses"):
        return keys(list(value.values()), path)
    return {key for name, item in value.items()
            for key in (f"{path}.{name}", *keys(item, f"{path}.{name}"))}


def run(mondex, line, folder):
    mode, *args = shlex.split(line)
    done = subprocess.run(
        [mondex, *args, "--json"], cwd=folder, capture_output=True,
        env=os.environ | {"MONDEX": mondex}, timeout=600)
    printed = json.loads(done.stdout or "{}")
    if mode == "keys":
        return {"status": done.returncode, "keys": sorted(keys(printed))}
    return {"status": done.returncode, "same": printed}


def runs(mondex):
    """Returns each line of runs.txt with what it gave."""
    lines = (HERE / "runs.txt").read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(RELEASE / "files", folder, dirs_exist_ok=True)
        return [{"line": line} | run(mondex, line, folder)
                for line in lines if line and not line.startswith("#")]


def record(mondex):
    menu = {name: flags(mondex, name) for name in commands(mondex)}
    rows = ",\n".join(map(json.dumps, runs(mondex)))
    (RELEASE / "commands.json").write_text(
        f'{{"flags": {json.dumps(menu, indent=1)},\n"runs": [\n{rows}\n]}}\n')


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]))
