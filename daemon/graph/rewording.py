"""A text with its mentions: putting names in their place, and marking one for the linker."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from daemon.encoders.linker import Stretch
from daemon.language import Language
from daemon.language.meaning import Mention

OPEN, CLOSE = "« ", " »"
JUST_BEFORE = "~ "  # tells the linker that the other text was the last thing said


class Wording(NamedTuple):
    text: str
    mentions: tuple[Mention, ...] = ()

    def of(self, entity: int | None) -> list[Mention]:
        return sorted((each for each in self.mentions if each.entity == entity), key=lambda each: each.start)

    def within(self, outer: Mention) -> list[Mention]:
        return [each for each in self.mentions if outer.holds(each)]

    def replaced(self, changes: Mapping[Stretch, str]) -> "Wording":
        """Mentions move with their words, and those inside a changed stretch go. So do changes inside another."""
        wording, reached = self, len(self.text)
        for (start, end), words in sorted(changes.items(), key=lambda each: (-each[0][1], each[0][0])):
            if end <= reached:
                wording, reached = wording._replaced(start, end, words), start
        return wording

    def marked(self, mention: Mention) -> "Wording":
        """The mention itself then holds its marks."""
        return self.replaced({(mention.start, mention.end): OPEN + self.text[mention.start : mention.end] + CLOSE})

    def as_just_said(self) -> "Wording":
        return self.replaced({(0, 0): JUST_BEFORE})

    def _replaced(self, start: int, end: int, words: str) -> "Wording":
        growth = len(words) - (end - start)
        kept = (m for m in self.mentions if m.end <= start or m.start >= end or (m.start <= start and end <= m.end))
        moved = (
            replace(each, start=each.start + growth * (each.start >= end), end=each.end + growth * (each.end > start))
            for each in kept
        )
        return Wording(self.text[:start] + words + self.text[end:], tuple(moved))


def resolved(wording: Wording, names: Mapping[int, str], language: Language, *, aloud: bool = False) -> Wording:
    """With its entity's name for each pronoun that points outside the text, unless the text gives that name itself."""
    changes = {}
    for entity, name in names.items():
        mentions = wording.of(entity)
        leans = mentions and mentions[0].is_pronoun and not any(calls_it(each, name) for each in mentions[1:])
        if leans and (words := _in_place_of(mentions[0], name, wording, language, aloud=aloud)):
            changes[mentions[0].stretch] = words
    return wording.replaced(changes)


def in_terms_of(wording: Wording, names: Mapping[int, str]) -> Wording:
    """With each of these entities called by the given name, if the text calls it only by others."""
    changes = {}
    for entity, name in names.items():
        mentions = wording.of(entity)
        if mentions and not (mentions[0].is_pronoun or any(calls_it(each, name) for each in mentions)):
            chosen = next((each for each in mentions if each.name), mentions[0])
            own = wording.text.casefold().find(chosen.name, chosen.start, chosen.end) if chosen.name else -1
            changes[chosen.stretch if own < 0 else (own, own + len(chosen.name))] = name
    return wording.replaced(changes)


def calls_it(mention: Mention, name: str) -> bool:
    return name.casefold() in (mention.words.casefold(), mention.label) or is_part_of(name, mention.name)


def is_part_of(short: str, name: str) -> bool:
    """ "Joy" is part of "Joy Okoro", and not of "Joyce"."""
    return bool(short) and f" {short.casefold()} " in f" {name.casefold()} "


def asking_about(mention: Mention, wording: Wording, names: Mapping[int, str], language: Language) -> str:
    """As the linker reads it: marked, and with names for the mentions inside it."""
    changes = {
        inner.stretch: words
        for inner in wording.within(mention)
        if (name := names.get(inner.entity or 0)) and not inner.name
        if (words := _in_place_of(inner, name, wording, language) if inner.is_pronoun else name)
    }
    said = Wording(wording.text, (mention,)).replaced(changes)
    return said.marked(said.mentions[0]).text


def marked_words(text: str) -> str:
    return text.partition(OPEN)[2].rpartition(CLOSE)[0]


def _in_place_of(pronoun: Mention, name: str, wording: Wording, language: Language, *, aloud: bool = False) -> str:
    """Empty if the name can't be put there."""
    leads_another = any(each.holds(pronoun) and each.start == pronoun.start for each in wording.mentions)
    said = language.entities.in_place_of(pronoun.words, name, wording.text[pronoun.end :], leads_another)
    return said or ("" if aloud else name)
