"""Pairs of texts for the chooser and the update model, from the files in `notes/`, varied afresh for each epoch."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import rjieba

from daemon.language import load_language
from daemon.language.en.dates import WEEKDAYS
from daemon.language.en.numbers import CARDINALS
from daemon.language.meaning import Question, Wanted
from training.examples import UTTERANCES

NOTES = Path(__file__).with_name("notes")
ANSWERS = ("answers", "none")
BOTH_STAND = ("unrelated",)
# The written blocks do not tell a change of the whole from that of a part.
WRITTEN = {"replaces": ("replaces", "amends"), "ends": ("ends", "amends"), "adds": BOTH_STAND, "unrelated": BOTH_STAND}
HELD_OUT = 20  # one block in so many
FEW_NOTES = 4  # in a scene. A larger one gives each question two wrong notes
LIKE_QUESTIONS = 12  # that are drawn, to find one of the same form
ENDS_IN_A_PLACE = r"\b(?:in|on|under|behind|by) (?:the|my|our) (?:\w+ )?\w+$|在\w{2,6}[里上下]了?$"
LONGEST_RESTATED = 12  # words
NOW = {"en": ("{}", "{} now"), "zh": ("{}", "现在{}")}
MISHEARD = 0.12


class Pair(NamedTuple):
    first: str
    second: str
    labels: tuple[str, ...]  # any of these is right
    words: tuple[str, ...] | None = None  # of the second text that answer, if they are known


@dataclass
class Scene:
    notes: list[str]
    answers: dict[str, list[str]]  # for each question, the notes that answer it
    halves: dict[str, str]  # for a question that needs two notes, the one that may answer by itself, or may not


class Notes:
    def __init__(self, code: str, seed: int) -> None:
        self._language, self._random = load_language(code), random.Random(seed)
        self._terms = cache(self._language.statements.bridging_terms)
        self._scenes = [self._scene(lines) for lines in _blocks(code, "scenes")]
        self._updates = [[line.split(" ", 1) for line in lines] for lines in _blocks(code, "updates")]
        texts = [note for scene in self._scenes for note in scene.notes] + [each[0][1] for each in self._updates]
        self._kind_of = _english_kinds(texts) if code == "en" else _chinese_kinds(texts)
        self._of_kind = defaultdict(list)
        for word, kind in sorted(self._kind_of.items()):
            self._of_kind[kind].append(word)
        confusions = UTTERANCES / code / "confusions.json"
        self._confusions = json.loads(confusions.read_bytes()) if confusions.exists() else {}

    def questions(self, *, held_out: bool) -> Iterator[Pair]:
        """Each question with the notes that answer it, with near twins that don't, and with an answer made wrong."""
        scenes, chance = _split(self._scenes, held_out), self._random.random
        answered = [(question, note) for scene in scenes for question, right in scene.answers.items() for note in right]
        for scene in scenes:
            for question, right in scene.answers.items():
                others = [note for note in scene.notes if note not in (*right, scene.halves.get(question))]
                others.sort(key=lambda note: self._shared(question, note) + 1.5 * chance(), reverse=True)
                wrong = others[: 1 + (len(others) > FEW_NOTES or chance() < 0.4)]
                if right and chance() < 0.4 and (swapped := self.swapped(self._random.choice(right), question)):
                    wrong.append(swapped)
                wrong.append(self._answer_of_its_form(question, answered))
                for notes, label in ((right, "answers"), (wrong, "none")):
                    yield from (Pair(self.misheard(question), self.misheard(note), (label,)) for note in notes)

    def scenes(self, *, held_out: bool) -> list[Scene]:
        return _split(self._scenes, held_out)

    def updates(self, *, held_out: bool) -> Iterator[Pair]:
        """Most notes change nothing, so the scenes' notes, which all stand together, are added."""
        blocks, tidy, chance = _split(self._updates, held_out), self._language.retelling.tidy, self._random.random
        for (_, earlier), *laters in blocks:
            for label, later in laters:
                yield Pair(self.misheard(tidy(earlier)), self.misheard(tidy(later)), WRITTEN[label])
                if label in ("replaces", "ends") and chance() < 0.3 and (other := self.swapped(later, earlier, "name")):
                    yield Pair(tidy(earlier), tidy(other), BOTH_STAND)
            yield from self._restated(tidy(earlier))
            rivals = (
                self._random.choice(block)[1] for block in self._random.choices(blocks, k=30) if block[0][1] != earlier
            )
            nearest = max(rivals, key=lambda later: min(1, self._shared(earlier, later)))
            yield Pair(tidy(earlier), tidy(nearest), BOTH_STAND)
        for scene in _split(self._scenes, held_out):
            yield from (pair for note in scene.notes for pair in self._restated(note))
            pairs = list(permutations(scene.notes, 2))
            yield from (Pair(*pair, BOTH_STAND) for pair in self._random.sample(pairs, min(3, len(pairs))))

    def _restated(self, note: str) -> Iterator[Pair]:
        """The same words with another last value, and with another subject. Written pairs seldom repeat themselves."""
        language, words = self._language, self._language.tokens.words(note)
        places = [place for place, word in enumerate(words) if word.removesuffix("'s") in self._kind_of]
        if len(places) < 2 or places[-1] < len(words) - 2 or len(words) > LONGEST_RESTATED:
            return
        is_a_place = language.questions.holds(note, Wanted.PLACE) and re.search(ENDS_IN_A_PLACE, note)
        if self._kind_of.get(words[places[-1]]) not in ("number", "day", *["thing"] * bool(is_a_place)):
            return
        if language.tokens.is_negative(note) or not (later := self.swapped(note, words[places[-1]])):
            return
        cue = self._random.choice(NOW[language.code])
        may_be_a_deed = language.dates.is_past(note) and cue == "{}"
        yield Pair(note, cue.format(later), ("replaces", "unrelated") if may_be_a_deed else ("replaces",))
        if self._random.random() < 0.5 and (other := self.swapped(later, words[places[0]])):
            yield Pair(note, cue.format(other), BOTH_STAND)

    def _scene(self, lines: list[str]) -> Scene:
        """With its texts as the box gives them to the model."""
        scene, plain = Scene([], {}, {}), self._language.questions.plain
        for mark, text in (line.split(" ", 1) for line in lines):
            if mark == "-":
                scene.notes.append(self._language.retelling.tidy(text))
            else:
                question = " ".join(Question("", plain(turn)).text for turn in text.split(" > "))
                right = {"?": scene.notes[-1:], "+": [". ".join(scene.notes[-2:])], "!": []}[mark]
                scene.answers.setdefault(question, []).extend(right)
                scene.halves |= {question: scene.notes[-1]} if mark == "+" else {}
        return scene

    def _answer_of_its_form(self, question: str, answered: list[tuple[str, str]]) -> str:
        """The answer to a like question about something else. Without these, any place would do for any "where"."""
        words = self._language.tokens.words

        def likeness(other: tuple[str, str]) -> tuple[bool, int]:
            return not any(self._shared(question, text) for text in other), len(
                set(words(question)) & set(words(other[0]))
            )

        return max(self._random.choices(answered, k=LIKE_QUESTIONS), key=likeness)[1]

    def _shared(self, one: str, other: str) -> int:
        return len(self._terms(one) & self._terms(other))

    def swapped(self, text: str, context: str, only: str = "") -> str | None:
        """The text with another person, thing, number or day in the place of one that the context names too."""
        words = self._language.tokens.words
        own, others = ({word.removesuffix("'s") for word in words(each)} for each in (text, context))
        named = sorted(word for word in own & others if word in self._kind_of and only in ("", self._kind_of[word]))
        if not named:
            return None
        word = self._random.choice(named)
        other = self._random.choice(self._of_kind[self._kind_of[word]])
        changed = re.sub(rf"(?i)(?<![a-z]){re.escape(word)}(?![a-z])", other, text)
        return None if other in others or changed == text else changed

    def misheard(self, text: str) -> str:
        def heard(word: re.Match[str]) -> str:
            others = self._confusions.get(word[0])
            return self._random.choice(others) if others and self._random.random() < 0.2 else word[0]

        return re.sub(r"[a-z']+", heard, text) if self._random.random() < MISHEARD else text


def sayings(code: str) -> Iterator[tuple[str, bool]]:
    """Every note and first question as it was written, and whether it is a question. Documents' lines are left out."""
    for lines in (*_blocks(code, "scenes"), *_blocks(code, "updates")):
        for mark, text in (line.split(" ", 1) for line in lines):
            if not re.search(r"[.:>。：]", text):
                yield text, mark in ("?", "!", "+")


def _blocks(code: str, kind: str) -> Iterator[list[str]]:
    for file in sorted((NOTES / code).glob(f"{kind}-*.txt")):
        for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
            yield [line.strip() for line in block.strip().splitlines()]


def _split(blocks: list, held_out: bool) -> list:
    return [block for number, block in enumerate(blocks) if (number % HELD_OUT == 0) == held_out]


def _english_kinds(texts: list[str]) -> dict[str, str]:
    """A thing is a word that mostly follows an article. A name never does, and owns something."""
    said, content_words = " ".join(texts).lower(), load_language("en").tokens.content_words
    counts, things = Counter(re.findall(r"[a-z]+", said)), Counter(re.findall(r"\b(?:the|an?|our) ([a-z]+)", said))
    names = {word for word in re.findall(r"\b([a-z]+)'s\b", said) if word not in things and content_words(word)}
    kinds = {word: "thing" for word, count in things.items() if count > counts[word] / 2 and content_words(word)}
    numbers = (word for word, number in CARDINALS.items() if number > 1 and " " not in word)
    return kinds | dict.fromkeys(names, "name") | dict.fromkeys(numbers, "number") | dict.fromkeys(WEEKDAYS, "day")


def _chinese_kinds(texts: list[str]) -> dict[str, str]:
    kinds = {"nr": "name", "n": "thing", "m": "number", "t": "day"}
    return {word: kinds[tag] for text in texts for word, tag in rjieba.tag(text) if tag in kinds and word[1:]}
