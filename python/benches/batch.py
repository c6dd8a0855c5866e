"""Time a batch probe from Python beside one in Rust, on the same positions, turn about.

It needs a release build of the package, and builds benches/batch.rs. The Rust batch starts from
positions that are checked already, where Python's time includes packing and checking them.
"""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np

import morabaraba

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", help="the folder of tables; those that it lacks are solved first")
parser.add_argument("--rules", default="sotho")
parser.add_argument("--cows", type=int, default=4, help="for each player")
parser.add_argument("--size", type=int, default=2_000_000, help="the number of positions")
parser.add_argument("--rounds", type=int, default=7)
arguments = parser.parse_args()

rules, cows, size = morabaraba.Rules(arguments.rules), arguments.cows, arguments.size
folder = Path(arguments.tables).resolve()
morabaraba.solve(folder, rules, up_to=2 * cows, depth="none")
points = np.tile(np.arange(len(rules.points), dtype=np.uint8), (size, 1))
taken = np.random.default_rng(seed=1).permuted(points, axis=1)[:, : 2 * cows]
sets = (1 << taken.astype(np.int64)).reshape(size, 2, cows).sum(axis=2).astype("<u4")

tables = morabaraba.Tablebase(folder, rules)
tables.outcomes(sets[:, 0], sets[:, 1])
bench = ["cargo", "bench", "--quiet", "--no-default-features", "--bench", "batch", "--"]
times: dict[str, list[float]] = {"Rust": [], "Python": []}
for _ in range(arguments.rounds):
    seconds, total = subprocess.check_output(
        [*bench, str(folder), str(rules)], input=sets.tobytes(), cwd=Path(__file__).parents[2]
    ).split()
    times["Rust"].append(float(seconds))
    started = time.perf_counter()
    outcomes = tables.outcomes(sets[:, 0], sets[:, 1])
    times["Python"].append(time.perf_counter() - started)
    if outcomes.sum(dtype=np.int64) != int(total):
        raise SystemExit("Python and Rust disagree on the outcomes")

nanos = {name: 1e9 * statistics.median(each) / size for name, each in times.items()}
print(f"{rules}, {cows} v {cows}, {size:,} positions, the median of {arguments.rounds} rounds")
for name, each in nanos.items():
    print(f"{name:<8}{each:6.0f} ns a position, {1e3 / each:5.1f} million a second")
print(f"Python takes {nanos['Python'] / nanos['Rust']:.2f} times as long.")
