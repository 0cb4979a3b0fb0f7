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
RELEASES = [HERE / "v0.1.0", HERE / "4cdc387"]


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
        stdin=subprocess.DEVNULL, timeout=600,
        env=os.environ | {"MONDEX": mondex, "XDG_CACHE_HOME": folder})
    printed = json.loads(done.stdout or "{}")
    if mode == "keys":
        return {"status": done.returncode, "keys": sorted(keys(printed))}
    return {"status": done.returncode, "same": printed}


def runs(mondex, release):
    """Returns each line of runs.txt with what it gave."""
    lines = (release / "runs.txt").read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(release / "files", folder, dirs_exist_ok=True)
        return [{"line": line} | run(mondex, line, folder)
                for line in lines if line and not line.startswith("#")]


def record(mondex, release):
    menu = {name: flags(mondex, name) for name in commands(mondex)}
    rows = ",\n".join(map(json.dumps, runs(mondex, release)))
    (release / "commands.json").write_text(
        f'{{"flags": {json.dumps(menu, indent=1)},\n"runs": [\n{rows}\n]}}\n')


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]), HERE / sys.argv[2])
