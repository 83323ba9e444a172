"""Fits a language's weights.json, on every household but the unseen ones.

Each of its models is a softmax over some alternatives and "none of them". Run it twice: what a
household's later turns look like depends a little on how the earlier ones were taken.
"""

import argparse
import json
import logging
from collections import defaultdict
from datetime import datetime
from itertools import permutations
from pathlib import Path

import numpy as np

from benchmarks.households.score import judge, mentions
from benchmarks.replay import file_of, fitted_on, replay
from daemon.journal.updates import Updates
from daemon.language import load_language

WORTH_REPLACING = 0.2
WITH_A_SHELF = 6  # households without documents, whose questions a shelf of books must not answer
PENALTY = 0.15
STEPS, RATE = 1500, 0.5
# What is known beforehand: these can only count against an answer, and the other measures only for it.
AGAINST = ("lacks_", "other_", "only_a_", "wrong_kind", "fact", "about_the_")
EITHER_WAY = ("bias", "has_kind")


def cases(name, clips, **how):
    """Yields a model's name and one case for it: a list of each alternative's measures and whether it is right."""
    said = {}
    for event, response, app in replay(name, clips, **how):
        now, trace = datetime.fromisoformat(event["at"]), response.trace
        said[now] = event["say"]
        if event["kind"] != "ask" or trace is None:
            continue

        def is_right(option, event=event):
            """The right note is right though a word of it was misheard: that is what the user had confirmed."""
            meant = " ".join(said[memory.at] for memory in option.answer.sources) if clips else option.answer.text
            if event["type"] == "list":
                return is_member(event, meant) or is_member(event, option.candidates[0].text)
            return "right" in (judge(event, text, known=True) for text in (option.answer.text, meant))

        if trace.lines:
            is_in_one = event["type"] == "document"  # any other is for a fact to answer, or nothing
            yield (
                "document",
                [(m, is_in_one and judge(event, answer.text, True) == "right") for answer, m in trace.lines],
            )
        if trace.candidates:
            # There is most to learn from a right answer that had no chance, so every candidate is followed.
            answerer = app.dialogue().scope_of(None).answerer
            options = answerer.options.ranked(trace.question, list(trace.candidates), now, negligible=0)
            if event["type"] != "count":
                yield "answer", [(each.features, is_right(option)) for option in options for each in option.candidates]
            yield from half_cases(event, answerer.renderer.compounds, trace.question, options)
            if not clips:
                yield from change_cases(event, answerer.options, trace.question, options, now)
                yield from member_cases(event, answerer, trace)


def is_member(event, text):
    """Whether it holds any of what is expected."""
    return any(mentions(text, phrase) for group in event.get("expect", []) for phrase in group)


def member_cases(event, answerer, trace):
    """Which candidates have to be said? One that was taken off did belong, so it teaches nothing."""
    own = answerer.gatherer.of_its_subject(trace)
    if not (own and trace.question.may_be_several) or event["type"] in ("count", "update", "forgotten"):
        return
    best, updates = max(own, key=lambda each: each.odds), Updates(answerer.view)
    for each in own:
        belongs = is_member(event, each.text)
        was_taken_off = event["type"] == "list" and any(mentions(each.text, word) for word in event.get("reject", []))
        # A statement that only has a member's name again is neither needed nor wrong.
        is_repeated = belongs and any(other.odds > each.odds and shares_a_member(event, each, other) for other in own)
        if not (is_repeated or (was_taken_off and each.odds > 0) or updates.latest(each.memory)):
            yield "member", [(answerer.gatherer.sets.measures(trace.question, best, each), belongs)]


def shares_a_member(event, one, other):
    groups = ({"expect": [group]} for group in event["expect"])
    return all(is_member(group, other.text) for group in groups if is_member(group, one.text))


def change_cases(event, choice, question, options, now):
    """For each likely candidate and each later one: is the later one the update that was asked for?"""
    if question.form == "earlier" or event["type"] in ("count", "followup"):
        return
    candidates = [candidate for option in options for candidate in option.candidates]
    if event["type"] == "list":  # no member changes another
        members = [each for each in candidates if each.odds > 0 and is_member(event, each.text)]
        pairs = (pair for pair in permutations(members, 2) if not shares_a_member(event, *pair))
        yield from (("change", [(m, False)]) for pair in pairs if (m := choice.standing.measures(*pair, question)))
        return
    right = [judge(event, choice.renderer.answer(c, question, now).text, True) == "right" for c in candidates]
    chances = choice.language.weights.chances("answer", [c.features for c in candidates])
    for old, old_right, chance in zip(candidates, right, chances, strict=True):
        for new, new_right in zip(candidates, right, strict=True):
            measures = choice.standing.measures(new, old, question) if chance > WORTH_REPLACING else None
            if measures and new_right != old_right and (old_right or event["type"] == "update"):
                yield "change", [(measures, new_right)]


def half_cases(event, compounds, question, options):
    """Where it matters whether a likely statement is cut in two: is a half right, or only the whole?"""

    def is_right(text):
        return judge(event, text, known=True) == "right"

    for candidate in (option.candidates[0] for option in options[:2] if "expect" in event and question.instead != ""):
        halves = [(measures, is_right(half)) for half, measures in compounds.measures(candidate, question).items()]
        if is_right(candidate.text):
            halves = [half for half in halves if not half[1]]
        elif not any(right for _, right in halves):
            continue
        if halves:
            yield "half", halves


def shares(measures, mask, weights):
    odds = np.exp(measures @ weights) * mask
    return odds / odds.sum(axis=1, keepdims=True)


def fit(all_cases, signed):
    names = ["bias", *sorted({name for case in all_cases for measured, _ in case for name in measured})]
    width = max(map(len, all_cases)) + 1  # the last row is "none", and has no measures
    measures = np.zeros((len(all_cases), width, len(names)))
    present, good = np.zeros((2, len(all_cases), width))
    for i, case in enumerate(all_cases):
        for j, (measured, right) in enumerate(case):
            measures[i, j], present[i, j], good[i, j] = [1, *(measured.get(name, 0) for name in names[1:])], 1, right
        present[i, -1], good[i, -1] = 1, not good[i].any()

    signs = np.array([signed and name not in EITHER_WAY and (-1 if name.startswith(AGAINST) else 1) for name in names])
    weights, momentum = np.zeros((2, len(names)))
    for _ in range(STEPS):
        pull = np.einsum("qc,qcf->f", shares(measures, good, weights) - shares(measures, present, weights), measures)
        momentum = 0.9 * momentum + (pull - 2 * PENALTY * weights) / len(all_cases)
        weights = weights + RATE * momentum
        weights[weights * signs < 0] = 0
    return {name: round(float(value), 2) for name, value in zip(names, weights, strict=True)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", nargs="?", default="en")
    parser.add_argument("--audio", type=Path, metavar="CLIPS", help="learn from the households with clips here too")
    parser.add_argument("--no-triples", action="store_true", help="leave extraction queued")
    parser.add_argument("--only", action="append", metavar="MODEL", help="leave the other models' weights as they are")
    parser.add_argument("--home", type=Path, help="for `document`, learn from replays in a copy of this home too")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    names = fitted_on(options.language)
    runs = [(name, None, None) for name in names]
    runs += [(name, options.audio, None) for name in names if options.audio and (options.audio / name).exists()]
    beside_a_shelf = [name for name in names if name in names[:WITH_A_SHELF] or file_of(name).with_suffix("").is_dir()]
    runs += [(name, None, options.home) for name in beside_a_shelf if options.home]
    by_model = defaultdict(list)
    for name, clips, home in runs:
        for model, case in cases(name, clips, triples=not (options.no_triples or home), home=home):
            if model in (options.only or [model]) and (model == "document" or not home):
                by_model[model].append(case)
    file = Path(str(load_language(options.language).weights.file))
    weights = json.loads(file.read_text())
    for model, all_cases in by_model.items():
        fitted = fit(all_cases, signed=model in ("answer", "document"))
        # A measure that these runs never gave, such as a sound's with no clips, keeps its weight.
        seen = {"bias"} | {name for case in all_cases for measured, _ in case for name in measured if measured[name]}
        weights[model] = {
            name: fitted[name] if name in seen else weights.get(model, {}).get(name, 0) for name in fitted
        }
        print(f"{model}, from {len(all_cases)} cases: {weights[model]}")
    file.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
