"""From the button's release to the first word at the speaker: Mynah, the limit, and the two usual recipes.

python -m benchmarks.latency [--chart docs/latency.svg]

It takes about an hour, half of it to build the largest memory once, and needs the machine to itself.
Run `scripts/test` once first, for the card and Neo4j.
"""

import argparse
import shutil
import sqlite3
import sys
import time
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path

import numpy as np

from audio.clips import hear_clip
from benchmarks.bench import CACHE, bench, spoken
from benchmarks.households.score import read_events
from benchmarks.pace import SHARES, held_to
from benchmarks.replay import file_of, new_app
from benchmarks.scale import generated_home
from tests.rig.person import wav
from tests.rig.processes import call

HOUSEHOLD, STATEMENTS_FROM = "en-01", "en-02"
STATEMENTS = 15
BACKLOG = 100
FILLER = BACKLOG + 50  # enough for the backlog to outlast the run
MANY = 10_000
SIZES = {"large": MANY, "huge": 10 * MANY}
MYNAH = ("mynah", *SIZES, "backlog")
RUNS = (*MYNAH, "limit", "graph", "vector")


def events(household, kind):
    return [event for event in read_events(file_of(household)) if event["kind"] == kind]


def told_home(filler):
    """A home that has heard the household's statements after so many others, and finished with them."""
    home = CACHE / f"latency-{filler}"
    if not home.exists():
        shutil.rmtree(partial := home.with_suffix(".partial"), ignore_errors=True)
        shutil.copytree(generated_home(filler), partial)
        with closing(new_app(partial)) as app:
            dialogue = app.dialogue()
            for event in events(HOUSEHOLD, "tell"):
                heard = hear_clip(app.engines.recognizer, wav(spoken(event["say"])))
                dialogue.respond(heard, datetime.fromisoformat(event["at"]))
            app.writer.settle()
        partial.rename(home)
    return home


def measure(rig, run, questions, statements, board):
    """Each kind of turn's rows, in seconds by stage."""
    home = Path(shutil.copytree(told_home(SIZES.get(run, FILLER)), rig.folder / run))
    is_mynah = run in MYNAH
    if run == "backlog":
        with closing(sqlite3.connect(home / "journal.db")) as journal, journal:
            journal.execute("INSERT INTO extractions (memory) SELECT sequence FROM memories LIMIT ?", (FILLER,))
    rows = {"questions": [], "statements": []}
    command = None if is_mynah else [sys.executable, "-m", "benchmarks.recipes", run]
    with rig.running(home, command, neo4j=is_mynah) as daemon, ExitStack() as pace:
        while is_mynah and not call("status", home)["neo4j"]["in_step"]:
            time.sleep(1)
        pace.enter_context(held_to(board, daemon.process.pid))
        for kind, texts in (("questions", questions), ("statements", statements if is_mynah else [])):
            for text in texts:
                if is_mynah and run != "backlog":
                    call("settle", home)
                time.sleep(0.7 * (run == "backlog"))  # so that the press finds the model at work
                first_word, silence = rig.turn(daemon, text)
                row = {"first word": first_word} | (_stages(home, run, first_word, silence) if is_mynah else {})
                rows[kind].append(row)
    return rows


def _stages(home, run, first_word, silence):
    status = call("status", home)
    stages = {stage: ms / 1000 for stage, ms in status["turns_ms"][-1].items()}
    stages |= {"card": first_word - sum(stages.values()), "press to silence": silence}
    if run == "backlog":
        assert status["extraction"]["waiting"] >= BACKLOG
        stages["press to giving way"] = status["gave_way_ms"] / 1000
    return stages


def summarise(rows):
    return {stage: np.percentile([1000 * row[stage] for row in rows], [50, 95]) for stage in rows[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=RUNS, nargs="+", default=RUNS)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth question")
    parser.add_argument("--pace", choices=SHARES, help="simulate a slower board")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="needs the `bench` extra")
    options = parser.parse_args()
    questions = [event["say"] for event in events(HOUSEHOLD, "ask")][:: options.every]
    statements = [event["say"] for event in events(STATEMENTS_FROM, "tell")][: STATEMENTS : options.every]

    results = {}
    with bench() as rig:
        for run in options.only:
            rig.neo4j.kill()
            # The others vary little from question to question, and the recipes take ten seconds over each.
            asked = questions if run in MYNAH else questions[::2]
            for kind, rows in measure(rig, run, asked, statements, options.pace).items():
                if rows:
                    results[run, kind] = summarise(rows)
                    print(f"\n{run}, {len(rows)} {kind}: median and 95th percentile, in ms")
                    for stage, (median, slow) in results[run, kind].items():
                        print(f"  {stage:20}{median:7.0f}{slow:7.0f}", flush=True)
    if options.chart:
        from benchmarks.chart import draw

        draw(results, options.chart)


if __name__ == "__main__":
    main()
