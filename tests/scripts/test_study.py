"""The study's scripts, on the binary of `cargo build`: python3 -m unittest discover tests/scripts"""

import csv
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

import draw_study
import study


class Study(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.db, self.results = Path(folder.name, "tables"), Path(folder.name, "results")
        self.results.mkdir()

    def run_study(self, *arguments):
        binary = ROOT / "target" / "debug" / "morabaraba"
        flags = ["--binary", binary, "--results", self.results]
        command = [sys.executable, study.__file__, self.db, *arguments, *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_saves_the_expected_first_moves_and_then_skips_them(self):
        rules = "sotho --cows 4,3"
        with (ROOT / "tests" / "data" / "small_games.csv").open() as file:
            [expected] = [row for row in csv.DictReader(file) if row["rules"].endswith(rules)]
        self.assertEqual(self.run_study(rules).stdout, f"{rules}: {expected['outcome']}\n")
        saved = study.saved(rules, self.results)
        self.assertEqual(saved.pop("start"), expected["outcome"])
        for outcome, column in [("win", "winning_first_moves"), ("draw", "drawing_first_moves")]:
            moves = {move for move in saved if saved[move] == outcome}
            self.assertEqual(moves, set(expected[column].split()))
        again = self.run_study(rules)
        self.assertEqual((again.returncode, again.stderr), (0, ""))
        self.assertEqual(self.run_study("sotho --cows 4.3").returncode, 1)

    def test_lists_what_is_refused_and_goes_on(self):
        done = self.run_study("sotho", "sotho --cows 2", "nine-men --cows 3", "--memory", "40MiB")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, "sotho: not solved: .*memory")
        self.assertRegex(done.stdout, "sotho --cows 2: not solved: .*3 to 12")
        self.assertEqual([path.name for path in self.results.iterdir()], ["nine-men_cows_3.csv"])

    def test_an_empty_file_is_solved_again(self):
        study.path_of("nine-men --cows 3", self.results).touch()
        self.assertEqual(self.run_study("nine-men --cows 3").returncode, 0)
        self.assertEqual(len(study.saved("nine-men --cows 3", self.results)), 25)

    def test_handicaps_grow_until_one_loses(self):
        ladder = study.HANDICAPS[0]
        study.save(ladder[0], {"start": "draw"}, self.results)
        self.assertEqual(study.up_to_first_loss(ladder, self.results), ladder[:2])
        study.save(ladder[1], {"start": "loss"}, self.results)
        self.assertEqual(study.up_to_first_loss(ladder, self.results), ladder[:2])

    def test_the_published_table_and_picture_follow_from_the_data(self):
        results = draw_study.committed_results()
        self.assertIn(draw_study.table(results), (ROOT / "RESULTS.md").read_text())
        self.assertEqual(draw_study.picture(results), (ROOT / "docs" / "study.svg").read_text())
