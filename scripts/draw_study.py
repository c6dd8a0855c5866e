#!/usr/bin/env python3
"""Redraw the study's table in RESULTS.md, and docs/study.svg, from the files of study.py."""

import argparse
import math
from html import escape

import study
from study import FOLDER, ROOT, Outcomes

START, END = "<!-- scripts/draw_study.py writes this table -->\n", "<!-- end of the table -->"
COLOURS = {"win": "#e69f00", "draw": "#dddddd", "loss": "#56b4e9"}
LEGEND = "After placing the first cow there, White wins (W), draws (D) or loses (L)"
STEP, PANEL, COLUMNS = 24, 200, 4

RINGS = ["a7 g7 g1 a1 a7", "b6 f6 f2 b2 b6", "c5 e5 e3 c3 c5"]
HALF_MIDLINES = ["a4 c4", "e4 g4", "d7 d5", "d3 d1"]
SOTHO_LINES = [*RINGS, "a4 g4", "d7 d1", "a7 b6", "g7 f6", "g1 f2", "a1 b2"]
DIAGONAL_LINES = [*RINGS, *HALF_MIDLINES, "a7 c5", "g7 e5", "g1 e3", "a1 c3"]
PLAIN_LINES = [*RINGS, *HALF_MIDLINES]
LINES = {"sotho": SOTHO_LINES, "twelve-men": DIAGONAL_LINES, "tournament": DIAGONAL_LINES}

# One point of each class under the square's symmetries.
CLASSES = ["a7", "b6", "c5", "d7", "d6", "d5", "d4"]

Results = dict[str, Outcomes | None]
"""By rule set, with None for one that has not been run."""


def committed_results() -> Results:
    return {rules: study.saved(rules, FOLDER) for rules in study.whole_study(FOLDER)}


def table(results: Results) -> str:
    rows = [["`--rules`", "White's value", *CLASSES], ["---"] * (2 + len(CLASSES))]
    for rules, outcomes in results.items():
        value = f"**{outcomes['start']}**" if outcomes else "not run"
        rows.append([f"`{rules}`", value, *((outcomes or {}).get(it, "") for it in CLASSES)])
    return "".join("| " + " | ".join(row) + " |\n" for row in rows)


def centre_of(point: str) -> tuple[int, int]:
    return 28 + STEP * "abcdefg".index(point[0]), 40 + STEP * (7 - int(point[1]))


def board(rules: str, outcomes: Outcomes) -> list[str]:
    parts = [f'<text x="{PANEL // 2}" y="20">{escape(rules)}</text>']
    for line in LINES.get(rules.split()[0], PLAIN_LINES):
        corners = " ".join("{},{}".format(*centre_of(point)) for point in line.split())
        parts.append(f'<polyline points="{corners}" fill="none" stroke="#777"/>')
    for move, outcome in outcomes.items():
        if move != "start":
            x, y = centre_of(move)
            parts.append(f'<circle cx="{x}" cy="{y}" r="9" fill="{COLOURS[outcome]}"/>')
            parts.append(f'<text x="{x}" y="{y + 4}">{outcome[0].upper()}</text>')
    return parts


def picture(results: Results) -> str:
    solved = {rules: outcomes for rules, outcomes in results.items() if outcomes}
    width, height = COLUMNS * PANEL, math.ceil(len(solved) / COLUMNS) * PANEL + STEP
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {style}>']
    parts.append(f'<rect width="{width}" height="{height}" fill="white"/>')
    for index, (rules, outcomes) in enumerate(solved.items()):
        row, column = divmod(index, COLUMNS)
        place = f"translate({PANEL * column} {PANEL * row})"
        parts.append(f'<g transform="{place}">' + "".join(board(rules, outcomes)) + "</g>")
    parts.append(f'<text x="{width // 2}" y="{height - 8}">{LEGEND}</text>')
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.parse_args()
    results = committed_results()
    page = ROOT / "RESULTS.md"
    before, _, rest = page.read_text().partition(START)
    _, end, after = rest.partition(END)
    if not end:
        parser.exit(1, f"RESULTS.md lacks the table's marks: restore {START.strip()} and {END}\n")
    page.write_text(before + START + table(results) + END + after)
    (ROOT / "docs" / "study.svg").write_text(picture(results))


if __name__ == "__main__":
    main()
