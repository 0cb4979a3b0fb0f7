"""Reads the expected figures that a test keeps beside it."""

import csv
import pathlib


def table_beside(test_file, name):
    """Each row of the CSV file, as a dictionary by the column's heading."""
    with pathlib.Path(test_file).with_name(name).open(newline="") as file:
        return list(csv.DictReader(file))
