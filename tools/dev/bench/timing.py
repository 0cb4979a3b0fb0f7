"""Runs a command in the current folder, and measures it."""

import os
import pathlib
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    states: int = 0


def timed(*command: str) -> Run:
    """The whole process, from start to exit."""
    start = time.perf_counter()
    with open("output", "wb") as output:
        child = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    text = pathlib.Path("output").read_text()
    if child.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{text[-2000:]}")
    return Run(text, seconds, usage.ru_utime + usage.ru_stime,
               usage.ru_maxrss * 1024)


def target(name: str, value: float, met: bool) -> bool:
    print(f"{name}: {value:.2f} ({'met' if met else 'MISSED'})")
    return met
