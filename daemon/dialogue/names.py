"""Which member of the household a name means. A near miss is never taken for a match: Dawn is not Dan."""

import unicodedata
from collections.abc import Iterable

from daemon.journal import messages
from daemon.journal.records import UNCLAIMED
from daemon.journal.view import View
from daemon.language import Language

MOST_WORDS = 6  # of an introduction


def known_people(view: View) -> list[str]:
    """Those who have told the box something."""
    return [person for person in view.people() if person != UNCLAIMED]


def expected_people(view: View) -> list[str]:
    """Those too for whom a message waits."""
    return list(dict.fromkeys([*known_people(view), *(message.recipient for message in messages.waiting(view))]))


def is_same_person(one: str, other: str, language: Language) -> bool:
    """José is "jose", and Dad is "daddy" and "my dad"."""
    terms = language.tokens.terms
    is_a_relative = any(terms(one) == terms(name) for group in language.vocabulary.relatives for name in group)
    return _letters(one) == _letters(other) or (is_a_relative and terms(one) == terms(other) != [])


def as_known(name: str, people: list[str], language: Language, *, spoken: bool) -> str:
    """The spelling that the box already has. A recogniser can't tell Ann from Anne, where a keyboard can."""
    hearing = language.hearing if spoken else None
    same = (person for person in people if is_same_person(name, person, language))
    homophones = (person for person in people if hearing and hearing.likeness(name, person) == 1)
    return name if name in people else next(same, "") or next(homophones, name)


def only_introduced(text: str, view: View) -> str | None:
    """The name in "this is Will", if the box knows it. By the words alone, such a name is as likely a word."""
    said, language = text.casefold(), view.language
    for person in expected_people(view) if len(language.tokens.words(text)) <= MOST_WORDS else ():
        before, found, after = said.rpartition(person)
        if found and before and not language.people.without_introduction(before, after):
            return person
    return None


def sounds_like(name: str, people: Iterable[str], language: Language) -> str | None:
    """Someone else whose name may have been misheard as this one."""
    return next((each for each in people if each != name and language.sounds.mend_hearing(name, [each]) == each), None)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name)))
