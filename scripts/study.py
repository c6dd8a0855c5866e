#!/usr/bin/env python3
"""Solve a list of rule sets, one at a time, and save each one's first moves in data/study/.

It skips a rule set whose file exists, and an interrupted solve goes on where it stopped. One that
`solve` refuses is listed at the end, with exit code 1. draw_study.py shows the results.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "data" / "study"

READINGS = [
    "sotho",
    "sotho --all-in-mills none",
    "sotho --all-in-mills any",
    "sotho --centre-mills through",
]
FEWER_COWS = [f"sotho --cows {cows}" for cows in range(3, 9)]
# White gives up one cow more each time, until that loses.
HANDICAPS = [
    [f"{preset} --cows {white},12" for white in range(11, 2, -1)]
    for preset in ("twelve-men", "sotho")
]
OTHER_GAMES = ["tournament --shot-clock 10", "lasker"]

Outcomes = dict[str, str]
"""White's outcome after each first move, and under `start` before any."""


def path_of(rules: str, folder: Path) -> Path:
    return folder / (re.sub(r"[^a-z0-9]+", "-", rules.lower()).strip("-") + ".csv")


def saved(rules: str, folder: Path) -> Outcomes | None:
    if not path_of(rules, folder).exists():
        return None
    with path_of(rules, folder).open(newline="") as file:
        return {row["move"]: row["outcome"] for row in csv.DictReader(file)}


def up_to_first_loss(ladder: list[str], folder: Path) -> list[str]:
    for index, rules in enumerate(ladder):
        outcomes = saved(rules, folder)
        if outcomes is None or outcomes["start"] == "loss":
            return ladder[: index + 1]
    return ladder


def whole_study(folder: Path) -> list[str]:
    """The rule sets in the order of solving. Each handicap that is no loss adds the next."""
    handicaps = [rules for ladder in HANDICAPS for rules in up_to_first_loss(ladder, folder)]
    return FEWER_COWS + OTHER_GAMES + READINGS + handicaps


def solve(rules: str, binary: Path, db: str, limits: list[str]) -> Outcomes | None:
    flags = ["--rules", *rules.split(), "--db", db]
    job = ["--all", "--keep", "opening", "--depth", "none", *limits]
    if subprocess.call([binary, "solve", *job, *flags], stdout=sys.stderr) != 0:
        return None
    answer = json.loads(subprocess.check_output([binary, "query", "start", "--json", *flags]))
    moves = sorted((move["move"], move["outcome"]) for move in answer["moves"])
    return {"start": answer["outcome"], **dict(moves)}


def save(rules: str, outcomes: Outcomes, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    partial = path_of(rules, folder).with_suffix(".partial")
    with partial.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["rules", "move", "outcome"])
        writer.writerows([rules, *row] for row in outcomes.items())
    partial.replace(path_of(rules, folder))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", help="the folder of tables")
    parser.add_argument("rules", nargs="*", help='such as "sotho --cows 5" [default: the study]')
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "morabaraba")
    parser.add_argument("--results", type=Path, default=FOLDER, help="where the CSV files go")
    parser.add_argument("--memory", help="a cap for each solve, such as 16GiB")
    arguments = parser.parse_intermixed_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: run `cargo build --release`, or use --binary")
    folder, limits = arguments.results, ["--memory", arguments.memory] if arguments.memory else []

    refused: list[str] = []
    while True:
        wanted = arguments.rules or whole_study(folder)
        pending = [it for it in wanted if it not in refused and not path_of(it, folder).exists()]
        if not pending:
            break
        rules = pending[0]
        if outcomes := solve(rules, arguments.binary, arguments.db, limits):
            save(rules, outcomes, folder)
            print(f"{rules}: {outcomes['start']}", flush=True)
        else:
            refused.append(rules)
    for rules in refused:
        print(f"{rules}: not solved, for the reason above")
    return 1 if refused else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("stopped: the same command goes on from here")
