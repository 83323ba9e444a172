"""The household scores, quickly. `households/score.py` gives the same through the real command."""

import argparse
import copy
import json
import logging
import statistics
from pathlib import Path

from benchmarks.households.score import Outcome, judge, summarise
from benchmarks.replay import TUNED_ON, UNSEEN, replay
from daemon.memory.encoders import Span

SWITCHES = ("keywords", "vectors", "graph", "comparer", "ranker", "reader", "model")


def switch_off(signal, parts, dialogue):
    """The signal finds nothing, or gives every memory the same score. The weights are not fitted again."""
    evidence = dialogue.asking.answerer.evidence
    measurer = evidence.measurer
    match signal:
        case "keywords":
            evidence.keywords.search = evidence.keywords.search_sounds = lambda *_: {}
        case "vectors":
            parts.vectors.search = lambda *_: {}
            measurer.matcher = copy.copy(measurer.matcher)
            measurer.matcher.similarity = lambda *_: 0.4
        case "graph":
            evidence.graph.edges = lambda *_: set()
        case "comparer":
            parts.comparer.embed = parts.embedder.embed
        case "ranker":
            parts.ranker.relevance = lambda *_: -5.0
        case "reader":
            parts.reader.read = lambda _, text: Span(0, len(text), -5.0)
        case "model":
            dialogue.asking.answerer.second_opinion = None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("households", nargs="*", default=TUNED_ON, help=f"unseen: {' '.join(UNSEEN)}")
    parser.add_argument("--audio", type=Path, metavar="CLIPS", help="made by households/speak.py")
    parser.add_argument("-v", "--verbose", action="count", default=0, help="print each miss; twice, every reply")
    parser.add_argument("--without", choices=SWITCHES, action="append", default=[], help="switch a signal off")
    parser.add_argument("--no-triples", action="store_true", help="leave extraction queued")
    parser.add_argument("--home", type=Path, help="start each household from a copy of this home")
    options = parser.parse_args()
    logging.disable(logging.WARNING)

    outcomes, misrouted, live = [], [], []
    for name in options.households:
        for event, heard, response, used_model in replay(
            name,
            options.audio,
            lambda *wiring: [switch_off(signal, *wiring) for signal in options.without],
            triples=not options.no_triples,
            home=options.home,
        ):
            if event["kind"] == "ask":
                verdict = judge(event, response.reply, response.known)
                outcomes.append(Outcome(event, response.reply, verdict, 0))
                live.append(used_model)
            else:
                verdict = "right" if response.intent == event["kind"] else "misrouted"
                misrouted.append(verdict != "right")
            if options.verbose > (verdict == "right"):
                expected = [group[0] for group in event.get("expect", [])]
                print(name, verdict, event.get("type", event["kind"]), f"{heard} -> {response.reply}", expected)
    summary = summarise(outcomes)
    del summary["median_reply_s"]
    shares = {"misrouted": misrouted, "model_live": live}
    print(json.dumps(summary | {name: round(statistics.mean(flags), 3) for name, flags in shares.items()}))


if __name__ == "__main__":
    main()
