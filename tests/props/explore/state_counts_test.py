"""The explorer finds the counts in state_counts.csv, as SPIN and Rumur do."""

from support.cli import CommandTest
from support.tables import table_beside

TABLE = table_beside(__file__, "state_counts.csv")
BOUNDS = ("purses", "max-seq", "max-value", "balance", "log-capacity")
ACCOUNTING = ("--only", "accounting")
# A larger world is searched once here. tools/benchmark searches it again on
# one thread, and with every check.
MOST_STATES_TO_REPEAT = 2_000_000


def flags_of(row):
    flags = [word for name in BOUNDS for word in (f"--{name}", row[name])]
    return flags + ["--no-issuer"] * (row["issuer"] == "no")


class Table(CommandTest):
    def count(self, row, *flags):
        with self.subTest(row=row, flags=flags):
            report = self.json("explore", *flags_of(row), *flags)
            self.assertEqual(report["states"], int(row["states"]))

    def test_every_row_at_several_thread_counts(self):
        self.assertEqual(len(TABLE), 9)
        for row in TABLE:
            self.count(row, "--threads", 5, *ACCOUNTING)
            if int(row["states"]) <= MOST_STATES_TO_REPEAT:
                self.count(row, "--threads", 1, *ACCOUNTING)
                self.count(row, "--threads", 2)
