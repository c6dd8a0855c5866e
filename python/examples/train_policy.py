"""Train a small network on games of perfect play, and see how often its ply is optimal.

python train_policy.py TABLES
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import morabaraba

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", help="the folder of tables; those that it lacks are solved first")
parser.add_argument("--rules", default="five-men")
parser.add_argument("--positions", type=int, default=300_000)
parser.add_argument("--steps", type=int, default=10_000)
arguments = parser.parse_args()

rules, rng = morabaraba.Rules(arguments.rules), np.random.default_rng(seed=1)
morabaraba.solve(arguments.tables, rules, all=True, keep="all", depth="none")
rows = morabaraba.Tablebase(arguments.tables, rules).selfplay(arguments.positions, noise=0.3)
cows = np.stack([rows["white"], rows["black"]], axis=1)
actions = len(rules.actions)

# The inputs are the cows and the hands, the mover's first, and a constant.
order = rows["black_to_move"][:, None] ^ np.arange(2)
boards = np.take_along_axis(cows, order, axis=1)[:, :, None] >> np.arange(len(rules.points)) & 1
hands = np.take_along_axis(rows["hands"], order, axis=1) / rules.cows[0]
inputs = np.c_[boards.reshape(len(cows), -1), hands, np.ones(len(cows))].astype(np.float32)

# Only a position with a wrong ply tests anything. No image of a test position is trained on.
state = {name: rows[name] for name in ("white", "black", "black_to_move", "hands")}
keys = morabaraba.canonical_keys(**state, rules=rules)
has_choice = (rows["legal"] != rows["optimal"]).any(axis=1)
is_test = np.isin(keys, rng.permutation(np.unique(keys))[::10])
training, test = np.flatnonzero(has_choice & ~is_test), np.flatnonzero(has_choice & is_test)
test = test[np.unique(keys[test], return_index=True)[1]]

first = rng.normal(0, 0.3, (inputs.shape[1], 256)).astype(np.float32)
second = np.zeros((256, actions), np.float32)


def mask(name: str, batch: NDArray[np.intp]) -> NDArray[np.uint8]:
    return np.unpackbits(rows[name][batch], axis=1, count=actions)


def policy(batch: NDArray[np.intp]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The hidden layer, and the chance of each action."""
    hidden = np.maximum(inputs[batch] @ first, 0)
    scores = np.where(mask("legal", batch), hidden @ second, np.float32(-1e9))
    chances = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-12 * mask("legal", batch)
    return hidden, (chances / chances.sum(axis=1, keepdims=True)).astype(np.float32)


for _ in range(arguments.steps):
    batch = rng.choice(training, 128)
    hidden, chances = policy(batch)
    # The loss is minus the logarithm of the chance of an optimal ply.
    wanted = chances * mask("optimal", batch)
    error = (chances - wanted / wanted.sum(axis=1, keepdims=True)) / len(batch)
    first -= 0.5 * inputs[batch].T @ (error @ second.T * (hidden > 0))
    second -= 0.5 * hidden.T @ error

optimal = mask("optimal", test)
by_model = optimal[np.arange(len(test)), policy(test)[1].argmax(axis=1)].mean()
by_chance = (optimal.sum(axis=1) / mask("legal", test).sum(axis=1)).mean()
print(f"In {len(test)} unseen positions, the model's ply is optimal in {by_model:.1%}.")
print(f"A random ply is optimal in {by_chance:.1%}.")
