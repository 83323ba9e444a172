"""Importing 1 MB and 10 MB of text: `python -m benchmarks.documents FOLDER`, whose text files supply the words.

The home with 10 MB is kept, for `python -m benchmarks.evaluate --home`.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.bench import CACHE
from tests.rig.processes import MYNAH

SIZES = (100, 1_000_000, 10_000_000)  # the first is start-up alone
PIECES = 100


def main(folder):
    text = b"\n\n".join(file.read_bytes() for file in sorted(folder.rglob("*.txt")))
    assert len(text) >= SIZES[-1], f"{folder} holds only {len(text):,} bytes of text"
    CACHE.mkdir(parents=True, exist_ok=True)
    home, file, seconds = CACHE / "documents", CACHE / "shelf.txt", []
    for size in SIZES:
        shutil.rmtree(home, ignore_errors=True)
        # Evenly from all over, so that each size has the same kinds of text.
        pieces = (text[start : start + size // PIECES] for start in range(0, SIZES[-1], SIZES[-1] // PIECES))
        file.write_text(b"".join(pieces).decode(errors="ignore"))
        started = time.monotonic()
        process = subprocess.Popen([MYNAH, "import", file], env=os.environ | {"MYNAH_HOME": str(home)})
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        seconds.append(time.monotonic() - started)
        print(f"{size:,} bytes: {seconds[-1]:.1f} s, peak {usage.ru_maxrss >> 10} MiB", flush=True)
    print(
        f"Start-up aside, {(seconds[2] - seconds[0]) / (seconds[1] - seconds[0]):.1f} times as long. The home is {home}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
