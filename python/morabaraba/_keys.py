"""One number for a position and all that are symmetric to it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import rows_of
from ._native import Rules

_POINTS = 25


def canonical_keys(
    white: ArrayLike,
    black: ArrayLike,
    black_to_move: ArrayLike = False,
    hands: ArrayLike = (0, 0),
    *,
    clock: ArrayLike = 0,
    bans: ArrayLike = (-1, -1),
    rules: Rules | str,
) -> NDArray[np.int64]:
    """A key for each position, whose arrays are as `Tablebase.outcomes` takes them.

    Two positions share a key exactly if a symmetry of the board, an exchange of colours, or both
    make one the other. The clock and the bans play no part.
    """
    symmetries = np.array(Rules(str(rules)).point_symmetries)
    rows = rows_of(white, black, black_to_move, hands, clock, bans)
    cows = np.stack([rows["white"], rows["black"]], axis=1).astype(np.int64)
    faulty = (cows >> symmetries.shape[1]).any(axis=1) | (cows[:, 0] & cows[:, 1] != 0)
    if faulty.any():
        raise ValueError(f"row {faulty.argmax()}: a cow is off the board, or on another's point")
    movers_first = rows["black_to_move"][:, None] ^ np.arange(2)
    cows = np.take_along_axis(cows, movers_first, axis=1)
    in_hand = np.take_along_axis(rows["hands"], movers_first, axis=1) @ np.array([16, 1], np.int64)

    least = np.full(len(rows), 1 << 2 * _POINTS, np.int64)
    for images in symmetries:
        image = _moved(cows, images)
        np.minimum(least, image[:, 0] << _POINTS | image[:, 1], out=least)
    return np.asarray(in_hand << 2 * _POINTS | least)


def _moved(sets: NDArray[np.int64], images: NDArray[np.int64]) -> NDArray[np.int64]:
    """Moves bit i of each set to `images[i]`, by a table for each byte."""
    moved = np.zeros_like(sets)
    for first in range(0, len(images), 8):
        part = images[first : first + 8].astype(np.int64)
        table = (np.arange(256)[:, None] >> np.arange(len(part)) & 1) @ (1 << part)
        moved |= table[sets >> first & 255]
    return moved
