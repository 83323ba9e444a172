"""Whether one statement changes another, for when there is no question to judge that by."""

from daemon.language import Language
from daemon.language.meaning import TYPED, Wanted
from daemon.memory.records import Fact


def outdates(new: Fact, old: Fact, language: Language, *, surely: bool = False) -> bool:
    cues = language.statements.cues(new.text)
    if new.order <= old.order or cues.adds or are_of_two_people(new, old, language):
        return False

    def names_topic_of(one: Fact, other: Fact) -> bool:
        topic = set(language.tokens.terms(language.statements.topic(other.text)))
        return bool(topic) and topic <= set(language.tokens.terms(one.text))

    def kinds(memory: Fact) -> set[Wanted]:
        """Almost any preposition passes for a place, so a place counts only by itself."""
        held = {kind for kind in TYPED if language.questions.holds(memory.text, kind)}
        return held - {Wanted.PLACE} or held

    named = names_topic_of(new, old), names_topic_of(old, new)
    shares_much = len(language.statements.bridging_terms(new.text) & language.statements.bridging_terms(old.text)) > 1
    has_like_value = bool(kinds(new) & kinds(old))
    if cues.changes:
        return (any(named) and shares_much) or (named[0] and has_like_value)
    return all(named) and kinds(new) == kinds(old) and (shares_much or (has_like_value and not surely))


def are_of_two_people(one: Fact, other: Fact, language: Language) -> bool:
    """Ann's "my locker" is not Bob's."""
    return len({one.person, other.person} - {None}) == 2 and all(
        language.people.first_person(memory.as_said) for memory in (one, other)
    )
