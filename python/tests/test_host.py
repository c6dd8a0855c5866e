"""Tables on a host."""

import http.server
import pickle
import shutil
import subprocess
import sys
import threading

from support import WithFolder, endgames, expected_endgames

import morabaraba


class Ranges(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.server.folder / self.path.lstrip("/")
        if not path.is_file():
            return self.send_error(404)
        body = path.read_bytes()
        if span := self.headers.get("Range", "").removeprefix("bytes="):
            first, last = map(int, span.split("-"))
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {span}/{len(body)}")
            body = body[first : last + 1]
        else:
            self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Host(WithFolder):
    def setUp(self):
        super().setUp()
        shutil.copytree(endgames(), self.folder, dirs_exist_ok=True)
        subprocess.check_output(
            [sys.executable, "-m", "morabaraba", "publish", "--db", self.folder]
        )
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Ranges)
        server.folder = self.folder
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

    def test_answers_equal_the_folders_even_after_pickling(self):
        remote = pickle.loads(pickle.dumps(morabaraba.Tablebase(self.url)))
        self.assertEqual((remote.url, remote.folder), (self.url, None))
        local = morabaraba.Tablebase(self.folder)
        positions = [position for position, _ in expected_endgames()]
        for position in positions[:5]:
            self.assertEqual(remote.ranked_plies(position), local.ranked_plies(position))
        rows = zip(*((it.white, it.black, it.black_to_move) for it in positions))
        columns = [list(column) for column in rows]
        self.assertEqual(remote.outcomes(*columns).tolist(), local.outcomes(*columns).tolist())

    def test_a_wrong_address_and_a_solve_are_refused(self):
        with self.assertRaisesRegex(morabaraba.TableError, "status 404"):
            morabaraba.Tablebase(f"{self.url}/elsewhere")
        with self.assertRaisesRegex(ValueError, "can only be read"):
            morabaraba.solve(self.url, up_to=6)
