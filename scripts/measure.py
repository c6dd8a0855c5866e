#!/usr/bin/env python3
"""Run a command on Linux, and print its time, peak memory and peak disk as one JSON object.

Memory is anonymous memory, which leaves out the mapped tables. Disk is the size of FOLDER plus
the command's open scratch files that have no name. Both are sampled four times a second.
"""

import argparse
import contextlib
import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path

SAMPLE_SECONDS = 0.25


def anonymous_bytes(process: Path) -> int:
    for line in (process / "status").read_text().splitlines():
        if line.startswith("RssAnon:"):
            return 1024 * int(line.split()[1])
    return 0


def total_bytes(files: Iterable[Path], *, nameless: bool) -> int:
    total = 0
    for file in files:
        with contextlib.suppress(FileNotFoundError):
            status = file.stat()
            total += status.st_size if (status.st_nlink == 0) == nameless else 0
    return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that the command writes to")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    if not arguments.command:
        parser.error("give a command after the folder")

    started, memory, disk = time.monotonic(), 0, 0
    child = subprocess.Popen(arguments.command, stdout=sys.stderr)
    process = Path("/proc", str(child.pid))
    while child.poll() is None:
        # The command may end, or remove a file, in the middle of a sample.
        with contextlib.suppress(OSError):
            memory = max(memory, anonymous_bytes(process))
            scratch = total_bytes((process / "fd").iterdir(), nameless=True)
            disk = max(disk, scratch + total_bytes(arguments.folder.rglob("*"), nameless=False))
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(SAMPLE_SECONDS)

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    final_disk = total_bytes(arguments.folder.rglob("*"), nameless=False)
    figures = {
        "seconds": round(time.monotonic() - started, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_memory_bytes": memory,
        "peak_disk_bytes": max(disk, final_disk),
        "final_disk_bytes": final_disk,
    }
    print(json.dumps(figures))
    return child.returncode


if __name__ == "__main__":
    sys.exit(main())
