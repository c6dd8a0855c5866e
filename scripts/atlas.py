#!/usr/bin/env python3
"""Solve the games of data/atlas/games.csv, the cheapest first, and save each one's first moves.

It also finds the value of twelve-men for every pair of hands. Nothing that is saved is solved again,
and an interrupted solve goes on where it stopped. Each game's tables are sampled by `verify`, and
then removed. draw_atlas.py writes the page.
"""

import argparse
import csv
import functools
import io
import json
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import study

FOLDER = study.ROOT / "data" / "atlas"
OUTCOMES = ["win", "draw", "loss"]
HANDS = range(3, 13)
LEAST_SOLVE = ["--all", "--keep", "opening", "--depth", "none"]
SAMPLE = "100000"
# `length` takes several solves, so it is run only after a quick one.
MOST_SECONDS_FOR_LENGTH = 30

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    if not path.exists():
        return []
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def add(path: Path, rows: list[Row]) -> None:
    if not rows:
        return
    partial = path.with_suffix(".partial")
    with partial.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(read(path) + rows)
    partial.replace(path)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Program:
    """The binary, under one set of rules."""

    binary: Path
    db: Path
    limits: list[str]
    rules: str

    def run(self, *words: str, codes: tuple[int, ...] = (0,)) -> str:
        command = [str(self.binary), *words, "--db", str(self.db), "--rules", *self.rules.split()]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in codes:
            reason = done.stderr.strip().rpartition("error: ")[2]
            raise study.Refused(f"{words[0]}: {reason or 'it was killed'}")
        return done.stdout

    def cost(self) -> float:
        steps = json.loads(self.run("plan", "--json", *LEAST_SOLVE, codes=(0, 1)))["steps"]
        return float(sum(step["seconds"] for step in steps))

    def solve(self) -> float:
        """Gives the CPU seconds of the solve, without its check."""
        started = cpu_seconds()
        self.run("solve", *LEAST_SOLVE, *self.limits)
        seconds = cpu_seconds() - started
        self.run("verify", "--sample", SAMPLE)
        return seconds

    def result(self, cpu: str = "") -> Row | None:
        """What the tables or the opening book say, if they know every first move."""
        answer = json.loads(self.run("query", "start", "--json", codes=(0, 3)))
        outcomes = {move["move"]: move["outcome"] for move in answer["moves"]}
        outcomes["start"] = answer["outcome"]
        if "unknown" in outcomes.values():
            return None
        return result(self.rules, outcomes, str(answer["plies_to_end"] or ""), cpu)


def result(rules: str, outcomes: study.Outcomes, length: str = "", cpu: str = "") -> Row:
    moves = sorted(move for move in outcomes if move != "start")
    by_outcome = {it: " ".join(m for m in moves if outcomes[m] == it) for it in OUTCOMES}
    row = {"rules": rules, "value": outcomes["start"], "plies_to_end": length}
    return {**row, **by_outcome, "cpu_seconds": cpu}


def solve_game(program: Program, folder: Path) -> None:
    is_resumed = program.db.exists()
    seconds = program.solve()
    if seconds < MOST_SECONDS_FOR_LENGTH and not is_resumed:
        # It refuses rules with a clock or a ban.
        program.run("length", *program.limits, codes=(0, 2))
    row = program.result("" if is_resumed else f"{seconds:.1f}")
    if row is None:
        raise study.Refused("the tables lack a first move")
    add(folder / "results.csv", [row])
    shutil.rmtree(program.db)


def saved_hands(folder: Path) -> set[tuple[int, int]]:
    return {(int(row["white"]), int(row["black"])) for row in read(folder / "hands.csv")}


def solve_hands(program: Program, folder: Path) -> None:
    """Saves the value of the empty board with every pair of hands that the game goes through.

    Tables know no colours, so the pairs at Black's turns are games too.
    """
    program.solve()
    columns = dict(zip(["wins", "draws", "losses"], OUTCOMES, strict=True))
    saved, found = saved_hands(folder), []
    for row in csv.DictReader(io.StringIO(program.run("stats", "--format", "csv"))):
        white, black = int(row["mover_hand"]), int(row["opponent_hand"])
        is_start = row["mover"] == row["opponent"] == "0" and white in HANDS and black in HANDS
        if is_start and (white, black) not in saved:
            value = next(columns[it] for it in columns if row[it] == "1")
            found.append({"white": str(white), "black": str(black), "value": value})
    add(folder / "hands.csv", found)
    if len(saved) + len(found) == len(HANDS) ** 2:
        shutil.rmtree(program.db)


Task = tuple[Program, Callable[[], None]]


def tasks(program_for: Callable[[str, str], Program], folder: Path) -> list[Task]:
    """What is left to solve. What the book or the study knows is saved at once."""
    found: list[Task] = []
    saved = {row["rules"] for row in read(folder / "results.csv")}
    for game in read(folder / "games.csv"):
        if (rules := game["rules"]) in saved:
            continue
        saved.add(rules)
        program = program_for(quote(game["name"], safe=" ")[:100], rules)
        studied = study.saved(rules, study.FOLDER) if "--board" not in rules else None
        known = program_for("book", rules).result() or studied and result(rules, studied)
        if known:
            add(folder / "results.csv", [known])
        else:
            found.append((program, functools.partial(solve_game, program, folder)))

    hands = saved_hands(folder)
    for white in HANDS:
        if (white, HANDS[-1]) not in hands:
            program = program_for("hands", f"twelve-men --cows {white},{HANDS[-1]}")
            found.append((program, functools.partial(solve_hands, program, folder)))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path, help="a folder for the tables, in which it uses atlas/")
    parser.add_argument("--binary", type=Path, default=study.ROOT / "target/release/morabaraba")
    parser.add_argument("--data", type=Path, default=FOLDER, help="the folder of games.csv")
    parser.add_argument("--only", default="", help="solve only the rules that hold this text")
    parser.add_argument("--memory", help="a budget for each solve, such as 16GiB")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: run `cargo build --release`, or use --binary")
    if not read(arguments.data / "games.csv"):
        parser.error(f"{arguments.data} has no games.csv: give --data a folder with one")
    limits = ["--memory", arguments.memory] if arguments.memory else []

    def program_for(name: str, rules: str) -> Program:
        return Program(arguments.binary.resolve(), arguments.db / "atlas" / name, limits, rules)

    left = [it for it in tasks(program_for, arguments.data) if arguments.only in it[0].rules]
    status = 0
    for program, task in sorted(left, key=lambda it: it[0].cost()):
        try:
            task()
            print(f"{program.rules}: solved", flush=True)
        except study.Refused as reason:
            print(f"{program.rules}: not solved: {reason}", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except study.Refused as refusal:
        sys.exit(f"games.csv has rules that the program refuses: {refusal}")
    except KeyboardInterrupt:
        sys.exit("stopped: the same command goes on from here")
