"""The one log of deeds: what was done, missed or refused, less what has been taken back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from daemon.language import Language
from daemon.language.meaning import FrameKind, Wanted
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import are_same, common_in

NAMED_WITHIN, UNNAMED_WITHIN = timedelta(days=2), timedelta(hours=1)  # of telling, for what takes an entry back
NOT_DONE: tuple[FrameKind, ...] = ("missed", "refused", "undone")


def settled(entries: Sequence[Entry], language: Language) -> list[Entry]:
    """In the order of happening. What takes an entry back stays in its place, and is about the same."""
    log: list[Entry] = []
    wrong: list[Entry] = []
    for entry in entries:
        if entry.frame.kind == "retracts" and wrong and log[-1].fact is entry.fact:  # "that was Pat, not Sam"
            continue
        if entry.frame.kind == "retracts":
            wrong = _taken_back(entry, log)
            log = _without(wrong, entry, log, language)
            continue
        if wrong and log[-1].fact is entry.fact:  # "no, that was yesterday"
            entry = _in_place_of(wrong[-1], entry)
        else:
            wrong = []
        if entry.frame.kind in ("missed", "refused", "unsure"):
            log = [each.but(in_doubt=True) if _contradicts(entry, each) else each for each in log]
        log.append(entry)
    return sorted(log, key=lambda each: (each.happened, each.fact.order))


def _taken_back(retraction: Entry, log: Sequence[Entry]) -> list[Entry]:
    """The entries of one statement: the one that was being talked of, or else the last that fits its words."""
    within = NAMED_WITHIN if retraction.medicine else UNNAMED_WITHIN
    fitting = [
        each
        for each in log
        if each.frame.kind != "retracts" and (each.is_of(retraction.person) or retraction.frame.about)
        if not (retraction.name and each.name) or are_same(retraction.name, each.name)
    ]
    meant = [each for each in fitting if each.fact.id == retraction.frame.about]
    meant = meant or [
        each for each in fitting if not retraction.frame.about and retraction.fact.at - each.fact.at <= within
    ]
    meant = [each for each in meant if are_same(retraction.name, each.name)] or meant
    return [each for each in meant if each.fact is meant[-1].fact]


def _without(wrong: Sequence[Entry], retraction: Entry, log: Sequence[Entry], language: Language) -> list[Entry]:
    """If it is not clear which of several is meant, or that any is, or all of it, they are left in doubt."""
    is_clear = retraction.is_sure and len(wrong) == 1 and _is_wholly_denied(wrong[0], retraction, language)
    kept = [each.but(in_doubt=True) if each in wrong else each for each in log if not (is_clear and each in wrong)]
    frames = (
        retraction.frame.model_copy(update={"happened": each.happened, "what": each.frame.what}) for each in wrong
    )
    return kept + (
        [replace(each, fact=retraction.fact, frame=frame) for each, frame in zip(wrong, frames, strict=True)]
        or [retraction]
    )


def _is_wholly_denied(entry: Entry, retraction: Entry, language: Language) -> bool:
    """ "It was only one" leaves a dose, and so does "not the warfarin" where the entry names others too."""
    is_restated = any(each.kind != "retracts" and each.happened for each in retraction.fact.frames)
    gives_an_amount = entry.is_a_dose and language.questions.holds(retraction.frame.words, Wanted.NUMBER)
    has_others = len(common_in(entry.medicine, language)) > 1 or (retraction.name and not entry.name)
    return not (has_others or (gives_an_amount and not is_restated))


def _in_place_of(wrong: Entry, entry: Entry) -> Entry:
    frame, is_a_dose = entry.frame, wrong.frame.kind not in ("did", "undone")
    kind = {"did": "given", "undone": "missed"} if is_a_dose else {"given": "did", "missed": "undone"}
    same = {
        "kind": kind.get(frame.kind, frame.kind),
        "what": frame.what or wrong.frame.what,
        "in_doubt": frame.in_doubt and frame.kind not in ("given", "did"),  # the model can't know which "that" was
        "happened": frame.happened if frame.when else wrong.frame.happened,
    }
    entry = entry.but(**same)
    entry = entry if entry.medicine else replace(entry, medicine=wrong.medicine, name=wrong.name)
    return entry if frame.who and entry.person else replace(entry, person=wrong.person)


def _contradicts(later: Entry, earlier: Entry) -> bool:
    """ "He didn't have it after all", of a dose that was told as given in the same part of the same day."""
    if earlier.frame.kind != "given" or earlier.happened.date() != later.happened.date() or earlier.fact is later.fact:
        return False
    is_the_same = later.name == earlier.name or are_same(later.name, earlier.name)
    return is_the_same and later.is_of(earlier.person) and later.part == earlier.part
