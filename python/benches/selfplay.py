"""Time `Tablebase.selfplay` on a whole game, in calls that each fit the memory.

python selfplay.py TABLES --rules twelve-men --positions 10000000

scripts/measure.py, put before that command, gives its CPU time and peak memory.
"""

import argparse
import time

import morabaraba

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", help="a folder with the whole game")
parser.add_argument("--rules", default="twelve-men")
parser.add_argument("--positions", type=int, default=10_000_000)
parser.add_argument("--each", type=int, default=1_000_000, help="the positions of one call")
parser.add_argument("--threads", type=int, default=1)
arguments = parser.parse_args()

tables = morabaraba.Tablebase(arguments.tables, arguments.rules)
games, started = 0, time.monotonic()
for seed, first in enumerate(range(0, arguments.positions, arguments.each)):
    count = min(arguments.each, arguments.positions - first)
    games += tables.selfplay(count, seed, threads=arguments.threads)["game"][-1] + 1
print(f"{arguments.positions:,} positions of {games:,} games in {time.monotonic() - started:.0f} s")
