"""The command that the wheel holds, and boards from files."""

import json
import pickle
import signal
import subprocess
import sys
from pathlib import Path

from support import WithFolder

from morabaraba import Position, Rules

COMMAND = Path(sys.executable).with_name("morabaraba")


class Command(WithFolder):
    def run_command(self, *words):
        words = [COMMAND, *words, "--db", self.folder]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    def test_it_solves_queries_and_gives_the_exit_codes(self):
        query = ["query", "start", "--json", "--rules", "three-men"]
        self.assertEqual(self.run_command(*query).returncode, 3)
        self.assertEqual(self.run_command("solve", "--all", "--rules", "three-men").returncode, 0)
        self.assertEqual(json.loads(self.run_command(*query).stdout)["outcome"], "win")
        refused = self.run_command("query", "--no-such-flag")
        self.assertEqual((refused.returncode, "morabaraba query" in refused.stderr), (2, True))

    def test_ctrl_c_ends_it(self):
        words = [COMMAND, "engine", "--db", self.folder]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
            engine.stdin.write(b"isready\n")
            engine.stdin.flush()
            self.assertEqual(engine.stdout.readline(), b"readyok\n")
            engine.send_signal(signal.SIGINT)
            self.assertEqual(engine.wait(60), -signal.SIGINT)


class Boards(WithFolder):
    def test_rules_outlast_their_file_and_number_its_own_points(self):
        file = self.folder / "My Board.txt"
        file.write_text("b6 d6 f6\nf6 f4 f2\nf2 d4 b6\n")
        rules = Rules("three-men", board=file, fewest=2)
        file.unlink()
        self.assertEqual(pickle.loads(pickle.dumps(rules)), rules)
        self.assertEqual(rules.points, ["b6", "d6", "f6", "f4", "f2", "d4"])
        position = Position("W..../B w 2,2", rules)
        self.assertEqual((position.white, position.black), (1, 32))
        self.assertEqual(Position.from_bits(1, 32, hands=(2, 2), rules=rules), position)
        self.assertRaisesRegex(ValueError, "no such board or file", Rules, board=file)
