"""The share of words that are wrong, before and after the second hearing.

python -m benchmarks.hearing CLIPS HOUSEHOLD...        the statements of households, made by households/speak.py
python -m benchmarks.hearing FOLDER                    human recordings: FOLDER holds manifest.tsv and its clips
"""

import argparse
import csv
import json
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import jiwer

from benchmarks.households.score import read_events
from benchmarks.replay import RememberingEngines, file_of, hear, settings_of
from daemon.app import App
from daemon.journal.records import Fact
from daemon.llm import never
from daemon.system.home import Home
from daemon.understanding.nbest import rescore


def heard_twice(clips):
    """Each clip is kept as a statement, whatever it says, in one new home."""
    with tempfile.TemporaryDirectory() as folder:
        home, settings = Home(Path(folder)), settings_of(folder, "en")
        with closing(App(home, settings, RememberingEngines(home, settings))) as app:
            for heard in map(hear, clips):
                text = rescore(heard, app.journal.view(), ()).text or "?"
                fact = app.storage.facts.add(Fact(text=text, at=datetime.now()), clip=heard.clip)
                while app.listener.advance(never):
                    pass
                yield app.journal.all.get([fact.id], Fact)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clips", type=Path)
    parser.add_argument("households", nargs="*")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each that is wrong or in doubt")
    options = parser.parse_args()

    homes = [
        {
            options.clips / name / f"{number:03}.wav": event["say"]
            for number, event in enumerate(read_events(file_of(name)), 1)
            if event["kind"] == "tell"
        }
        for name in options.households
    ]
    if not homes:
        with (options.clips / "manifest.tsv").open(encoding="utf-8") as manifest:
            homes = [
                {options.clips / row["file"]: row["transcript"] for row in csv.DictReader(manifest, delimiter="\t")}
            ]
    said, facts = [text for home in homes for text in home.values()], [f for home in homes for f in heard_twice(home)]
    for text, fact in zip(said, facts, strict=True):
        if options.verbose and (text != fact.text or fact.transcripts.doubts):
            print(text, fact.first_heard, fact.text, [doubt.words for doubt in fact.transcripts.doubts], sep="\n    ")
    wrong = {
        "first": jiwer.wer(said, [fact.first_heard for fact in facts]),
        "merged": jiwer.wer(said, [fact.text for fact in facts]),
        "in_doubt": sum(bool(fact.transcripts.doubts) for fact in facts) / len(facts),
    }
    print(json.dumps({"statements": len(facts)} | {name: round(share, 3) for name, share in wrong.items()}))


if __name__ == "__main__":
    main()
