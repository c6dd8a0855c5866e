#!/usr/bin/env python3
"""Draw the turning points of Sotho's main line as docs/line.svg, and print the line.

The line is that of the opening book, so no tables are needed.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from panels import centre_of, empty_board, grid

ROOT = Path(__file__).resolve().parent.parent
PLACEMENTS = 24
COLOURS = ["white", "black"]
LEGEND = "The ring marks the cow that has just come, and the cross the cow that it shot"


def parts_of(ply: str) -> tuple[str, str, str]:
    """Where a cow comes from, where it goes, and what it shoots. A part may be empty."""
    step, _, shot = ply.partition("x")
    origin, _, to = step.rpartition("-")
    return origin, to, shot


def turning_points(line: list[str]) -> dict[int, str]:
    """What happens at each, by the index of its ply."""
    whites, blacks = ([i for i in range(first, len(line), 2) if "x" in line[i]] for first in (0, 1))
    points = {0: "the centre", 4: "after three moves", PLACEMENTS - 1: "the last placement"}
    points |= dict.fromkeys(blacks[:1], "Black's first shot")
    points |= dict(zip(whites[::4], ["the first shot", "seven cows left", "three cows left"]))
    points[len(line) - 1] = "the end"
    return points


def board(title: str, cows: dict[str, str], ply: str) -> str:
    parts = [empty_board("sotho", title)]
    _, to, shot = parts_of(ply)
    for point, colour in cows.items():
        x, y = centre_of(point)
        outline = 'stroke="#e69f00" stroke-width="3"' if point == to else 'stroke="black"'
        parts.append(f'<circle cx="{x}" cy="{y}" r="9" fill="{colour}" {outline}/>')
    if shot:
        x, y = centre_of(shot)
        parts.append(
            f'<path d="M{x - 7} {y - 7}l14 14m0-14l-14 14" stroke="#c00" stroke-width="3"/>'
        )
    return "".join(parts)


def picture(line: list[str]) -> str:
    points = turning_points(line)
    cows: dict[str, str] = {}
    panels = []
    for index, ply in enumerate(line):
        origin, to, shot = parts_of(ply)
        cows = {point: colour for point, colour in cows.items() if point not in (origin, shot)}
        cows[to] = COLOURS[index % 2]
        if index in points:
            number = f"{index // 2 + 1}{'...' if index % 2 else '.'}"
            panels.append(board(f"{number} {ply}: {points[index]}", cows, ply))
    return grid(panels, LEGEND)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "morabaraba")
    binary = parser.parse_args().binary
    if not binary.is_file():
        parser.error(f"{binary} is missing: run `cargo build --release`, or use --binary")
    with tempfile.TemporaryDirectory() as no_tables:
        query = [binary.resolve(), "query", "start", "--line", "--json", "--db", no_tables]
        line = json.loads(subprocess.check_output(query))["line"]
    (ROOT / "docs" / "line.svg").write_text(picture(line))
    print(*(f"{i // 2 + 1}. " + " ".join(line[i : i + 2]) for i in range(0, len(line), 2)))


if __name__ == "__main__":
    main()
