"""A strong solver and endgame database for Morabaraba and other mill games.

>>> import morabaraba
>>> morabaraba.Tablebase().ranked_plies(morabaraba.Position())[0].ply
'd4'
"""

from ._keys import canonical_keys
from ._native import (
    Error,
    MissingTableError,
    Position,
    Progress,
    RankedPly,
    Rules,
    SolveError,
    TableError,
    Value,
    __version__,
    solve,
)
from ._tablebase import Tablebase

__all__ = [
    "Error",
    "MissingTableError",
    "Position",
    "Progress",
    "RankedPly",
    "Rules",
    "SolveError",
    "TableError",
    "Tablebase",
    "Value",
    "__version__",
    "canonical_keys",
    "solve",
]
