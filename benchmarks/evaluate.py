"""The household scores, quickly. `households/score.py` gives the same through the real command."""

import argparse
import json
import logging
import statistics
from pathlib import Path

from benchmarks.households.score import Outcome, judge, summarise
from benchmarks.replay import TUNED_ON, UNSEEN, replay

SWITCHES = ("triples", "embedder", "comparer", "ranker", "reader", "updates", "linker", "frames", "transcriber")


def evaluate(households, *, verbose=0, **options):
    """The scores of these households together. The options are those of `replay`."""
    outcomes, misrouted, kept, played, told = [], [], [], [], {}
    for name in households:
        for event, response, _ in replay(name, **options):
            if event["kind"] == "tell" and response.sources:
                told[response.sources[0].id] = event["say"]
            # A recording gives the listener the words as they were spoken, whatever was heard.
            reply = " ".join([response.reply, *(told.get(each.memory.id, "") for each in response.plays)])
            if event["kind"] == "ask":
                verdict = judge(event, reply, response.known)
                outcomes.append(Outcome(event, reply, verdict, 0))
                played.append(bool(response.plays))
                kept.append(response.category == "tell")
            else:
                verdict = "right" if response.category == event["kind"] else "misrouted"
                misrouted.append(verdict != "right")
            if verbose > (verdict == "right"):
                expected = [group[0] for group in event.get("expect", [])]
                print(name, verdict, event.get("type", event["kind"]), f"{response.heard} -> {reply}", expected)
    summary = summarise(outcomes)
    del summary["median_reply_s"]
    shares = {"misrouted": misrouted, "questions_kept": kept, "played": played}
    return summary | {name: round(statistics.mean(flags), 3) for name, flags in shares.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("households", nargs="*", default=TUNED_ON, help=f"unseen: {' '.join(UNSEEN)}")
    parser.add_argument("--audio", type=Path, metavar="CLIPS", help="made by households/speak.py")
    parser.add_argument("-v", "--verbose", action="count", default=0, help="print each miss; twice, every reply")
    parser.add_argument("--without", choices=SWITCHES, action="append", default=[], help="leave a signal out")
    parser.add_argument("--home", type=Path, help="start each household from a copy of this home")
    options = parser.parse_args()
    logging.disable(logging.WARNING)

    summary = evaluate(
        options.households,
        verbose=options.verbose,
        clips=options.audio,
        without=options.without,
        triples="triples" not in options.without,
        home=options.home,
    )
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
