"""Time `Tablebase.selfplay` on a whole game, in calls that each fit the memory.

python selfplay.py TABLES --rules twelve-men --positions 10000000
"""

import argparse
import resource
import time
from pathlib import Path

import morabaraba

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", help="a folder with the whole game")
parser.add_argument("--rules", default="twelve-men")
parser.add_argument("--positions", type=int, default=10_000_000)
parser.add_argument("--each", type=int, default=1_000_000, help="the positions of one call")
parser.add_argument("--threads", type=int, default=1)
arguments = parser.parse_args()


def anonymous_mib() -> int:
    """Linux only. It leaves out the mapped tables."""
    return int(Path("/proc/self/status").read_text().partition("RssAnon:")[2].split()[0]) // 1024


tables = morabaraba.Tablebase(arguments.tables, arguments.rules)
games, memory, started = 0, 0, time.monotonic()
for seed, first in enumerate(range(0, arguments.positions, arguments.each)):
    count = min(arguments.each, arguments.positions - first)
    rows = tables.selfplay(count, seed, threads=arguments.threads)
    games, memory = games + rows["game"][-1] + 1, max(memory, anonymous_mib())
    del rows

usage = resource.getrusage(resource.RUSAGE_SELF)
print(f"{arguments.positions:,} positions of {games:,} games in {time.monotonic() - started:.0f} s")
print(f"{usage.ru_utime + usage.ru_stime:.0f} CPU s, and {memory} MiB at the end of a call")
