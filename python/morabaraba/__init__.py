"""A strong solver and endgame database for Morabaraba and other mill games.

>>> import morabaraba
>>> morabaraba.Tablebase().ranked_plies(morabaraba.Position())[0].ply
'd4'
"""

import importlib
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from ._keys import canonical_keys
    from ._tablebase import Tablebase
else:
    # These wait until they are used, so that the command starts without NumPy.
    _MODULES = {"Tablebase": "._tablebase", "canonical_keys": "._keys"}

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *_MODULES]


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
