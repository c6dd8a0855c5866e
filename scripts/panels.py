"""SVG pictures that are a grid of small boards."""

import math
from collections.abc import Callable
from html import escape
from pathlib import Path

STEP, PANEL, COLUMNS = 24, 200, 4

BOARDS = Path(__file__).resolve().parent.parent / "data" / "boards"
BOARD_OF_PRESET = {
    "sotho": "sotho",
    "twelve-men": "diagonal",
    "tournament": "diagonal",
    "nine-men": "plain",
    "lasker": "plain",
    "three-men": "one-ring",
    "five-men": "two-rings",
    "six-men": "two-rings",
    "seven-men": "two-rings-centre",
}
COLOURS = {"win": "#e69f00", "draw": "#dddddd", "loss": "#56b4e9"}
STYLE = 'font-family="sans-serif" font-size="12" text-anchor="middle"'


def lines_of(rules: str) -> list[list[str]]:
    """For rules as the program writes them."""
    words = rules.split()
    board = words[words.index("--board") + 1] if "--board" in words else BOARD_OF_PRESET[words[0]]
    if board[1].isdigit():
        return [line.split("-") for line in board.split(",")]
    rows = (BOARDS / f"{board}.board").read_text().splitlines()
    return [row.split() for row in rows if row and not row.startswith("#")]


def centre_of(point: str) -> tuple[int, int]:
    return 28 + STEP * "abcdefg".index(point[0]), 40 + STEP * (7 - int(point[1]))


Layout = Callable[[str], tuple[int, int]]


def square_layout(rows: str) -> Layout:
    """Draws a board as a square grid. Its rows go from the top, as in `a7 d7/a1 d1`."""
    cells = [row.split() for row in rows.split("/")]
    step = 6 * STEP // (len(cells) - 1)
    left, top = centre_of("a7")
    centres = {
        point: (left + step * x, top + step * y)
        for y, row in enumerate(cells)
        for x, point in enumerate(row)
    }
    return centres.__getitem__


def empty_board(rules: str, title: str, layout: Layout = centre_of) -> str:
    parts = [f'<text x="{PANEL // 2}" y="20">{escape(title)}</text>']
    for line in lines_of(rules):
        corners = " ".join("{},{}".format(*layout(point)) for point in line)
        parts.append(f'<polyline points="{corners}" fill="none" stroke="#777"/>')
    return "".join(parts)


def first_moves(
    rules: str, title: str, outcomes: dict[str, str], layout: Layout = centre_of
) -> str:
    """The board, with W, D or L on each point that `outcomes` names."""
    parts = [empty_board(rules, title, layout)]
    for move, outcome in outcomes.items():
        if move != "start":
            x, y = layout(move)
            parts.append(f'<circle cx="{x}" cy="{y}" r="9" fill="{COLOURS[outcome]}"/>')
            parts.append(f'<text x="{x}" y="{y + 4}">{outcome[0].upper()}</text>')
    return "".join(parts)


def picture(width: int, height: int, parts: list[str]) -> str:
    start = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {STYLE}>'
    ground = f'<rect width="{width}" height="{height}" fill="white"/>'
    return "\n".join([start, ground, *parts, "</svg>", ""])


def grid(panels: list[str], legend: str) -> str:
    width, height = COLUMNS * PANEL, math.ceil(len(panels) / COLUMNS) * PANEL + STEP
    parts = []
    for index, panel in enumerate(panels):
        row, column = divmod(index, COLUMNS)
        parts.append(f'<g transform="translate({PANEL * column} {PANEL * row})">{panel}</g>')
    parts.append(f'<text x="{width // 2}" y="{height - 8}">{legend}</text>')
    return picture(width, height, parts)
