#!/usr/bin/env python3
"""Write the counts of the whole games to data/, and draw docs/plies.svg from them.

Run `morabaraba solve --all --rules PRESET` for each first. It prints the Sotho game's shares by
ply, for RESULTS.md.
"""

import argparse
import csv
import io
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLACEMENTS = {"sotho": 24, "twelve-men": 24, "tournament": 24, "nine-men": 18}
COLOURS = {"White wins": "#e69f00", "drawn": "#bbbbbb", "Black wins": "#0072b2"}
BAR, HEIGHT, LEFT, PANEL = 24, 120, 50, 175

Shares = list[float]


def shares_by_ply(counts: str, placements: int) -> list[Shares]:
    """The shares that White wins, draws and loses after each number of placements."""
    totals: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    for row in csv.DictReader(io.StringIO(counts)):
        placed = placements - int(row["mover_hand"]) - int(row["opponent_hand"])
        # With empty hands, White is to move, as after the last placement.
        columns = ["wins", "draws", "losses"][:: -1 if placed % 2 else 1]
        totals[placed] = [sum_ + int(row[name]) for sum_, name in zip(totals[placed], columns)]
    return [[count / sum(totals[ply]) for count in totals[ply]] for ply in range(placements + 1)]


def text(x: float, y: float, words: object, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def panel(preset: str, plies: list[Shares], top: int) -> list[str]:
    parts = [text(LEFT, top - 8, preset)]
    parts += [text(LEFT - 6, top + 10, "100%", "end"), text(LEFT - 6, top + HEIGHT, "0%", "end")]
    for ply, shares in enumerate(plies):
        x, y = LEFT + BAR * ply, float(top + HEIGHT)
        for share, colour in zip(shares, COLOURS.values()):
            y -= HEIGHT * share
            size = f'width="{BAR - 2}" height="{HEIGHT * share:.1f}"'
            parts.append(f'<rect x="{x}" y="{y:.1f}" {size} fill="{colour}"/>')
        parts.append(text(x + BAR / 2 - 1, top + HEIGHT + 15, ply, "middle"))
    return parts


def picture(games: dict[str, list[Shares]]) -> str:
    width, height = LEFT + 25 * BAR + 10, 40 + PANEL * len(games)
    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    parts.append(text(LEFT, 20, "Positions by the placements made"))
    for index, (label, colour) in enumerate(COLOURS.items()):
        x = 350 + 100 * index
        parts += [f'<rect x="{x}" y="9" width="12" height="12" fill="{colour}"/>']
        parts += [text(x + 16, 20, label)]
    for index, (preset, plies) in enumerate(games.items()):
        parts += panel(preset, plies, 60 + PANEL * index)
    style = 'font-family="sans-serif" font-size="12"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {style}>'
    return "\n".join([start, *parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", help="the folder of tables")
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "morabaraba")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: run `cargo build --release`, or use --binary")

    games = {}
    for preset, placements in PLACEMENTS.items():
        command = [arguments.binary.resolve(), "stats", "--format", "csv", "--rules", preset]
        counts = subprocess.check_output([*command, "--db", arguments.db], text=True)
        if f"\n0,0,{placements // 2},{placements // 2}," not in counts:
            parser.exit(1, f"the empty board is missing: run `solve --all --rules {preset}`\n")
        (ROOT / "data" / f"counts-{preset}.csv").write_text(counts)
        games[preset] = shares_by_ply(counts, placements)
    (ROOT / "docs" / "plies.svg").write_text(picture(games))

    print("| placements made | White wins | drawn | Black wins |\n|---|---|---|---|")
    for ply, shares in enumerate(games["sotho"]):
        print(f"| {ply} | " + " | ".join(f"{share:.1%}" for share in shares) + " |")


if __name__ == "__main__":
    main()
