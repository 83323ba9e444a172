"""The frames, as their README describes them, varied afresh for each epoch."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from daemon.encoders.framer import KINDS, ROLES
from daemon.language import load_language
from daemon.language.data import read_medicines
from training.augmentation import WORDS
from training.examples import Part, parts_of
from training.years import years

FRAMES = Path(__file__).with_name("frames")
# Values are swapped only among clauses where they mean the same.
FAMILIES = ("takes changes then extra stops", "given missed refused unsure did undone", "?had ?last ?times ?missed")
BY_READING = {
    "state": "holds habit turn age other task",
    "deed": "did other holds",
    "denied": "undone holds off other",
    "ended": "did off holds other",
    "planned": "other holds habit task",
    "wished": "other",
    "hearsay": "other holds",
}
OF_MEDICINE = ("tablet", "pill", "medic", "med ", "meds", "dose", "gram", "take", "took", "doctor", "vet", "inhaler",
               "drops", "cream", "prescri", "insulin", "inject", "jab", "vitamin", "药", "片", "针", "医")  # fmt: skip
PRONOUNS = "i me my mine he him his she her hers they them their it its".split()
SYLLABLE = ["", *"bdfgklmnprstvxz", "tr", "cl", "ph"], "aeiouy", ["", "", "", *"nlrxmc"]
MADE_UP = 0.4
SWAPPED, RUN_TOGETHER, OPENED, AS_TYPED = 0.45, 0.12, 0.08, 0.2


class Clause(NamedTuple):
    kinds: tuple[str, ...]  # any of these is right
    parts: tuple[Part, ...]
    is_marked: bool = True  # if not, it may be several clauses, and have any role that is not a medicine's

    @property
    def text(self) -> str:
        return "".join(words for _, words in self.parts)


Line = tuple[Clause, ...]


def lines(code: str, *, held_out: bool) -> Iterator[Line]:
    files = (file for file in sorted((FRAMES / code).glob("*.txt")) if file.name.startswith("held-out") == held_out)
    for line in (line for file in files for line in file.read_text(encoding="utf-8").splitlines()):
        if line.strip() and not line.startswith("#"):
            marked = (each.partition(": ") for each in line.strip().split(" | "))
            clauses = tuple(Clause((kind,), parts_of(markup)) for kind, _, markup in marked)
            if any(
                each.kinds[0] not in KINDS or not {role for role, _ in each.parts} <= {"", *ROLES} for each in clauses
            ):
                raise ValueError(f"no such kind or role: {line}")
            yield clauses


def of_years(code: str) -> Iterator[Line]:
    """They show how much a household says that has nothing to do with medicines."""
    signs, plain = (*OF_MEDICINE, *read_medicines(code)), load_language(code).questions.plain
    for year in years(code):
        said = [(told.text, BY_READING[told.reading[0]]) for told in year.told if told.reading[0] in BY_READING]
        for text, kinds in (*said, *((plain(asked.text), "?other") for asked in year.asked)):
            if not any(sign in text.lower() for sign in signs):
                yield (Clause(tuple(kinds.split()), (("", text),), is_marked=False),)


class Varier:
    def __init__(self, marked: Sequence[Line], code: str, seed: int) -> None:
        self._random, self._words = random.Random(seed), WORDS[code]
        self._names = read_medicines(code)
        self._statements = [line for line in marked if not line[0].kinds[0].startswith(("?", "then", "retracts"))]
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        for clause in (clause for line in marked for clause in line):
            for role, words in clause.parts:
                self._values[self._pool(clause, role, words)].append(words)

    def vary(self, line: Line) -> Line:
        chance, is_told = self._random.random, not line[0].kinds[0].startswith("?")
        if is_told and chance() < RUN_TOGETHER:
            other = self._random.choice(self._statements)
            line += other * (other[0].kinds != line[-1].kinds and len(line) + len(other) < 5)
        line = tuple(map(self._refilled, line))
        if chance() < OPENED:
            opener = "", self._random.choice(self._words["openers"]) + self._words["space"]
            line = (line[0]._replace(parts=(opener, *line[0].parts)), *line[1:])
        if chance() < AS_TYPED:  # with no apostrophes
            return tuple(each._replace(parts=tuple((r, w.replace("'", "")) for r, w in each.parts)) for each in line)
        return line

    def _refilled(self, clause: Clause) -> Clause:
        def filled(role: str, words: str) -> str:
            if role in ("", "what") or self._random.random() > SWAPPED:
                return words
            if role in ("medicine", "who") and words.isascii() and words.isalpha() and self._is_made_up(words):
                return self._made_up()
            is_named = role == "medicine" and words.lower() in self._names and self._random.random() < 0.5
            return self._random.choice(self._names if is_named else self._values[self._pool(clause, role, words)])

        return clause._replace(parts=tuple((role, filled(role, words)) for role, words in clause.parts))

    def _is_made_up(self, word: str) -> bool:
        """A household's brands and names are mostly ones that the model has never seen."""
        return word.lower() not in PRONOUNS and not word.endswith("s") and self._random.random() < MADE_UP

    def _made_up(self) -> str:
        syllables = ("".join(map(self._random.choice, SYLLABLE)) for _ in range(self._random.choice([2, 2, 3])))
        return "".join(syllables)

    def _pool(self, clause: Clause, role: str, words: str) -> tuple[str, str]:
        """A pronoun is swapped only for itself, so that the sentence stays sound."""
        (kind,) = clause.kinds
        if role == "who":
            return role, words.lower() if words.lower() in PRONOUNS else ""
        family = next((each for each in FAMILIES if kind in each.split()), kind)
        return role, family if role == "when" else ""
