"""An utterance's clauses as frames: one for each medicine or other thing, with the words of its roles."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import reduce
from itertools import pairwise
from typing import cast

from daemon.encoders.framer import Clause
from daemon.encoders.slots import Slot
from daemon.journal.records import Frame
from daemon.journal.spans import timed
from daemon.language import Language
from daemon.language.meaning import DOSES, REGIMEN, FrameKind, Wanted

SURE = 0.7
WORTH_A_DOUBT = 0.25  # that a clause is about taking a medicine at all
# A slip between these changes little.
ALIKE = (("takes", "changes", "then"), ("missed", "refused"))
EDGES = " ,.;:!?，。；：！？、"


def frames_in(clauses: Sequence[Clause], text: str, at: datetime, language: Language) -> tuple[Frame, ...]:
    """Only those that bear on what holds when, or on what was done."""
    read = [frame for clause in clauses for frame in frames_of(clause, text, language)]
    read = [*read[:1], *(each for last, each in pairwise(read) if not _only_describes(each, last, language))]
    frames = timed(reduce(_with_next, read, list[Frame]()), at, language)
    is_of_medicine = language.speaks_of_medicine(text) or any(each.medicine for each in frames)

    def bears(frame: Frame) -> bool:
        if frame.kind in (*REGIMEN, *DOSES):
            return is_of_medicine or not frame.in_doubt
        if frame.kind == "age":
            return language.questions.holds(frame.words, Wanted.NUMBER)
        return frame.kind != "other" and (frame.kind != "holds" or frame.has_a_span(at))

    return tuple(filter(bears, frames))


def words_in(role: str, slots: Sequence[Slot], text: str) -> str:
    return " ".join(text[each.start : each.end].strip(EDGES) for each in slots if each.name == role)


def frames_of(clause: Clause, text: str, language: Language) -> Iterator[Frame]:
    kinds = {kind: chance for kind, chance in clause.kinds.items() if not kind.startswith("?")}
    kind, total = max(kinds, key=kinds.__getitem__), sum(kinds.values())
    if kind not in (*REGIMEN, *DOSES) and sum(kinds[each] for each in (*REGIMEN, *DOSES)) > WORTH_A_DOUBT * total:
        kind = max((*REGIMEN, *DOSES), key=kinds.__getitem__)
    alike = next((group for group in ALIKE if kind in group), (kind,))
    medicines = _medicines(clause.slots, text, language)
    words = language.statements.without_joiner(text[clause.start : clause.end].strip(EDGES))
    named = language.medicines_or_brands_in(words)
    unmarked = min(named) if len(named) == 1 and kind in (*REGIMEN, *DOSES) else ""
    each_or_none: Sequence[Slot | None] = medicines if medicines else (None,)
    for medicine in each_or_none:
        slots = [each for each in clause.slots if each.name != "medicine" and _is_of(each, medicine, medicines, clause)]
        yield Frame(
            kind=cast(FrameKind, kind),
            words=words,
            in_doubt=sum(kinds[each] for each in alike) < SURE * total or bool(unmarked and not medicine),
            medicine=words_in("medicine", [medicine], text) if medicine else unmarked,
            who=words_in("who", [each for each in slots if each.name == "who"][:1], text),
            since=words_in("from", slots, text),
            **{role: words_in(role, slots, text) for role in ("amount", "note", "what", "when", "until")},  # type: ignore[arg-type]
        )


def _with_next(frames: list[Frame], frame: Frame) -> list[Frame]:
    """ "It goes up to ten, and moves to the evening" is one change."""
    last = frames[-1] if frames else frame
    both = last, frame
    if (
        frames and frame.words == frame.since and last.kind in REGIMEN and not last.since
    ):  # a clause that was cut too soon
        return [*frames[:-1], last.model_copy(update={"since": frame.since, "words": f"{last.words} {frame.words}"})]
    has_halves = {(bool(each.amount), bool(each.when)) for each in both} == {(True, False), (False, True)}
    is_one = all(each.kind == "changes" for each in both) and frame.medicine in ("", last.medicine)
    if not (has_halves and is_one) or any(each.until for each in both) or all(each.since for each in both):
        return [*frames, frame]
    roles = {
        role: getattr(last, role) or getattr(frame, role) for role in ("amount", "when", "since", "note", "in_doubt")
    }
    return [*frames[:-1], last.model_copy(update={**roles, "words": f"{last.words}, {frame.words}"})]


def _only_describes(frame: Frame, last: Frame, language: Language) -> bool:
    """As "that's his water tablet" does, after a dose."""
    is_bare = frame.kind == "takes" and not (frame.amount or frame.when or frame.since or frame.until or frame.note)
    is_a_description = not frame.medicine or frame.in_doubt or language.is_a_sort_of_medicine(frame.medicine)
    return is_bare and is_a_description and last.kind in REGIMEN and last.words != frame.words


def _medicines(slots: Sequence[Slot], text: str, language: Language) -> list[Slot]:
    """ "Furosemide, his water tablet" is one."""
    found: list[Slot] = []
    for slot in (each for each in slots if each.name == "medicine"):
        both = [text[each.start : each.end] for each in (*found[-1:], slot)]
        between = language.tokens.words(text[found[-1].end : slot.start]) if found else []
        has_own_amounts = len([each for each in slots if each.name == "amount"]) > 1
        is_one_name = found and len(language.medicines_in(both[0]) | language.medicines_in(both[1])) == 1
        is_described = any(map(language.is_a_sort_of_medicine, both)) and not has_own_amounts
        if is_one_name and is_described and set(between).isdisjoint(language.vocabulary.joiners):
            found[-1] = found[-1]._replace(end=slot.end)
        else:
            found.append(slot)
    return found


def _is_of(slot: Slot, medicine: Slot | None, medicines: Sequence[Slot], clause: Clause) -> bool:
    """As many of a role as there are medicines go with them in turn. Otherwise an amount goes with the nearest."""
    alike = [each for each in clause.slots if each.name == slot.name]
    if medicine is None or not medicines[1:] or slot.name == "who":
        return True
    if len(alike) == len(medicines):
        return alike.index(slot) == medicines.index(medicine)
    nearest = min(medicines, key=lambda each: max(slot.start - each.end, each.start - slot.end))
    is_between = medicines[0].end <= slot.start < medicines[-1].start
    return medicine is nearest or not (slot.name == "amount" or is_between)
