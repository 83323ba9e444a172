"""How often the intent model takes an utterance rightly: `python -m benchmarks.routing [-v] LANGUAGE`."""

import argparse
import json
import statistics
import time
from datetime import datetime

from benchmarks.replay import engines
from daemon.language import load_language
from daemon.understanding.parser import Parser
from training.examples import SLOTS, utterances

NOW = datetime(2026, 3, 2, 9)
HELD_OUT = ("mixed", "confusable")
# Labels that lead to the same thing being done. A statement that is not kept as one is the costly mistake.
ALIKE = {"tell": "tell", "ask": "ask", "hello": "social", "thanks": "social", "bye": "social", "chat": "social"}


def unseen(language, name):
    """A held-out file's lines, less any that are trained on too, as "yes" is."""
    seen = {example.text for example in utterances(language, "train")}
    return [example for example in utterances(language, "held-out", name) if example.text not in seen]


def route(label):
    return ALIKE.get(label.partition(".")[0], label)


def measure(parser, examples, report=lambda *_: None):
    routed, slotted, lost, times = [], [], [], []
    for example in examples:
        started = time.perf_counter()
        slots = parser.slots(example.text, NOW, example.context or "none")
        times.append(time.perf_counter() - started)
        label, wanted = parser.choose_label(slots), example.labels[0]
        routed.append(route(label) == route(wanted))
        lost += [not routed[-1]] if route(wanted) == "tell" else []
        found = {name: slots.each(name) for name in SLOTS if slots.each(name)}
        marked = {name: tuple(w.strip(" ,.:，。") for w in example.slot(name)) for name in SLOTS if example.slot(name)}
        slotted.append(found == marked)
        if not (routed[-1] and slotted[-1]):
            report(wanted, example.markup, "->", label, f"{slots.tagging.chances.get(label, 0):.2f}", found)
    shares = {"routed": routed, "slots_exact": slotted, "statements_not_kept": lost}
    return {name: round(statistics.mean(flags), 3) for name, flags in shares.items()} | {
        "utterances": len(routed),
        "median_ms": round(1000 * statistics.median(times), 1),
    }


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("language")
    arguments.add_argument("-v", "--verbose", action="store_true", help="print each miss")
    options = arguments.parse_args()
    parser = Parser(engines(options.language).tagger, load_language(options.language))
    for name in HELD_OUT:
        scores = measure(parser, unseen(options.language, name), *[print] * options.verbose)
        print(json.dumps({"file": name} | scores))


if __name__ == "__main__":
    main()
