"""Asks for suggestions, and prints each with all that its household was told, for a judge to read.

python -m benchmarks.suggest [benchmarks/suggestions/tuning.jsonl]

A judge who knows nothing else says of each reply whether it was useful, and whether it contradicted a statement.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.replay import new_app

HELD_OUT = Path(__file__).with_name("suggestions") / "held-out.jsonl"


def replies(household):
    """Each with its seconds to the first words, and to the first of the model's."""
    with tempfile.TemporaryDirectory() as folder, closing(new_app(folder)) as app:
        dialogue, now = app.dialogue(), datetime(2026, 3, 2, 9)
        for statement in household["told"]:
            dialogue.respond(statement, now := now + timedelta(minutes=1))
        while app.answering.link_finder.advance() or app.answering.update_finder.advance():
            pass
        for conversation in household["conversations"]:
            now += timedelta(hours=5)
            for request in conversation:
                began = time.monotonic()
                response = dialogue.respond(request, now := now + timedelta(seconds=30))
                opened, more = time.monotonic(), iter(response.more)
                first, written = next(more, ""), time.monotonic()
                yield request, " ".join([response.reply, first, *more]).strip(), opened - began, written - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("households", type=Path, nargs="?", default=HELD_OUT)
    times = []
    for household in map(json.loads, parser.parse_args().households.read_text(encoding="utf-8").splitlines()):
        print("\nTOLD:", *household["told"], sep="\n  ")
        for request, reply, *seconds in replies(household):
            times.append(seconds)
            print(f"{len(times)}. {request}\n   -> {reply}", flush=True)
    opened, written = map(statistics.median, zip(*times, strict=True))
    print(f"Median seconds to the reply: {opened:.2f}; to the idea: {written:.2f}", file=sys.stderr)


if __name__ == "__main__":
    main()
