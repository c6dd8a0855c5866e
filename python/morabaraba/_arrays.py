"""Positions and their labels as NumPy arrays, and as the bytes that the native half takes."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Rules

if TYPE_CHECKING:
    from ._native import _Columns

Arrays: TypeAlias = dict[str, NDArray[Any]]

# As src/rows.rs and src/labels.rs have them.
_ROW = np.dtype(
    [
        ("white", "<u4"),
        ("black", "<u4"),
        ("hands", "u1", 2),
        ("black_to_move", "?"),
        ("clock", "<u2"),
        ("bans", "<i2", 2),
    ]
)
_ROWS_AT_ONCE = 1 << 16


def rows_of(
    white: ArrayLike,
    black: ArrayLike,
    black_to_move: ArrayLike,
    hands: ArrayLike,
    clock: ArrayLike = 0,
    bans: ArrayLike = (-1, -1),
) -> NDArray[np.void]:
    white = _numbers("white", white, range(2**32))
    if white.ndim != 1:
        raise ValueError(f"white has the shape {white.shape}: give one number a position, (N,)")
    count = len(white)
    rows = np.empty(count, _ROW)
    rows["white"] = white
    rows["black"] = _numbers("black", black, range(2**32), (count,))
    rows["hands"] = _numbers("hands", hands, range(13), (count, 2), (2,))
    rows["black_to_move"] = _numbers("black_to_move", black_to_move, range(2), (count,), ())
    rows["clock"] = _numbers("clock", clock, range(2**16), (count,), ())
    rows["bans"] = _numbers("bans", bans, range(-1, 2**15), (count, 2), (2,))
    return rows


def positions_in(columns: "_Columns", rules: Rules) -> Arrays:
    """The arguments of `outcomes`, with the clock and the bans only where the rules have them."""
    rows = np.frombuffer(columns["rows"], _ROW)
    names = ["white", "black", "black_to_move", "hands", *rules._history]
    return {name: rows[name].copy() for name in names}


def empty_masks(rules: Rules, count: int) -> NDArray[np.uint8]:
    """Room for `legal` and `optimal`. Taking it first refuses too many rows before any work."""
    width = (len(rules.actions) + 7) // 8
    try:
        return np.zeros((2, count, width), np.uint8)
    except (MemoryError, ValueError):
        size = f"{count} rows take {2 * count * width / 2**30:,.0f} GiB"
        raise MemoryError(f"{size}: ask for fewer at a time, with a new seed for each") from None


def labels_in(columns: "_Columns", masks: NDArray[np.uint8]) -> Arrays:
    """Fills `masks`, and gives them with the other labels."""
    outcome, to_shot, to_end, counts = np.frombuffer(columns["labels"], "<i2").reshape(-1, 4).T
    rest = np.frombuffer(columns["choices"], "<u2")
    for first in range(0, len(counts), _ROWS_AT_ONCE):
        part = counts[first : first + _ROWS_AT_ONCE]
        rows = np.repeat(np.arange(first, first + len(part)), part)
        (actions, is_optimal), rest = np.divmod(rest[: len(rows)], 2), rest[len(rows) :]
        places, bits = rows * masks.shape[2] + actions // 8, 128 >> actions % 8
        np.bitwise_or.at(masks[0].reshape(-1), places, bits.astype(np.uint8))
        np.bitwise_or.at(masks[1].reshape(-1), places, (bits * is_optimal).astype(np.uint8))
    return {
        "outcome": outcome.astype(np.int8),
        "plies_to_shot": to_shot.copy(),
        "plies_to_end": to_end.copy(),
        "legal": masks[0],
        "optimal": masks[1],
    }


def _numbers(name: str, values: ArrayLike, fit: range, *shapes: tuple[int, ...]) -> NDArray[Any]:
    """Checks what packing would otherwise round, wrap or repeat in silence."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: drop those rows first")
    array, least, most = np.asarray(values), fit[0], fit[-1]
    kinds, wanted = ("biu", "booleans") if most == 1 else ("iu", "integers")
    # An empty list has no type of its own.
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} holds {array.dtype}: give {wanted} from {least} to {most}")
    if shapes and array.shape == (0,) == shapes[0][:1]:
        array = array.reshape(shapes[0])
    if shapes and array.shape not in shapes:
        fitting = " or ".join(map(str, shapes))
        raise ValueError(f"{name} has the shape {array.shape}: to fit white, give {fitting}")
    if array.size > 0 and not least <= int(array.min()) <= int(array.max()) <= most:
        outside = array.min() if int(array.min()) < least else array.max()
        raise ValueError(f"{name} holds {outside}: give {least} to {most}")
    return array
