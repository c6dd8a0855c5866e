"""Draw Sotho endgames of 4 cows against 4, and label each with its outcome under perfect play.

python training_sample.py TABLES sample.npz
"""

import argparse

import numpy as np

import morabaraba

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", help="the folder of tables; those that it lacks are solved first")
parser.add_argument("output", help="the .npz file to write")
parser.add_argument("--size", type=int, default=100_000, help="the number of positions")
parser.add_argument("--cows", type=int, default=4, help="for each player")
arguments = parser.parse_args()

rules, cows = morabaraba.Rules("sotho"), arguments.cows
morabaraba.solve(arguments.tables, rules, up_to=2 * cows, depth="none", progress=print)

# A board has 1 for White, who is to move, -1 for Black, and 0 for an empty point.
points = len(rules.points)
herds = np.array([1] * cows + [-1] * cows + [0] * (points - 2 * cows), np.int8)
boards = np.random.default_rng(seed=1).permuted(np.tile(herds, (arguments.size, 1)), axis=1)

bits = 1 << np.arange(points)
tables = morabaraba.Tablebase(arguments.tables, rules)
labels = tables.outcomes(white=(boards == 1) @ bits, black=(boards == -1) @ bits)

np.savez_compressed(arguments.output, boards=boards, labels=labels)
losses, draws, wins = np.bincount(labels + 1, minlength=3)
print(f"{arguments.output}: {wins} wins, {draws} draws and {losses} losses")
