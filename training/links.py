"""Reads the scenes in `training/links/`, and makes the linker's examples of them."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from daemon.encoders import Floats
from daemon.encoders.linker import KINDS, Stretch
from daemon.graph.rewording import Wording, asking_about, in_terms_of, marked_words, resolved
from daemon.language import Language
from daemon.language.meaning import Mention

SCENES = Path(__file__).parent / "links"
PIECE = re.compile(r"\[|\|([palt]\d+|\?)\]|\{([^}]*)\}|([A-Z][\w-]*(?:'[A-Z]\w+)?(?: [A-Z][\w-]*(?:'[A-Z]\w+)?)*)|.")
# Of people and animals. A firm's name says what it does, and is left alone.
NAME_WORD = re.compile(r"(?:(?<=\{)[^}]{2,}(?=\})|\b[A-Z][a-z]+)(?=[^|\[]*\|[pa?])")
KIND_OF = dict(zip("palt", KINDS, strict=True))
SWAPPED = 0.8
RIGHT, WRONG = 2, 3  # statements that a mention is compared with
EASY_SHARE, NEW_SHARE = 0.08, 0.3


class Line(NamedTuple):
    wording: Wording
    is_question: bool
    follows: bool  # it was said straight after the line before


class Pass(NamedTuple):
    """One reading by the linker, and which of its stretches mean the same as the marked phrase."""

    marked: str
    other: str | None
    stretches: list[tuple[Stretch, bool]]


def scenes(code: str, files: str = "*") -> list[str]:
    texts = (file.read_text("utf-8") for file in sorted((SCENES / code).glob(f"{files}.txt")))
    return [scene.strip() for text in texts for scene in text.split("\n\n") if scene.strip()]


def with_other_names(scene: str, pool: Sequence[str], shuffler: random.Random) -> str:
    """So that the model learns no names. Near ones, such as Ben and Benjamin or Jon and Joan, are left as they are."""
    names = sorted(set(NAME_WORD.findall(scene)))
    near = {one for one in names for other in names if one != other and (one[:2] == other[:2] or one[-2:] in other)}
    near |= {name for name in names if f"{{{name[0]}}}" in scene}  # a Chinese surname
    fresh = iter(shuffler.sample([name for name in pool if name not in scene], len(names)))
    swaps = {name: next(fresh) for name in names if name not in near and shuffler.random() < SWAPPED}
    return NAME_WORD.sub(lambda found: swaps.get(found[0], found[0]), scene)


def read_scene(scene: str, language: Language) -> list[Line]:
    entities: dict[str, int] = {}
    lines = []
    for line in scene.splitlines():
        said = line.removeprefix("? ")
        lines.append(Line(_wording(said.removeprefix("~ "), entities, language), said != line, said.startswith("~ ")))
    return lines


def _wording(line: str, entities: dict[str, int], language: Language) -> Wording:
    """An entity that was never told of gets a number of its own, and a mention that fits two gets none."""
    text, opened, mentions = "", [], []
    for piece in PIECE.finditer(line):
        if piece[0] == "[":
            opened.append([len(text), ""])
        elif id := piece[1]:
            start, name = opened.pop()
            key = f"{id} {len(entities)}" if id[1:] == "0" else id
            entity = None if id == "?" else entities.setdefault(key, len(entities) + 1)
            words, kind = text[start:], KIND_OF.get(id[0], "person")
            label, is_pronoun = language.entities.entity(words), language.entities.is_pronoun(words)
            mentions.append(Mention(start, len(text), words, kind, label, name, is_pronoun, entity))
        else:
            name = piece[2] or piece[3] or ""
            text += (name or piece[0]).lower()
            if name and opened and not opened[-1][1]:
                opened[-1][1] = name.lower()
    return Wording(text, tuple(mentions))


def comparisons(
    lines: Sequence[Line], language: Language, embed: Callable[[str], Floats], shuffler: random.Random
) -> Iterator[list[Pass]]:
    """For each mention, the readings that `daemon.graph.linking` would make, with the nearest wrong statements."""
    names: dict[int, str] = {}
    called: dict[int, str] = {}  # by name, or else by the first description
    told: list[Wording] = []
    for before, line in zip([None, *lines], lines, strict=False):
        wording = line.wording
        for mention in (each for each in wording.mentions if each.entity):
            near = _in_its_own_text(mention, wording)
            if before and line.follows and mention == min(wording.of(mention.entity), key=lambda each: each.start):
                said = resolved(before.wording, called, language).as_just_said()
                near += _passes(wording.marked(mention).text, [said], mention)
            if near:
                yield near
            if not mention.is_pronoun and shuffler.random() < _share(mention, line, told):
                inner = {m.entity: m.name or names[m.entity] for m in wording.within(mention) if m.entity in names}
                others = [in_terms_of(resolved(other, called, language), inner) for other in told if other.mentions]
                marked = asking_about(mention, wording, names, language)
                if far := _passes(marked, _nearest(mention, marked, others, embed), mention):
                    yield far
        if not line.is_question:
            told.append(wording)
            for each in (each for each in wording.mentions if each.entity and not each.is_pronoun):
                if len(each.name) > len(names.get(each.entity, "")):
                    names[each.entity] = called[each.entity] = each.name
                called.setdefault(each.entity, each.words)


def _share(mention: Mention, line: Line, told: Sequence[Wording]) -> float:
    """Of mentions like this one, how many are worth the time."""
    earlier = [each for other in told for each in other.mentions]
    own = [each for each in earlier if each.entity == mention.entity]
    if any(set(mention.name.split()) & set(each.name.split()) for each in earlier if each not in own):
        return 1.0  # a namesake
    if any(mention.words == each.words for each in own):
        return EASY_SHARE
    return 1.0 if own or line.is_question else EASY_SHARE if mention.name else NEW_SHARE


def _in_its_own_text(mention: Mention, wording: Wording) -> list[Pass]:
    marked = wording.marked(mention)
    earlier = [(each.stretch, each.entity == mention.entity) for each in marked.mentions if each.end <= mention.start]
    return [Pass(marked.text, None, earlier)] if earlier else []


def _passes(marked: str, others: Sequence[Wording], mention: Mention) -> list[Pass]:
    return [
        Pass(marked, other.text, [(each.stretch, each.entity == mention.entity) for each in other.mentions])
        for other in others
        if other.mentions
    ]


def _nearest(mention: Mention, marked: str, others: Sequence[Wording], embed: Callable[[str], Floats]) -> list[Wording]:
    """A right statement need not show that it is right, so the one that introduces the entity is always taken."""
    phrase = embed(marked_words(marked))
    ranked = sorted(others, key=lambda other: -float(embed(other.text) @ phrase))
    right = [other for other in ranked if other.of(mention.entity)]
    first = next((other for other in others if other.of(mention.entity)), None)
    right = list(dict.fromkeys([*right[:RIGHT], *filter(None, [first])]))
    return right + [other for other in ranked if not other.of(mention.entity)][:WRONG]
