"""The part of `Tablebase` that knows NumPy."""

import operator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Arrays, empty_masks, labels_in, positions_in, rows_of


class Tablebase(_native.Tablebase):
    """The tables of one rule set in `folder`, or with no folder the built-in opening book.

    `folder` may also be the URL of a published folder, which is then read in place.
    It never writes, and can be shared between threads. A probe raises `MissingTableError` where no
    table holds the position, and `TableError` where one is damaged.
    """

    def outcomes(
        self,
        white: ArrayLike,
        black: ArrayLike,
        black_to_move: ArrayLike = False,
        hands: ArrayLike = (0, 0),
        *,
        clock: ArrayLike = 0,
        bans: ArrayLike = (-1, -1),
        missing: int | None = None,
        threads: int = 1,
    ) -> NDArray[np.int8]:
        """1, 0 or -1 for each of N positions: a win, draw or loss for its player to move.

        `white` and `black` hold N sets of points, in which bit i stands for `rules.points[i]`.
        `black_to_move` has the shape (N,) and `hands` (N, 2), White's first; either may also be one
        value for all. So may `clock`, the plies that a shot clock has counted, and `bans`, the
        action that White and that Black may not play, or -1.

        `missing` is given for a position that no table holds, in place of the exception. The rows
        may be in any order, and up to `threads` threads share the work. Other Python threads run
        meanwhile.
        """
        if missing is not None and not 2 <= abs(operator.index(missing)) <= 127:
            raise ValueError(f"missing cannot be {missing}: give 2 to 127, or -127 to -2")
        rows = rows_of(white, black, black_to_move, hands, clock, bans)
        return np.frombuffer(self._outcomes(rows.tobytes(), missing, threads), np.int8)

    def labels(
        self,
        white: ArrayLike,
        black: ArrayLike,
        black_to_move: ArrayLike = False,
        hands: ArrayLike = (0, 0),
        *,
        clock: ArrayLike = 0,
        bans: ArrayLike = (-1, -1),
        threads: int = 1,
    ) -> Arrays:
        """The labels of N positions, whose arrays are as `outcomes` takes them.

        `outcome` is as `outcomes` gives it. `plies_to_shot` and `plies_to_end` are -1 for a draw,
        and where they are not stored. `legal` and `optimal` are masks over `rules.actions`, packed
        as by `numpy.packbits(mask, axis=1)`. An optimal ply is one that keeps the outcome.
        """
        rows = rows_of(white, black, black_to_move, hands, clock, bans)
        masks = empty_masks(self.rules, len(rows))
        return labels_in(self._labels(rows.tobytes(), threads), masks)

    def selfplay(
        self, positions: int, seed: int = 0, noise: float = 0.1, *, threads: int = 1
    ) -> Arrays:
        """Exactly `positions` rows from games, with their `labels` and the number of their `game`.

        With the chance `noise` a ply is any legal one. Otherwise it is optimal, and a shot if one
        is. A game is drawn when a position occurs a third time, or after 400 plies. The position
        that ends it has no row. No row depends on `threads`, or on how many follow it.
        """
        if operator.index(positions) < 0:
            raise ValueError(f"positions cannot be {positions}: give 0 or more")
        masks = empty_masks(self.rules, operator.index(positions))
        columns, lengths = self._selfplay(positions, seed, noise, threads)
        game = np.repeat(np.arange(len(lengths)), np.array(lengths, np.intp))
        return {**positions_in(columns, self.rules), "game": game, **labels_in(columns, masks)}

    def __repr__(self) -> str:
        place = self.url or self.folder
        return f"Tablebase({place and str(place)!r}, {str(self.rules)!r})"

    def __reduce__(self) -> tuple[type, tuple[str | Path | None, _native.Rules, int | None]]:
        return type(self), (self.url or self.folder, self.rules, self.cache_bytes)
