"""What code checks of an answer, whatever the models make of it."""

import re
from collections.abc import Sequence
from itertools import groupby

from daemon.journal.records import Memory
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import FirstPerson, Question, Wanted

IN_A_CODE = re.compile(r"(?i)(?<=\b[a-z])(?=\d)")  # between the E and the 18 of E18


def has_other_values(question: Question, sources: Sequence[Memory], language: Language) -> bool:
    """Whether they have another number in the place of the question's own, or another medicine."""
    told = " ".join(memory.text for memory in sources)
    one = {" ".join(language.tokens.terms("1"))}
    wanted, given = _numbered(question.undated, language), _numbered(told, language)
    wanted = {thing: rest for thing, numbers in wanted.items() if (rest := numbers - one)}  # as often a pronoun
    # A question for a number may hold a word that only looks like one, as 一共 does.
    wanted = {k: v for k, v in wanted.items() if question.wanted is not Wanted.NUMBER or "".join(v).isascii()}
    has_another = any(thing in given and given[thing].isdisjoint(numbers) for thing, numbers in wanted.items())
    return has_another or language.name_other_medicines(question.text, told)


def is_someone_elses(memory: Memory, asked: str, view: View) -> bool:
    """Whether it is about another member of the household than the one who asks about themselves."""
    first_person, terms = view.language.people.first_person, view.language.tokens.terms
    if view.person is None or first_person(asked) is FirstPerson.NOT or first_person(memory.text):
        return False
    told, named = set(terms(memory.text)), set(terms(asked))
    about = [name for person in view.people() if (name := set(terms(person))) and name <= told]
    return bool(about) and not any(name <= named or name == set(terms(view.person)) for name in about)


def holds_a_dose(text: str, language: Language) -> bool:
    units = language.tokens.terms(" ".join(language.vocabulary.doses))
    return language.questions.holds(text, Wanted.NUMBER) and not set(units).isdisjoint(language.tokens.terms(text))


def _numbered(text: str, language: Language) -> dict[str, set[str]]:
    """For each word that a number follows, those numbers: "bay" and "forty four"."""
    found: dict[str, set[str]] = {}
    before, tokens = "", language.tokens
    words = tokens.content_words(IN_A_CODE.sub(" ", text))
    for is_number, run in groupby(words, lambda word: language.questions.holds(word, Wanted.NUMBER)):
        terms = tokens.terms(" ".join(run))
        if is_number and before:
            found.setdefault(before, set()).add(" ".join(terms))
        before = "".join(terms[-1:])
    return found
