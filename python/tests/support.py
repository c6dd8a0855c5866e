"""Small tables, solved once for all the tests, and the rows that independent solvers expect."""

import atexit
import csv
import functools
import signal
import tempfile
import unittest
from pathlib import Path

import morabaraba

ROOT = Path(__file__).resolve().parents[2]
SIX_COWS = "WW..W.../B......./..B...B./. w 0,0"
EIGHT_COWS = "WW..W.W./B.B...../..B...B./. w 0,0"

# A background job starts with Ctrl-C ignored, and so would the commands that it runs.
signal.signal(signal.SIGINT, signal.default_int_handler)


def lasting_folder():
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return Path(folder.name)


@functools.cache
def endgames():
    """The folder of the Sotho endgames of up to 7 cows."""
    folder = lasting_folder()
    morabaraba.solve(folder, up_to=7, depth="end")
    return folder


def expected_rows(name):
    with (ROOT / "tests" / "data" / name).open(newline="") as file:
        return list(csv.DictReader(file))


def expected_endgames():
    """Each position of `endgames` that has an expected row, and that row."""
    rows = [row for row in expected_rows("positions.csv") if row["rules"] == "--rules sotho"]
    pairs = [(morabaraba.Position(row["position"]), row) for row in rows]
    return [
        (position, row)
        for position, row in pairs
        if position.hands == (0, 0) and (position.white | position.black).bit_count() <= 7
    ]


class WithFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
