"""Prints a seeded sample of the triples that households end up with, each after its statement, to be judged."""

import argparse
import logging
import random

from benchmarks.replay import replay
from daemon.journal.records import Kind
from daemon.llm import never


def triples_of(name):
    """With the statement before, which a pronoun may need."""
    found = []
    for _, _, app in replay(name):
        while app.answering.link_finder.advance() or app.extractor.advance(never):
            pass
        view = app.journal.all
        facts = view.newest(Kind.FACT, 10_000)[::-1]
        pairs = zip([None, *facts], facts, strict=False)
        found = [(before and before.text, fact.text, triple) for before, fact in pairs for triple in view.triples(fact)]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("households", nargs="+")
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    every = [found for name in options.households for found in triples_of(name)]
    for number, (before, text, triple) in enumerate(random.Random(1).sample(every, min(options.count, len(every))), 1):
        print(f"{number}. ({before}) {text}\n   {' | '.join(triple)}")
    print(f"of {len(every)}")


if __name__ == "__main__":
    main()
