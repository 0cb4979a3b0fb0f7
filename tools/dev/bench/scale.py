"""Measures the issuer's commands with few cards in the books, and with many."""

import contextlib
import pathlib
import sqlite3
import statistics

from timing import target, timed

SIZES = (100, 1_000_000)
LOADS = 15
# Each card beyond the first has been issued, and then loaded with nothing.
FILL = """
CREATE TEMP TABLE names AS WITH RECURSIVE each(n) AS
  (SELECT 2 UNION ALL SELECT n + 1 FROM each WHERE n < {size})
  SELECT n FROM each;
INSERT INTO cards SELECT n, 10, 1000, 1000, 8 FROM names;
INSERT INTO events (kind, state, card, value, payer, payee, paid, payer_seq,
                    payee_seq, reported, file)
  SELECT 'issue', 'done', n, 10, 0, 0, 0, 0, 0, 1, 'card' || n FROM names
  UNION ALL SELECT 'load', 'done', n, 0, 0, n, 0, 1000 + n, 0, 1, '' FROM names;
INSERT INTO expiries SELECT n, 40000 FROM names, scheme WHERE keys = 'per-card';
"""


def make_scheme(mondex: str, keys: str, size: int) -> tuple[str, str]:
    database, card = f"{keys}{size}.db", f"{keys}{size}.card"
    timed(mondex, "issuer", "init", database, "--keys", keys)
    timed(mondex, "issuer", "issue", database, card, "--balance", "10")
    timed(mondex, "issuer", "load", database, card, "1")
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.executescript(FILL.format(size=size))
    return database, card


def cost_of_load(mondex: str, keys: str, size: int) -> tuple[float, float]:
    """Returns the median seconds and bytes."""
    database, card = make_scheme(mondex, keys, size)
    load = (mondex, "issuer", "load", database, card, "1")
    counting = timed(*load)
    runs = [timed(*load) for _ in range(LOADS)]
    seconds = statistics.median(run.seconds for run in runs)
    peak = statistics.median(run.peak_bytes for run in runs)
    reconcile = timed(mondex, "issuer", "reconcile", database)
    print(f"{size:9,} cards: load {1000 * seconds:.0f} ms, {peak / 2**20:.0f} "
          f"MiB; counting afresh {counting.seconds:.1f} s; reconcile "
          f"{reconcile.seconds:.1f} s, {reconcile.peak_bytes >> 20} MiB",
          flush=True)
    pathlib.Path(database).unlink()
    return seconds, peak


def measure_scale(mondex: str, keys: str) -> bool:
    print(f"--keys {keys}")
    few, many = (cost_of_load(mondex, keys, size) for size in SIZES)
    return all([target(f"ratio of a load's {what}", b / a, b / a <= 2)
                for what, a, b in zip(("time", "memory"), few, many)])
