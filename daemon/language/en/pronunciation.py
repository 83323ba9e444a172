"""Finds the words of a statement that a question may have been heard differently for: "jam pen" and "jam pan"."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from rapidfuzz.distance.Levenshtein import normalized_similarity
from rapidfuzz.process import cdist

from audio.phonemes import phonemes
from daemon.language.en.retelling import value_class
from daemon.language.en.tokens import terms

MAX_PIECES = 3  # "a man he" for one name
MIN_PHONEMES = 3
ALIKE = 0.76
# Each group is written as its first phoneme: the first list is close to spelling, the second to what noise leaves.
FINE = ("əɐʌᵻ", "ɪi", "ʊu", "ɑɔɒ", "æa", "ɛe", "tɾʔ", "ɹrɚɜ")
COARSE = ("əɪʊɑæɛo", "pb", "tdθð", "kɡ", "fv", "szʃʒ", "nmŋ", "ɹlw")


def _grouping(groups: tuple[str, ...], dropped: str) -> dict[int, str | None]:
    return {ord(each): group[0] for group in groups for each in group} | dict.fromkeys(map(ord, dropped))


TO_FINE, TO_COARSE = _grouping(FINE, "ˈˌː \u0329"), _grouping(COARSE, "hj")


def in_words_of(text: str, question: str, doubted: Collection[str]) -> tuple[str, float]:
    """The text, with the run that sounds most like a doubted term in the question's words; and how like it was."""
    said, held = text.split(), set(terms(text))
    asked = set(terms(question))
    wanted = [
        run
        for _, _, run in _runs(question.split())
        if (set(terms(run)) - held).intersection(doubted)
        and terms(run.split()[0])
        and len(_sound(run)[0]) >= MIN_PHONEMES
    ]
    offered = [(start, end, run) for start, end, run in _runs(said) if set(terms(run)) - asked] if wanted else []
    pairs = ((likeness(run, other), len(run), start, end, run) for run in wanted for start, end, other in offered)
    alike, _, start, end, run = max(pairs, default=(0.0, 0, 0, 0, ""))
    return (" ".join([*said[:start], run, *said[end:]]), alike) if alike >= ALIKE else (text, 0.0)


def likeness(one: str, other: str) -> float:
    """From 0 to 1, by their pronunciation."""
    return sum(normalized_similarity(a, b) for a, b in zip(_sound(one), _sound(other), strict=True)) / 2


def likenesses(runs: Collection[str], forms: Collection[str]) -> list[float]:
    """For each form, its likeness to the nearest run."""
    said, known = list(map(_sound, runs)), list(map(_sound, forms))
    fine, coarse = (
        cdist([each[view] for each in said], [each[view] for each in known], scorer=normalized_similarity)
        for view in (0, 1)
    )
    return list(((fine + coarse) / 2).max(axis=0).tolist())


def _runs(said: list[str]) -> Iterator[tuple[int, int, str]]:
    """Without numbers and days: "fourteen" sounds like "forty", and is another thing."""
    for start in range(len(said)):
        for end in range(start + 1, min(len(said), start + MAX_PIECES) + 1):
            if value_class(said[end - 1]):
                break
            yield start, end, " ".join(said[start:end])


@lru_cache(maxsize=20_000)
def _sound(run: str) -> tuple[str, str]:
    fine = "".join(map(_pronounced, run.split()))
    return _single(fine), _single(fine.translate(TO_COARSE))


@lru_cache(maxsize=20_000)
def _pronounced(word: str) -> str:
    return phonemes(re.sub(r"[^\w']", "", word), "en-us").translate(TO_FINE)


def _single(sounds: str) -> str:
    return re.sub(r"(.)\1+", r"\1", sounds)
