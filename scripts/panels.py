"""SVG pictures that are a grid of small boards."""

import math
from html import escape

STEP, PANEL, COLUMNS = 24, 200, 4

RINGS = ["a7 g7 g1 a1 a7", "b6 f6 f2 b2 b6", "c5 e5 e3 c3 c5"]
HALF_MIDLINES = ["a4 c4", "e4 g4", "d7 d5", "d3 d1"]
SOTHO_LINES = [*RINGS, "a4 g4", "d7 d1", "a7 b6", "g7 f6", "g1 f2", "a1 b2"]
DIAGONAL_LINES = [*RINGS, *HALF_MIDLINES, "a7 c5", "g7 e5", "g1 e3", "a1 c3"]
PLAIN_LINES = [*RINGS, *HALF_MIDLINES]
LINES = {"sotho": SOTHO_LINES, "twelve-men": DIAGONAL_LINES, "tournament": DIAGONAL_LINES}


def centre_of(point: str) -> tuple[int, int]:
    return 28 + STEP * "abcdefg".index(point[0]), 40 + STEP * (7 - int(point[1]))


def empty_board(preset: str, title: str) -> str:
    parts = [f'<text x="{PANEL // 2}" y="20">{escape(title)}</text>']
    for line in LINES.get(preset, PLAIN_LINES):
        corners = " ".join("{},{}".format(*centre_of(point)) for point in line.split())
        parts.append(f'<polyline points="{corners}" fill="none" stroke="#777"/>')
    return "".join(parts)


def grid(panels: list[str], legend: str) -> str:
    width, height = COLUMNS * PANEL, math.ceil(len(panels) / COLUMNS) * PANEL + STEP
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {style}>']
    parts.append(f'<rect width="{width}" height="{height}" fill="white"/>')
    for index, panel in enumerate(panels):
        row, column = divmod(index, COLUMNS)
        parts.append(f'<g transform="translate({PANEL * column} {PANEL * row})">{panel}</g>')
    parts.append(f'<text x="{width // 2}" y="{height - 8}">{legend}</text>')
    return "\n".join([*parts, "</svg>", ""])
