#!/usr/bin/env python3
"""Compare morabaraba's answers with CSV files of expected values.

Every file has a `rules` column of flags. Its other columns tell its kind:

  positions    position, outcome, and any of plies_to_shot, plies_to_end
  counts       mover, opponent, and any other columns of `stats --format csv`
  perft        position, depth, sequences
  small games  outcome, winning_first_moves, drawing_first_moves, and perhaps plies_to_end

A blank depth is not compared. Exit codes: 0 all that was compared agrees,
1 a disagreement or nothing compared, 2 a file or the binary could not be used.
"""

import argparse
import csv
import io
import json
import shlex
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]

MATERIAL = ("mover", "opponent", "mover_hand", "opponent_hand")
FIRST_MOVES = {"winning_first_moves": "win", "drawing_first_moves": "draw"}
DEPTH_ENDINGS = ("_to_shot", "_to_end")
VALUES = ("outcome", "wins", "draws", "losses", "sequences", *FIRST_MOVES)
MISSING_TABLE = 3


class Unusable(Exception):
    """A file or a run of the binary that nothing can be learnt from."""


@dataclass(frozen=True)
class Program:
    """The binary, under one set of rules."""

    binary: str
    flags: list[str]

    def run(self, *args: str, stdin: str = "") -> str:
        command = [self.binary, *args, *self.flags]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", check=False
        )
        # A batch reports its bad lines one by one, on standard output.
        if done.returncode not in (0, MISSING_TABLE) and not (stdin and done.stdout):
            raise Unusable(f"{shlex.join(command)}: {done.stderr.strip()}")
        return done.stdout


# Gives what the program finds for each row, or None where its table is missing.
Finder = Callable[[Program, list[Row]], Iterator[Row | None]]


def find_positions(program: Program, rows: list[Row]) -> Iterator[Row | None]:
    positions = "".join(row.get("position", "start") + "\n" for row in rows)
    lines = program.run("query", "--batch", "-", stdin=positions).splitlines()
    if len(lines) != len(rows):
        raise Unusable("every row needs one position")
    for answer in map(json.loads, lines):
        if "error" in answer:
            yield {"outcome": f"an error ({answer['error']})"}
        elif answer["outcome"] == "unknown":
            yield None
        else:
            found = {k: str(v) for k, v in answer.items() if isinstance(v, str | int)}
            moves = answer["moves"]
            if all(move["outcome"] != "unknown" for move in moves):
                for column, outcome in FIRST_MOVES.items():
                    names = (m["move"] for m in moves if m["outcome"] == outcome)
                    found[column] = " ".join(names)
            yield found


def find_counts(program: Program, rows: list[Row]) -> Iterator[Row | None]:
    def material(row: Row) -> tuple[str, ...]:
        return tuple(row.get(column, "0") for column in MATERIAL)

    stats = csv.DictReader(io.StringIO(program.run("stats", "--format", "csv")))
    solved = {material(row): row for row in stats}
    for row in rows:
        found = solved.get(material(row))
        yield found and {column: text for column, text in found.items() if text}


def find_perft(program: Program, rows: list[Row]) -> Iterator[Row | None]:
    for row in rows:
        output = program.run("perft", row["depth"], row["position"])
        yield {"sequences": output.split()[-1]}


def finder(columns: set[str]) -> Finder:
    kinds: list[tuple[set[str], Finder]] = [
        ({"position", "depth", "sequences"}, find_perft),
        ({"mover", "opponent", "wins"}, find_counts),
        ({"position", "outcome"}, find_positions),
        ({"outcome", *FIRST_MOVES}, find_positions),
    ]
    for needed, find in kinds:
        if needed | {"rules"} <= columns:
            return find
    raise Unusable("its columns are of no known kind: see --help")


def differences(expected: Row, found: Row, tally: Counter[str]) -> Iterator[str]:
    """Names the cells that differ, and counts those that the program has no value for."""
    for column, text in expected.items():
        if column not in VALUES and not (column.endswith(DEPTH_ENDINGS) and text):
            continue
        if column not in found:
            tally[column] += 1
        elif sorted(found[column].split()) != sorted(text.split()):
            yield f"{column} is {found[column]}, not {text}"


def read(path: Path) -> tuple[Finder, dict[str, dict[int, Row]]]:
    """The file's kind, and its rows by their rules and their line."""
    by_rules: dict[str, dict[int, Row]] = defaultdict(dict)
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        find = finder(set(reader.fieldnames or ()))
        for row in reader:
            if None in row or None in row.values():
                raise Unusable(f"line {reader.line_num} does not fit the header")
            by_rules[row["rules"]][reader.line_num] = row
    return find, by_rules


def compare(path: Path, binary: str, flags: list[str]) -> Counter[str]:
    """Prints each disagreement, then a summary. Gives the number of rows of each result."""
    find, by_rules = read(path)
    results: Counter[str] = Counter()
    uncompared: Counter[str] = Counter()
    for rules, rows in by_rules.items():
        program = Program(binary, [*rules.split(), *flags])
        answers = find(program, list(rows.values()))
        for (line, row), found in zip(rows.items(), answers, strict=True):
            if found is None:
                results["skipped"] += 1
            elif faults := list(differences(row, found, uncompared)):
                results["disagree"] += 1
                print(f"{path}:{line}: {'; '.join(faults)}")
            else:
                results["agree"] += 1
    print(
        f"{path}: {results['agree']} rows agree, {results['disagree']} disagree, "
        f"{results['skipped']} skipped for missing tables"
    )
    for column, count in uncompared.items():
        print(f"  {column} is not stored, and was skipped in {count} rows")
    return results


def default_binary() -> str:
    built = Path(__file__).resolve().parent.parent / "target" / "release"
    return shutil.which("morabaraba", path=built) or "morabaraba"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", metavar="CSV", type=Path, nargs="+")
    parser.add_argument("--db", help="the folder of tables (default: the binary's)")
    parser.add_argument(
        "--binary",
        default=default_binary(),
        help="the program (default: this checkout's release build, else the one on PATH)",
    )
    args = parser.parse_args()
    results: Counter[str] = Counter()
    for path in args.files:
        try:
            results += compare(path, args.binary, ["--db", args.db] if args.db else [])
        except (Unusable, OSError, UnicodeError, csv.Error) as error:
            print(f"error: {path}: {error}", file=sys.stderr)
            return 2
    if not results["agree"] and not results["disagree"]:
        print("error: nothing was compared: solve first, or check --db", file=sys.stderr)
    return 0 if results["agree"] and not results["disagree"] else 1


if __name__ == "__main__":
    sys.exit(main())
