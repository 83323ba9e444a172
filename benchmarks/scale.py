"""Typed answers at 1,000, 10,000 and 100,000 generated memories, on each graph store.

python -m benchmarks.scale [SIZE...]

The homes are built once, which takes about a quarter of an hour. Neo4j is filled afresh each time.
"""

import shutil
import statistics
import sys
import time
from contextlib import closing
from datetime import datetime, timedelta

from benchmarks.bench import CACHE, bench
from benchmarks.generated import PLANTED, grow, questions
from benchmarks.replay import new_app

SIZES = (1_000, 10_000, 100_000)
QUESTIONS = 40


def generated_home(size):
    home = CACHE / f"generated-{size}"
    home.mkdir(parents=True, exist_ok=True)
    with closing(new_app(home)) as app:
        grow(app, size)
    return home


def measure(app):
    """The times of answers in ms, and how many planted facts were given."""
    times, found, answers, dialogue, now = [], 0, dict(PLANTED), app.dialogue(), datetime.now()
    for question in questions(2 * QUESTIONS)[QUESTIONS:]:  # others, to warm the stores and not the encoders
        dialogue.respond(question, now := now + timedelta(minutes=5))
        fill_neo4j(app)
    for question in questions(QUESTIONS):
        started = time.perf_counter()
        response = dialogue.respond(question, now := now + timedelta(minutes=5))
        times.append(1000 * (time.perf_counter() - started))
        found += answers.get(question) in [each.text for each in response.sources]
        assert not app.storage.mirror or app.storage.mirror.in_step, "recall fell back to the tables"
    return times, found


def fill_neo4j(app):
    while app.storage.mirror and not app.storage.mirror.in_step:
        app.storage.mirror.catch_up()


def main():
    with bench() as rig:
        for size in map(int, sys.argv[1:] or SIZES):
            home = shutil.copytree(generated_home(size), rig.folder / str(size))
            for store, environment in (("tables", {}), ("neo4j", rig.neo4j.environment)):
                if environment:
                    rig.neo4j.start()
                with closing(new_app(home, environment)) as app:
                    fill_neo4j(app)
                    times, found = measure(app)
                print(
                    f"{size:7,} {store:7} median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms,"
                    f" planted facts found {found} of {len(PLANTED)}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
