"""Times two builds of mondex, side by side."""

import json
import os
import tempfile
from unittest import mock

from peers import LARGE, ROOT, THREE
from timing import Run, target, timed

ROUNDS = 3
# A search is short, and suffers most from other users of the cache.
EXPLORE_ROUNDS = 7
# Each is a command, with bounds that make it last a few seconds.
COMMANDS = {
    "prove": "prove",
    "explore, every check": "explore --max-value 2 --balance 2",
    "explore, accounting": "explore --max-seq 4 --log-capacity 4 --no-issuer "
                           "--only accounting",
    "fuzz": "fuzz --seed 1 --runs 4000"}
# These are the safe examples that 4cdc387 can check too.
EXAMPLES = ["abort-first", "payment-limit", "protected-start-to",
            "repeated-ack"]


def from_empty_cache(*command: str) -> Run:
    with (tempfile.TemporaryDirectory() as cache,
          mock.patch.dict(os.environ, XDG_CACHE_HOME=cache)):
        return timed(*command)


def take_turns(builds: list[str], command: list[str]) -> list[list[Run]]:
    """The builds alternate, so that a change in load falls on both."""
    runs: list[list[Run]] = [[] for _ in builds]
    for _ in range(EXPLORE_ROUNDS if command[0] == "explore" else ROUNDS):
        for build, own in zip(builds, runs):
            own.append(from_empty_cache(build, *command, "--json"))
    return runs


def counts_agree(runs: list[Run]) -> bool:
    counts = {(world["states"], world["steps"], world["depth"])
              for run in runs for world in json.loads(run.output)["scenarios"]}
    print("  states, steps and depth:", *sorted(counts),
          "in both" if len(counts) == 1 else "DIFFER")
    return len(counts) == 1


def compare(builds: list[str], name: str, command: list[str],
            most: float | None = None) -> bool:
    """`most` is a target for the ratio of the best times."""
    ours, theirs = take_turns(builds, command)
    wall = [min(run.seconds for run in each) for each in (ours, theirs)]
    cpu = [min(run.cpu_seconds for run in each) for each in (ours, theirs)]
    print(f"{name:36}" + "    ".join(
        f"{clock} {a:6.2f} /{b:6.2f} = {a / b:4.2f}"
        for clock, (a, b) in (("wall", wall), ("CPU", cpu))), flush=True)
    ratio = wall[0] / wall[1]
    return all([
        command[0] != "explore" or counts_agree(ours + theirs),
        most is None or target(f"  ratio ({most:.2f} or less)", ratio,
                               ratio <= most)])


def compare_builds(mondex: str, other: str) -> bool:
    """Fails only if a count differs, since the other may be any build."""
    print("This build / the other, in seconds, each the best of several")
    return all([compare([mondex, other], name, command.split())
                for name, command in COMMANDS.items()])


def beats_release(mondex: str, release: str) -> bool:
    print("This build / 4cdc387, in seconds, each the best of several")
    builds = [mondex, release]
    safety = ["check", "--safety"]
    return all([
        compare(builds, "check --safety", safety, 0.6),
        *(compare(builds, f"check --safety, {name}",
                  [*safety, "--variant",
                   f"{ROOT}/examples/variants/{name}.hpp"], 0.6)
          for name in EXAMPLES),
        *(compare(builds, f"explore, {world.purses} purses",
                  ["explore", *world.flags()], 2 / 3)
          for world in (LARGE, THREE))])
