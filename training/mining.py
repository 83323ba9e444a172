"""Pairs from the years: each question or statement with the statements that a search puts beside it."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from daemon.encoders import Embedder
from daemon.encoders.chooser import Chooser
from daemon.encoders.relations import UpdateModel
from daemon.language import load_language
from daemon.language.meaning import GATHERED, Question
from daemon.system.home import models_folder
from models.catalogue import Role, choose, locate
from training.notes import Notes, Pair
from training.years import Year, years

HELD_OUT = 1  # years
SHARED_WORD = 0.12  # is worth so much of a cosine
FALLING = 0.85  # how much less often each is drawn than the one before
ANY = 0.012  # however far off it is, against 1 for the nearest. A set's question is tried on all sorts
SCREENED, READ_CLOSELY, SCREENED_UPDATES = 24, 6, 6
MISLED = 0.1  # the chance that the update model gives a change where there is none
MOST_ANSWERS = 5
RUN_TOGETHER, SWAPPED = 0.08, 0.3


class Miner:
    def __init__(self, code: str, notes: Notes, seed: int, rivals: int, screens: Sequence[Role]) -> None:
        """Each question gets so many wrong statements, or twice that for a set. Installed models may pick the worst."""
        self._rivals = rivals
        self._choosers = [Chooser(_model(role, code)) for role in screens if role != "updates"]
        self._update_model = UpdateModel(_model("updates", code)) if "updates" in screens else None
        self._language, self._notes, self._random = load_language(code), notes, random.Random(seed)
        self._years = years(code)
        self._embed = cache(Embedder(_model("embedder", code)).embed)
        self._terms, self._tidy = cache(self._language.statements.bridging_terms), cache(self._language.retelling.tidy)

    def questions(self, *, held_out: bool) -> Iterator[Pair]:
        vary, chance = self._notes.misheard, self._random.random
        for year in self._split(held_out):
            texts = [self._tidy(told.text) for told in year.told]
            for asked in year.asked:
                question = Question("", self._language.questions.plain(asked.text)).text
                for place in self._random.sample([*asked.answers], min(MOST_ANSWERS, len(asked.answers))):
                    yield Pair(vary(question), vary(texts[place]), ("answers",), tuple(asked.answers[place]))
                    if chance() < SWAPPED and (other := self._notes.swapped(texts[place], question)):
                        yield Pair(question, other, ("none",))
                others = [text for place, text in enumerate(texts) if place not in asked.answers]
                if asked.answers and chance() < RUN_TOGETHER:  # as a remark is read with the one before it
                    place, other = self._random.choice([*asked.answers]), self._drawn(question, others, 1)[0]
                    both = ". ".join(self._random.sample([texts[place], other], 2))
                    yield Pair(question, both, ("answers",), tuple(asked.answers[place]))
                count = self._rivals * (1 + (asked.reading[1] in GATHERED))
                wrong = self._screened(question, others) if self._choosers else self._drawn(question, others, count)
                wrong = wrong[:count]
                # Without these, any place would do for any "where".
                alike = [n for other in year.asked if other.reading == asked.reading for n in other.answers]
                wrong += [texts[n] for n in self._random.sample(alike, len(alike)) if n not in asked.answers][:1]
                yield from (Pair(vary(question), vary(text), ("none",)) for text in wrong)

    def updates(self, *, held_out: bool) -> Iterator[Pair]:
        vary = self._notes.misheard
        for year in self._split(held_out):
            texts = [self._tidy(told.text) for told in year.told]
            for place, (told, later) in enumerate(zip(year.told, texts, strict=True)):
                yield from 2 * [Pair(vary(texts[n]), vary(later), (relation,)) for n, relation in told.links.items()]
                changed = year.changed_by(place)
                standing = [text for n, text in enumerate(texts[:place]) if n not in changed]
                # Most statements plainly change nothing, and there is more to learn from those that seem to.
                count = 1 if told.reading in (("state",), ("deed",)) and not told.links else 2
                yield from (Pair(vary(t), vary(later), ("unrelated",)) for t in self._drawn(later, standing, count, 4))
                if model := self._update_model:
                    near = self._drawn(later, standing, SCREENED_UPDATES, 2)
                    misleading = (text for text in near if model.relate(text, later)["unrelated"] < 1 - MISLED)
                    yield from (Pair(text, later, ("unrelated",)) for text in misleading)

    def _drawn(self, text: str, others: list[str], count: int, steepness: float = 1) -> list[str]:
        """Some of the nearest, and the nearest most often."""

        def nearness(other: str) -> float:
            shared = len(self._terms(text) & self._terms(other))
            return float(self._embed(text) @ self._embed(other)) + SHARED_WORD * min(2, shared)

        nearest = sorted(others, key=nearness, reverse=True)
        waits = [
            self._random.expovariate(FALLING ** (rank * steepness) + ANY**steepness) for rank in range(len(nearest))
        ]
        return [nearest[rank] for rank in np.argsort(waits)[:count]]

    def _screened(self, question: str, others: list[str]) -> list[str]:
        """Those that each model likes best, roughly, of those that the one before it did."""
        drawn = self._drawn(question, others, SCREENED, 0.8)
        for model in self._choosers:
            odds = {text: model.relevance(question, text) + self._random.gauss(0, 1) for text in drawn}
            drawn = sorted(drawn, key=odds.__getitem__, reverse=True)[:READ_CLOSELY]
        return drawn

    def _split(self, held_out: bool) -> list[Year]:
        return self._years[:HELD_OUT] if held_out else self._years[HELD_OUT:]


def _model(role: Role, code: str) -> Path:
    return locate(choose(role, code, ""), models_folder())
