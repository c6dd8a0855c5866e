"""The atlas's scripts, on the binary of `cargo build`."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

import atlas
import draw_atlas


class Atlas(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.binary = ROOT / "target" / "debug" / "morabaraba"

    def test_a_game_is_solved_once_and_its_words_stay_text(self):
        game = {"name": "<b>A | b", "place": "", "source": "", "choices": "", "earlier": ""}
        atlas.add(self.folder / "games.csv", [{**game, "rules": "three-men"}])
        flags = ["--binary", self.binary, "--data", self.folder, "--only", "three-men"]
        command = [sys.executable, atlas.__file__, self.folder, *flags]
        printed = [subprocess.check_output(command, text=True) for _ in range(2)]
        self.assertEqual(printed, ["three-men: solved\n", ""])
        self.assertEqual(list((self.folder / "atlas").iterdir()), [])

        (row,) = atlas.read(self.folder / "results.csv")
        self.assertEqual([row[it] for it in ["win", "draw"]], ["d4", "c3 c5 e3 e5"])
        page = draw_atlas.page(self.folder, self.folder)
        self.assertIn("**&lt;b&gt;A &#124; b**", page)
        self.assertIn("White wins in 9 plies", page)

    def test_one_solve_gives_the_values_of_smaller_hands(self):
        program = atlas.Program(self.binary, self.folder / "tables", [], "sotho --cows 4")
        for _ in range(2):
            atlas.solve_hands(program, self.folder)
        games = atlas.read(ROOT / "tests" / "data" / "small_games.csv")
        expected = {row["rules"].removeprefix("--rules sotho --cows "): row for row in games}
        found = sorted(tuple(row.values()) for row in atlas.read(self.folder / "hands.csv"))
        three, handicap, four = (expected[cows]["outcome"] for cows in ["3", "4,3", "4"])
        self.assertEqual(found, [("3", "3", three), ("4", "3", handicap), ("4", "4", four)])

    def test_the_page_is_what_the_data_gives(self):
        pictures = self.folder / "atlas"
        pictures.mkdir()
        page = (ROOT / "docs" / "atlas.md").read_text(encoding="utf-8")
        self.assertEqual(draw_atlas.page(atlas.FOLDER, pictures), page)
