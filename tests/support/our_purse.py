"""Checks our own purse once for each build, for all the tests that need it."""

import fcntl
import json
import pathlib
import shutil
import subprocess

from support.cli import MONDEX

FOLDER = pathlib.Path(MONDEX).resolve().parent / "tests/our-purse"
QUERIES = FOLDER / "queries"
PAGE = FOLDER / "report.html"


def checked():
    """Returns what `check` printed, and leaves its page and its queries."""
    printed = FOLDER / "printed"
    with open(MONDEX, "rb") as program:
        fcntl.flock(program, fcntl.LOCK_EX)
        built = pathlib.Path(MONDEX).stat().st_mtime
        if not printed.exists() or printed.stat().st_mtime < built:
            shutil.rmtree(FOLDER, ignore_errors=True)
            FOLDER.mkdir(parents=True)
            printed.write_text(subprocess.run(
                [MONDEX, "check", "--report", PAGE, "--smt2", QUERIES],
                check=True, stdout=subprocess.PIPE, text=True).stdout)
    return printed.read_text()


def safety():
    """Returns the details of the answer on safety, as the page has them."""
    checked()
    page = PAGE.read_text()
    data = page[page.index(">", page.index('"application/json"')) + 1:]
    return json.JSONDecoder().raw_decode(data.lstrip())[0]["findings"]["safety"]
