"""Checks that ten times the input takes about ten times as long."""

import pathlib
from collections.abc import Callable

from timing import target, timed

CONTRACTS = pathlib.Path(__file__).resolve().parents[3] / "examples/contracts"


def saved(name: str, lines: list[str]) -> str:
    pathlib.Path(name).write_text("\n".join(lines))
    return name


def payments(steps: int) -> str:
    """Whole ones, so that the ether keeps growing."""
    lines = ["purse alice 1000000", "purse bob 0"]
    for seq in range(steps // 5):
        lines += [f"alice startFrom bob 1 {seq}", f"bob startTo alice 1 {seq}",
                  "alice req", "bob val", "alice ack"]
    return saved("scenario", lines)


def replay(steps: int) -> list[str]:
    return ["replay", payments(steps)]


def monitor_scenario(steps: int) -> list[str]:
    return ["contract", "monitor", f"{CONTRACTS}/scheme.cl", payments(steps)]


def monitor_log(steps: int) -> list[str]:
    """A client of provider.cl, which pays each bill late."""
    late = ["h", "high? d&n", "l", "p&p"]
    log = saved("log", ["o", "sfD", *late * (steps // 4)])
    return ["contract", "monitor", f"{CONTRACTS}/provider.cl", log]


def monitor_exclusive(steps: int) -> list[str]:
    """One list of as many exclusive actions as the log has steps."""
    names = [f"a{i}" for i in range(steps)]
    rules = ["actions", *names, ";", "exclusive", *names, ";", "r: true;"]
    return ["contract", "monitor", saved("rules", rules), saved("log", names)]


def check_wide_state(edges: int) -> list[str]:
    """A model whose first state has that many edges."""
    rules = saved("rules", ["actions a b;", "r: always P(a);"])
    model = ["initial s0", "final s0", "s0: a>s0"]
    for state in range(1, edges):
        model += [f"s0: b>s{state}", f"s{state}: a>s0"]
    return ["contract", "check", rules, "--model", saved("model", model)]


def is_linear(mondex: str, arguments: Callable[[int], list[str]],
              size: int) -> bool:
    seconds = []
    for length in (size, 10 * size):
        command = [mondex, *arguments(length)]
        seconds.append(min(timed(*command).seconds for _ in range(3)))
        print(f"{arguments.__name__}, {length:,}: {seconds[-1]:.3f} s")
    ratio = seconds[1] / seconds[0]
    return target("ratio (10 is linear)", ratio, ratio < 15)


def all_linear(mondex: str) -> bool:
    return all([is_linear(mondex, replay, 10_000),
                is_linear(mondex, monitor_scenario, 10_000),
                is_linear(mondex, monitor_log, 100_000),
                is_linear(mondex, monitor_exclusive, 5_000),
                is_linear(mondex, check_wide_state, 2_000)])
