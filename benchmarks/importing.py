"""From `mynah import` of many notes until the daemon has settled, apart from triples.

python -m benchmarks.importing [COUNT]

The notes are the statements of the English training households, over again if more are wanted.
"""

import itertools
import json
import os
import subprocess
import sys
import time
from datetime import timedelta

from benchmarks.bench import bench
from benchmarks.generated import START
from benchmarks.latency import events
from benchmarks.replay import fitted_on
from tests.rig.processes import MYNAH, call


def notes(count):
    said = [event["say"] for name in fitted_on("en") for event in events(name, "tell")]
    for number, text in enumerate(itertools.islice(itertools.cycle(said), count)):
        yield json.dumps({"text": text, "at": (START + timedelta(hours=number)).isoformat()}) + "\n"


def main(count):
    with bench() as rig:
        home, file = rig.folder / "home", rig.folder / "notes.jsonl"
        os.environ |= {"MYNAH_HOME": str(home), "MYNAH_MODEL_LLM": "none", "MYNAH_MODEL_EXTRACTOR": "none"}
        file.write_text("".join(notes(count)))
        with rig.running(home):
            began = time.monotonic()
            subprocess.run([MYNAH, "import", file], check=True)
            print(f"Found by words and meaning after {time.monotonic() - began:.0f} s", flush=True)
            call("settle")
            print(f"Read, linked and compared after {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
