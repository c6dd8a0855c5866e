#!/usr/bin/env python3
"""Write docs/atlas.md and its pictures, from the files in data/atlas."""

import argparse
import re
from html import escape
from pathlib import Path

from atlas import FOLDER, HANDS, OUTCOMES, Row, read
from panels import PANEL, centre_of, first_moves, picture, square_layout
from study import ROOT

VALUES = {"win": "White wins", "draw": "draw", "loss": "Black wins"}

PAGE = """\
# An atlas of the mill family

<!-- scripts/draw_atlas.py writes this page -->

Each picture shows White's outcome after placing the first cow on that point: a win (W), a draw (D) or a loss (L). To play or
solve a game, give its flags to `--rules`. [rules.md](rules.md) explains them.

The traditional rules are our reading of the Ludii game descriptions in gdrtodd/gavel (commit 1a849c3b). The sources are those
that Ludii cites, and we have not opened them. Points are named [as on the Sotho board](rules.md#boards), so a triangle is drawn
with bent lines.

## The games

| game, place and source | flags, and our choices | first moves | value | earlier solution |
|---|---|---|---|---|
{games}
`scripts/atlas.py` solves each with `--keep opening`, checks a sample with `verify`, and saves the result in `data/atlas`.
A game that is in the opening book or [the study](../RESULTS.md#how-the-rules-change-the-answer) is taken from there.
{unsolved}
## Twelve men, by the cows in hand

White's outcome in `twelve-men --cows W,B`. A row is White's hand, and a column Black's.{gaps}

{hands}
## Games that the options cannot express

| game | place | the rule that is lacking |
|---|---|---|
{beyond}"""


def text(words: str) -> str:
    """Keeps `words` from being read as HTML or Markdown."""
    return re.sub(r"[|*_`\[\]\\\n]", lambda it: f"&#{ord(it[0])};", escape(words, quote=False))


def line(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |\n"


def flags(rules: str) -> str:
    """A long list of lines is folded away."""
    code = f"<code>{text(rules)}</code>"
    short = re.sub(r"--board \w\d\S+", "--board …", rules)
    summary = f"<summary><code>{text(short)}</code></summary>"
    return code if short == rules else f"<details>{summary}{code}</details>"


def game_line(game: Row, result: Row, pictures: Path) -> str:
    name = re.sub(r"\W+", "-", game["name"].split(";")[0].lower()).strip("-") + ".svg"
    outcomes = {move: outcome for outcome in OUTCOMES for move in result[outcome].split()}
    layout = square_layout(game["grid"]) if game.get("grid") else centre_of
    panel = first_moves(game["rules"], "", outcomes, layout)
    (pictures / name).write_text(picture(PANEL, PANEL, [panel]))
    moves = "; ".join(f"{it}: {result[it]}" for it in OUTCOMES if result[it])
    length = f" in {result['plies_to_end']} plies" if result["plies_to_end"] else ""
    about = [f"**{text(game['name'])}**", text(game["place"]), text(game["source"])]
    return line(
        [
            "<br>".join(filter(None, about)),
            "<br>".join(filter(None, [flags(game["rules"]), text(game["choices"])])),
            f'<img src="{pictures.name}/{name}" width="{PANEL}" alt="{moves}">',
            VALUES[result["value"]] + length,
            text(game["earlier"]) or "we found none",
        ]
    )


def page(data: Path, pictures: Path) -> str:
    results = {row["rules"]: row for row in read(data / "results.csv")}
    games = read(data / "games.csv")
    solved = [
        game_line(it, results[it["rules"]], pictures) for it in games if it["rules"] in results
    ]
    left = [it for it in games if it["rules"] not in results]
    unsolved = "".join(
        line([text(it["name"]), text(it["place"]), flags(it["rules"])]) for it in left
    )
    heading = "\nThese have not been solved yet:\n\n| game | place | flags |\n|---|---|---|\n"

    values = {(int(it["white"]), int(it["black"])): it["value"] for it in read(data / "hands.csv")}
    rows = [[f"**{w}**", *(values.get((w, b), "") for b in HANDS)] for w in HANDS]
    hands = [["", *map(str, HANDS)], ["---"] * (1 + len(HANDS)), *rows]
    beyond = [[text(cell) for cell in game.values()] for game in read(data / "beyond.csv")]
    return PAGE.format(
        games="".join(solved),
        unsolved=unsolved and heading + unsolved,
        gaps="" if len(values) == len(HANDS) ** 2 else " An empty cell has not been solved yet.",
        hands="".join(map(line, hands)),
        beyond="".join(map(line, beyond)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=FOLDER, help="the folder of games.csv")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", help="where the page goes")
    arguments = parser.parse_args()
    pictures = arguments.docs / "atlas"
    pictures.mkdir(parents=True, exist_ok=True)
    (arguments.docs / "atlas.md").write_text(page(arguments.data, pictures), encoding="utf-8")


if __name__ == "__main__":
    main()
