"""The part of `Tablebase` that knows NumPy."""

import operator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

# As src/batch.rs reads it.
_ROW = np.dtype([("white", "<u4"), ("black", "<u4"), ("hands", "u1", 2), ("turn", "u1")])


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
        missing: int | None = None,
        threads: int = 1,
    ) -> NDArray[np.int8]:
        """1, 0 or -1 for each of N positions: a win, draw or loss for its player to move.

        `white` and `black` hold N sets of points, in which bit i stands for `rules.points[i]`.
        `black_to_move` has the shape (N,) and `hands` (N, 2), White's first; either may also be one
        value for all. `missing` is given for a position that no table holds, in place of the
        exception. The rows may be in any order, and up to `threads` threads share the work. Other
        Python threads run meanwhile.
        """
        if missing is not None and not 2 <= abs(operator.index(missing)) <= 127:
            raise ValueError(f"missing cannot be {missing}: give 2 to 127, or -127 to -2")
        white = _numbers("white", white, most=2**32 - 1)
        if white.ndim != 1:
            raise ValueError(f"white has the shape {white.shape}: give one number a position, (N,)")
        count = len(white)
        rows = np.empty(count, _ROW)
        rows["white"] = white
        rows["black"] = _numbers("black", black, 2**32 - 1, (count,))
        rows["hands"] = _numbers("hands", hands, 12, (count, 2), (2,))
        rows["turn"] = _numbers("black_to_move", black_to_move, 1, (count,), ())
        return np.frombuffer(self._outcomes(rows.tobytes(), missing, threads), np.int8)

    def __repr__(self) -> str:
        place = self.url or self.folder
        return f"Tablebase({place and str(place)!r}, {str(self.rules)!r})"

    def __reduce__(self) -> tuple[type, tuple[str | Path | None, _native.Rules, int | None]]:
        return type(self), (self.url or self.folder, self.rules, self.cache_bytes)


def _numbers(name: str, values: ArrayLike, most: int, *shapes: tuple[int, ...]) -> NDArray[Any]:
    """Checks what packing would otherwise round, wrap or repeat in silence."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: drop those rows first")
    array = np.asarray(values)
    kinds, wanted = ("biu", "booleans") if most == 1 else ("iu", "integers")
    # An empty list has no type of its own.
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} holds {array.dtype}: give {wanted} from 0 to {most}")
    if shapes and array.shape not in shapes:
        fitting = " or ".join(map(str, shapes))
        raise ValueError(f"{name} has the shape {array.shape}: to fit white, give {fitting}")
    if array.size > 0 and not 0 <= int(array.min()) <= int(array.max()) <= most:
        outside = array.min() if array.min() < 0 else array.max()
        raise ValueError(f"{name} holds {outside}: give 0 to {most}")
    return array
