"""Let OpenSpiel's tree search play itself at nine_mens_morris, and count its mistakes.

pip install open_spiel
python score_openspiel.py TABLES
"""

import argparse

import numpy as np
import pyspiel  # type: ignore[import-not-found, unused-ignore]

import morabaraba

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", help="a folder with the whole of nine-men")
parser.add_argument("--games", type=int, default=10)
parser.add_argument("--simulations", type=int, default=200, help="for each of its actions")
arguments = parser.parse_args()

rules = morabaraba.Rules("nine-men")
tables = morabaraba.Tablebase(arguments.tables, rules)
# OpenSpiel numbers the points in reading order.
POINTS = sorted(rules.points, key=lambda point: (-int(point[1]), point[0]))


def text_of(action: int) -> str:
    """The first 24 actions name a point, and the rest a move. A shot is an action of its own."""
    if action < len(POINTS):
        return POINTS[action]
    return "-".join(POINTS[point] for point in divmod(action - len(POINTS), len(POINTS)))


game = pyspiel.load_game("nine_mens_morris")
rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=1)
bot = pyspiel.MCTSBot(game, rollouts, 1.4, arguments.simulations, 100, True, 1, False)

played: list[tuple[morabaraba.Position, str]] = []
for _ in range(arguments.games):
    state, position = game.new_initial_state(), morabaraba.Position("start", rules)
    while not state.is_terminal() and not position.ending:
        player, parts = state.current_player(), []
        while state.current_player() == player:
            action = bot.step(state)
            parts.append(text_of(action))
            state.apply_action(action)
        ply = "x".join(parts)
        if ply not in position.plies():
            # OpenSpiel may stop at its limit of actions, between a mill and its shot.
            print(f"A game is cut short: our rules do not allow {ply} in {position}")
            break
        played.append((position, ply))
        position = position.play(ply)

columns = ((it.white, it.black, it.black_to_move, it.hands) for it, _ in played)
white, black, black_to_move, hands = zip(*columns, strict=True)
labels = tables.labels(white, black, black_to_move, hands)
number_of = {text: number for number, text in enumerate(rules.actions)}
chosen = [number_of[ply] for _, ply in played]
is_optimal = np.unpackbits(labels["optimal"], axis=1)[np.arange(len(played)), chosen]
for name, outcome in [("won", 1), ("drawn", 0)]:
    kept = is_optimal[labels["outcome"] == outcome]
    print(f"It threw away {np.sum(kept == 0)} of {len(kept)} {name} positions.")
