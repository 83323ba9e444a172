"""The check that every reply passes: it adds no word to its memories, and changes none that must be exact."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import chain

from daemon.dialogue.response import Response
from daemon.graph.entities import Entities
from daemon.journal.facts import about_events, with_states
from daemon.journal.records import Annotation, Fact, Item, Memory, Message, Passage, Reminder
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import OF_MEDICINES, Word
from daemon.search.library import document_of, name_of

log = logging.getLogger(__name__)

REACH = 3  # words on one side
END = "\n"  # of a clause
TELLING = 2  # so many in a row show that a memory is being said


def checked(response: Response, request: str, view: View) -> Response:
    """An answer that fails gives way to its memory's own words. After a confirmation, they are added."""
    language, removed = view.language, response.changed.removed if response.changed else ()
    memories = [*response.sources, *removed]
    # A dose draws on several statements, and a part of a long reply has only one of them as its source.
    is_of_doses = any(isinstance(each, Reminder) or _is_of_medicines(each) for each in response.sources)
    behind = with_states(view) if is_of_doses and not response.changed else []
    wrong = misquoted(response.reply, memories, language, behind)
    if wrong is None and response.known and response.sources and _adds_a_word(response, request, view, behind):
        wrong = response.sources[0]
    if wrong is None:
        return response
    log.error("A reply did not say what had been said, and was put right")
    said = language.tokens.claims(response.reply)
    line = max(wrong.as_said.splitlines(), key=lambda line: len(said & language.tokens.claims(line)))  # of a passage
    words = language.retelling.sentence(line if isinstance(wrong, Passage) else wrong.as_said)
    if _is_of_medicines(wrong) and not response.changed:
        # Its own words may be of a dose that is over.
        return replace(response, reply=f"{language.phrases.not_sure_at_all} {response.reply}", known=False)
    if response.known:
        return replace(response, reply=language.phrases.not_sure.format(said=words), known=False, sources=(wrong,))
    return response.then(language.phrases.exact_words.format(said=words))


def misquoted(
    reply: str, memories: Sequence[Memory], language: Language, behind: Sequence[Memory] = ()
) -> Memory | None:
    """One that the reply draws on, less a number, a code, a unit or a negation that stood beside those words."""
    said = END.join(map(_spaced, [[], *_words(reply, language), []]))
    told = {memory: _clauses(memory, language) for memory in memories}
    every = [_spaced(clause) for clauses in told.values() for clause in clauses]
    for memory, clauses in told.items():
        for whole, without, excerpt in (each for clause in clauses for each in _exact_stretches(clause)):
            is_changed = whole not in said and said.count(without) > (said.count(excerpt) if excerpt else 0)
            # Another memory may say much the same with another number.
            others = chain(every, (_spaced(clause) for each in behind for clause in _clauses(each, language)))
            if is_changed and not any(clause.count(without) > clause.count(whole) for clause in others):
                return memory
    return None


def _words(text: str, language: Language) -> list[list[Word]]:
    return [clause for line in text.splitlines() for clause in language.retelling.clauses_of_words(line) if clause]


def _clauses(memory: Memory, language: Language) -> list[list[Word]]:
    """Less the words of its time, which code says in its own way."""
    text, note = memory.without_slips, memory.annotation if isinstance(memory, Fact) else None
    times = " ".join([*(note.when if note else ()), *_days_in(text, memory.at, language)])
    timed = {word.key for clause in _words(times, language) for word in clause}
    for frame in memory.frames if isinstance(memory, Fact) else ():  # the frame model has found where its clauses end
        text = text.replace(frame.words, f"\n{frame.words}\n")
    clauses = _words(text, language)
    return [[word._replace(exact=word.exact and word.key not in timed) for word in clause] for clause in clauses]


def _days_in(text: str, at: datetime, language: Language) -> Iterator[str]:
    while (dated := language.dates.find_day(text, at)) and dated.words in text.casefold():
        yield dated.words
        text = text.casefold().replace(dated.words, ",")


def _exact_stretches(clause: list[Word]) -> Iterator[tuple[str, str, str]]:
    """Each exact word with its neighbours; those without it; and how they would stand in a fair excerpt, if they can.

    Speech has no commas, so an excerpt may begin or end anywhere but just after a "not", or a word short of the whole.
    """
    for place, word in enumerate(clause):
        before, after = clause[max(0, place - REACH) : place], clause[place + 1 : place + 1 + REACH]
        if word.exact and len(before) >= TELLING:
            yield _spaced([*before, word]), _spaced(before), _spaced(before) + END if after else ""
        if word.exact and len(after) >= TELLING:
            yield _spaced([word, *after]), _spaced(after), END + _spaced(after) if before and not word.denies else ""
        if word.exact and before and after:
            yield _spaced([*before, word, *after]), _spaced([*before, *after]), ""


def _spaced(words: Iterable[Word]) -> str:
    return f" {' '.join(word.key for word in words)} "


def _adds_a_word(response: Response, request: str, view: View, behind: Sequence[Memory]) -> bool:
    """One that is in neither its memories, the request, the box's own phrases, nor a date or a count."""
    claims = view.language.tokens.claims
    given = " ".join([request, *view.people(), *(words for each in response.sources for words in _names(each, view))])
    given = " ".join([given, *(each.text for each in behind)])
    words = re.sub(r"(?a)\b\d[\d:.,]*(?:st|nd|rd|th)?\b", " ", response.reply)
    return not claims(words) <= claims(given) | _own(view.language)


def _is_of_medicines(memory: Memory) -> bool:
    return isinstance(memory, Fact) and memory.tells_of(OF_MEDICINES)


def _names(memory: Memory, view: View) -> list[str]:
    match memory:
        case Passage():
            return [memory.text, name_of(document_of(memory, view), view)]
        case Item():
            return [memory.text, memory.list_name]
        case Message():
            return [memory.text, memory.recipient]
        case Fact(annotation=Annotation(role="moved")):  # the event is called what it was first called
            events = [each.annotation.subject for each in about_events(view) if each.annotation]
            return [memory.text, memory.as_said, *Entities(view).names_in(memory), *events]
    return [memory.text, memory.as_said, *Entities(view).names_in(memory)]


@cache
def _own(language: Language) -> set[str]:
    return language.tokens.claims(" ".join([*vars(language.phrases).values(), *language.vocabulary.computed]))
