"""Vosk mishears a name in a question as it did in the statement. The second hearing of the statement shows how."""

from collections.abc import Callable

from daemon.hearing.alignment import changes
from daemon.journal.view import View
from daemon.search.keywords import Keywords

COMPARED = 8


def as_learnt(question: str, view: View, is_rare: Callable[[str], bool]) -> str:
    """The question with each such mishearing put right."""
    tokens, said = view.language.tokens, f" {question} "
    for fact in view.facts(Keywords(view).search(tokens.terms(question), COMPARED)):
        for heard, meant in changes(fact.first_heard, fact.as_said):
            if tokens.content_words(heard) and any(map(is_rare, tokens.content_words(meant))):
                said = said.replace(f" {heard} ", f" {meant} ")
    return said.strip()
