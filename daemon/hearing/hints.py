"""Finds the known words that a transcript may have missed. Whisper then judges each of them by the sound itself."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from daemon.hearing.alignment import blocks, joined, runs
from daemon.hearing.words import Known
from daemon.language.protocols import Hearing

UNSURE = 0.65  # Whisper's chance
# Likenesses of sound.
WORTH_A_HINT = 0.62
IS_THAT_WORD = 0.85
MOST_HINTS = 3

Spoken = list[tuple[str, float]]


@dataclass(frozen=True)
class Hinter:
    hearing: Hearing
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
            likeness, _, best = max((each, word in known.vouched, word) for each, word in alike)
            if likeness >= WORTH_A_HINT and f" {best} " not in f" {written} ":
                found[best] = likeness
        return sorted(found, key=found.__getitem__)[-MOST_HINTS:]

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

    def _suspects(self, heard: list[str], second: Spoken) -> Iterator[set[str]]:
        """For each place where the hearings differ, or the second is unsure, the runs of words that are there."""
        again = [word for word, _ in second]
        for block in blocks(heard, again):
            if block.same:
                for place in (place for place in block.other if second[place][1] < UNSURE):
                    yield {joined(again, run) for run in runs(block.other, 3) if place in run}
            elif block.one:
                yield {joined(heard, run) for run in runs(block.one)} | {
                    joined(again, run) for run in runs(block.other)
                }
