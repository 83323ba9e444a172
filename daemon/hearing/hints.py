"""Finds the known words that a transcript may have missed. Whisper then judges each of them by the sound itself."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from daemon.hearing.alignment import blocks, joined, runs
from daemon.hearing.words import Known
from daemon.language.protocols import Hearing, Tokens

UNSURE, SURE = 0.7, 0.9  # Whisper's chances
# Likenesses of sound.
A_RIVAL = 0.5
WORTH_A_HINT = 0.62
IS_THAT_WORD = 0.85
MUCH_THE_SAME = 0.15  # Whisper is given a choice, so that one medicine is not made into another
FOR_A_PLACE, MOST_HINTS = 3, 6
SHORT_WORD = 3  # letters

Spoken = list[tuple[str, float]]


@dataclass(frozen=True)
class Hinter:
    hearing: Hearing
    tokens: Tokens
    is_rare: Callable[[str], bool]
    known: Known

    def hints(self, first: str, second: Spoken, usual: Iterable[str]) -> list[str]:
        """The likeliest last. `usual` is what any household may say."""
        known, written = self.known, " ".join(word.removesuffix("'s") for word, _ in second)
        forms = {word: word for word in (*usual, *known.heard, *known.vouched)} | known.mended
        found: dict[str, float] = {}
        for suspects in self._suspects(first.split(), second) if forms else ():
            alike = zip(self.hearing.likenesses(suspects, forms), forms.values(), strict=True)
            # A word that a person has given comes before one that sounds the same.
            near = heapq.nlargest(FOR_A_PLACE, ((each, word in known.vouched, word) for each, word in alike))
            least = max(WORTH_A_HINT, near[0][0] - (0 if near[0][1] else MUCH_THE_SAME))
            found |= {word: each for each, _, word in near if each >= least and f" {word} " not in f" {written} "}
        return (sorted(found, key=found.__getitem__) or [*self._rivals(first.split(), second)])[-MOST_HINTS:]

    def respelt(self, second: Spoken) -> Spoken:
        """Sound can't tell "Sersha" from "Saoirse", so an unusual word takes the spelling that a person has given."""
        known = self.known

        def spelling(word: str) -> str:
            bare = word.removesuffix("'s")
            if bare in known.vouched or not (known.vouched and self.is_rare(bare)):
                return word
            alike, best = max(zip(self.hearing.likenesses([bare], known.vouched), known.vouched, strict=True))
            return known.mended.get(bare, best if alike >= IS_THAT_WORD else bare) + word[len(bare) :]

        return [(spelling(word), chance) for word, chance in second]

    def _rivals(self, heard: list[str], second: Spoken) -> Iterator[str]:
        """Vosk's own words, where Whisper is unsure of something that sounds like them."""
        again = [word for word, _ in second]
        for block in (each for each in blocks(heard, again) if each.other and not each.same):
            first, is_unsure = joined(heard, block.one), min(second[place][1] for place in block.other) < UNSURE
            if is_unsure and self.hearing.likeness(first, joined(again, block.other)) > A_RIVAL:
                words = self.tokens.content_words(first)
                # Rare ones may be the pieces of a name that it lacks, and agreeing with them would hide the doubt.
                if not any(map(self.is_rare, words)):
                    yield from (word for word in words if len(word) > SHORT_WORD)

    def _suspects(self, heard: list[str], second: Spoken) -> Iterator[set[str]]:
        """For each place where the hearings differ, or the second is unsure, the runs of words that are there."""
        again = [word for word, _ in second]
        for block in blocks(heard, again):
            if block.same:
                for place in (place for place in block.other if second[place][1] < UNSURE):
                    yield {joined(again, run) for run in runs(block.other, 3) if place in run}
            elif block.one and not all(self._is_plain(*second[place]) for place in block.other):
                yield {*_around(block.one, heard), *_around(block.other, again)}

    def _is_plain(self, word: str, chance: float) -> bool:
        return chance >= SURE and not self.is_rare(word)


def _around(places: range, words: list[str]) -> Iterator[str]:
    """Its runs, with the word before it, which may be a first syllable that both have cut off."""
    wider = range(max(0, places.start - 1), places.stop)
    return (joined(words, run) for run in runs(wider) if run.stop > places.start)
