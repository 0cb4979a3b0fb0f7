"""Times prove, explore and fuzz in two builds of mondex, side by side."""

import json

from timing import Run, timed

ROUNDS = 3
# Each is a command, with bounds that make it last a few seconds.
COMMANDS = {
    "prove": "prove",
    "explore, every check": "explore --max-value 2 --balance 2",
    "explore, accounting": "explore --max-seq 4 --log-capacity 4 --no-issuer "
                           "--only accounting",
    "fuzz": "fuzz --seed 1 --runs 4000"}


def take_turns(builds: list[str], command: str) -> list[list[Run]]:
    """The builds alternate, so that a change in load falls on both."""
    runs: list[list[Run]] = [[] for _ in builds]
    for _ in range(ROUNDS):
        for build, own in zip(builds, runs):
            own.append(timed(build, *command.split(), "--json"))
    return runs


def ratio(ours: list[float], theirs: list[float]) -> str:
    best, other = min(ours), min(theirs)
    return f"{best:6.2f} /{other:6.2f} = {best / other:4.2f}"


def counts_agree(runs: list[Run]) -> bool:
    counts = sorted({json.loads(run.output)["states"] for run in runs})
    print("  states:", " and ".join(f"{count:,}" for count in counts),
          "in both" if len(counts) == 1 else "DIFFER")
    return len(counts) == 1


def compare_builds(mondex: str, other: str) -> bool:
    """Fails only if a count of states differs, since times are noisy."""
    print(f"This build / the other, in seconds, each the best of {ROUNDS}")
    agree = True
    for name, command in COMMANDS.items():
        ours, theirs = take_turns([mondex, other], command)
        wall = ratio([run.seconds for run in ours],
                     [run.seconds for run in theirs])
        cpu = ratio([run.cpu_seconds for run in ours],
                    [run.cpu_seconds for run in theirs])
        print(f"{name:22}wall {wall}    CPU {cpu}", flush=True)
        if command.startswith("explore"):
            agree &= counts_agree(ours + theirs)
    return agree
