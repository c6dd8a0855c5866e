#!/usr/bin/env python3
"""Solve a list of rule sets, one at a time, and save each one's first moves in data/study/.

A saved rule set is not solved again, and an interrupted solve goes on where it stopped. One that
`solve` refuses is listed at the end, with exit code 1. draw_study.py shows the results.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "data" / "study"

READINGS = [
    "sotho --all-in-mills none",
    "sotho --all-in-mills any",
    "sotho --centre-mills through",
]
FEWER_COWS = [f"sotho --cows {cows}" for cows in range(3, 12)]
# White gives up one cow more each time, until that loses.
HANDICAPS = [
    [f"{preset} --cows {white},12" for white in range(11, 2, -1)]
    for preset in ("twelve-men", "sotho")
]
OTHER_GAMES = ["tournament --shot-clock 10", "lasker"]

Outcomes = dict[str, str]
"""White's outcome after each first move, and under `start` before any."""


def path_of(rules: str, folder: Path) -> Path:
    name = re.sub(r"\s+-*", "_", rules.strip().lower())
    return folder / (quote(name, safe=",") + ".csv")


def saved(rules: str, folder: Path) -> Outcomes | None:
    if not path_of(rules, folder).exists():
        return None
    with path_of(rules, folder).open(newline="") as file:
        outcomes = {row.get("move", ""): row.get("outcome", "") for row in csv.DictReader(file)}
    return outcomes if "start" in outcomes else None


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


class Refused(Exception):
    """`solve` failed, for the reason given."""


def solve(rules: str, binary: Path, db: str, limits: list[str]) -> Outcomes:
    flags = ["--rules", *rules.split(), "--db", db]
    command = [str(binary), "solve", "--all", "--keep", "opening", "--depth", "none"]
    reason = "it was killed"
    with subprocess.Popen(
        command + limits + flags, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        for line in run.stdout or []:
            print(line, end="", file=sys.stderr)
            reason = line.removeprefix("error:").strip() if line.startswith("error:") else reason
    if run.returncode != 0:
        raise Refused(reason)
    answer = json.loads(subprocess.check_output([binary, "query", "start", "--json", *flags]))
    moves = sorted((move["move"], move["outcome"]) for move in answer["moves"])
    return {"start": answer["outcome"], **dict(moves)}


def save(rules: str, outcomes: Outcomes, folder: Path) -> None:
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
    parser.add_argument("--memory", help="a budget for each solve, such as 16GiB")
    arguments = parser.parse_intermixed_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: run `cargo build --release`, or use --binary")
    folder, limits = arguments.results, ["--memory", arguments.memory] if arguments.memory else []

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot use {folder}: {error.strerror}. Give --results a folder")

    visited: set[str] = set()
    refused: dict[str, Refused] = {}
    while pending := [it for it in arguments.rules or whole_study(folder) if it not in visited]:
        rules = pending[0]
        visited.add(rules)
        try:
            if not (outcomes := saved(rules, folder)):
                outcomes = solve(rules, arguments.binary.resolve(), arguments.db, limits)
                save(rules, outcomes, folder)
            print(f"{rules}: {outcomes['start']}", flush=True)
        except Refused as reason:
            refused[rules] = reason
    for rules, refusal in refused.items():
        print(f"{rules}: not solved: {refusal}")
    return 1 if refused else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("stopped: the same command goes on from here")
