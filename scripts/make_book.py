#!/usr/bin/env python3
"""Write the opening book from solved tables.

The book is a copy of the tables of the first plies, whose bytes depend only on the rules, so
the same book comes from any folder in which these have been run:

    morabaraba solve --all --keep opening --rules sotho       (and twelve-men, and nine-men)
"""

import argparse
import struct
import sys
from pathlib import Path

# The same number as BOOK_PLIES in src/store/book.rs. One ply more would take four times the room.
PLIES = 8
MOST_BYTES = 3_000_000
GAMES = {
    "sotho": ("sotho_cows-12_shoot-last-three", 12),
    "twelve-men": ("diagonal_cows-12_shoot-any", 12),
    "nine-men": ("plain_cows-9_shoot-any", 9),
}


def table_names(cows: int) -> list[str]:
    """Every layer of every ply in the book. With so many in hand, no layer is too small."""
    names = []
    for placed in range(PLIES + 1):
        to_come = 2 * cows - placed
        hands = f"hands-{(to_come + 1) // 2:02}-{to_come // 2:02}"
        names += [f"{hands}_cows-{on_board:02}.outcomes" for on_board in range(placed + 1)]
    return names


def field(content: bytes) -> bytes:
    return struct.pack("<I", len(content)) + content


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("db", type=Path, help="the folder of tables")
    default = Path(__file__).resolve().parent.parent / "data" / "openings.book"
    parser.add_argument("--output", type=Path, default=default, help="default: data/openings.book")
    arguments = parser.parse_args()

    book = b"MORABOOK" + struct.pack("<I", 1)
    for preset, (folder, cows) in GAMES.items():
        for name in table_names(cows):
            path = arguments.db / folder / name
            if not path.is_file():
                sys.exit(f"{path} is missing: run `morabaraba solve --all --rules {preset}`")
            book += field(f"{folder}/{name}".encode()) + field(path.read_bytes())
    if len(book) > MOST_BYTES:
        sys.exit(f"the book would take {len(book)} bytes, more than {MOST_BYTES}: lower PLIES")
    arguments.output.write_bytes(book)
    print(f"wrote {len(book)} bytes to {arguments.output}")


if __name__ == "__main__":
    main()
