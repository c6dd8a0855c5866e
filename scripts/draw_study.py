#!/usr/bin/env python3
"""Redraw the study's table in RESULTS.md, and docs/study.svg, from the files of study.py."""

import argparse

import study
from panels import first_moves, grid
from study import FOLDER, ROOT, Outcomes

START, END = "<!-- scripts/draw_study.py writes this table -->\n", "<!-- end of the table -->"
LEGEND = "After placing the first cow there, White wins (W), draws (D) or loses (L)"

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


def picture(results: Results) -> str:
    boards = [first_moves(rules, rules, moves) for rules, moves in results.items() if moves]
    return grid(boards, LEGEND)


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
