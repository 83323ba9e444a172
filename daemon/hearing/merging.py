"""Makes one text of two transcripts, and says which of its words are in doubt."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from daemon.hearing.alignment import Aligned, blocks, joined, runs
from daemon.journal.records import Doubt, Transcripts
from daemon.language.protocols import Hearing, Tokens

# Whisper's chances, below which a word is in doubt. They were set on the voices that `benchmarks.hearing` tunes on.
IF_AGREED = 0.15
IF_DISPUTED = 0.7
MERE_GUESS = 0.5
WRONG_FOR_A_DOUBT = 1.5  # more words are wrong than its chances say
SAME_SOUND = 0.9
SOME_LIKENESS = 0.3
MOST_MISSED = 6  # words, by Vosk in noise
MOST_ADDED = 2  # words. Vosk swallows a short one or two, and never a whole phrase


class Merged(NamedTuple):
    text: str
    transcripts: Transcripts
    confidence: float = 1  # the share of its words that are likely to be right


class Stretch(NamedTuple):
    words: str
    other: str = ""
    in_doubt: bool = False
    unheard: bool = False  # the second hearing has nothing for it


@dataclass(frozen=True)
class Merger:
    hearing: Hearing
    tokens: Tokens
    is_rare: Callable[[str], bool]
    vouched: Collection[str] = ()  # words whose spelling a person has given
    expected: Collection[str] = ()  # words that are likelier than Whisper thinks
    fixed: Collection[str] = ()  # words of the first transcript that must stay
    cautious: bool = False  # there is no recording to fall back on, so a disputed number stays as it was confirmed
    trained: bool = False  # Whisper has been trained on short clips, so it seldom drops or invents words

    def merge(self, first: str, second: Sequence[tuple[str, float]]) -> Merged:
        """`second` may hold more than `first`, which can be one item of an order, or lack "keep this private"."""
        heard, again = first.split(), [word for word, _ in second]
        lined_up = [self._trimmed(block, heard, again) for block in blocks(heard, again)]
        pieces = [piece for block in lined_up for piece in self._pieces(block, heard, second)]
        if 2 * sum(len(piece.words.split()) for piece in pieces if piece.unheard) > len(heard):
            return Merged(first, Transcripts(first=first, second=""))  # it is no transcript of these words
        text = " ".join(piece.words for piece in pieces if piece.words) or first
        doubts = tuple(Doubt(words=p.words or text, other=p.other if p.words else first) for p in pieces if p.in_doubt)
        used = " ".join(joined(again, block.other) for block in lined_up if block.other)
        return Merged(text, Transcripts(first=first, second=used, doubts=doubts))

    def merge_whole(self, first: str, second: Sequence[tuple[str, float]]) -> Merged:
        """Both are of all of the clip."""
        heard, again = first.split(), [word for word, _ in second]
        lined_up = blocks(heard, again)
        pieces = [piece for block in lined_up for piece in self._pieces(block, heard, second)]
        text = " ".join(piece.words for piece in pieces if piece.words) or first
        doubts = tuple(Doubt(words=p.words, other=p.other) for p in pieces if p.in_doubt and p.words)
        chances = [1 if block.same else second[place][1] for block in lined_up for place in block.other]
        confidence = 1 - WRONG_FOR_A_DOUBT * (1 - fmean(chances or [0]))
        return Merged(text, Transcripts(first=first, second=" ".join(again), doubts=doubts), confidence)

    def _trimmed(self, block: Aligned, heard: list[str], again: list[str]) -> Aligned:
        """At either end, only as much of the second transcript as stands for words of the first."""
        at_start, at_end = block.one.start == 0, block.one.stop == len(heard)
        if block.same or not (at_start or at_end):
            return block
        if not block.one:
            return block._replace(other=range(0))
        said, other = joined(heard, block.one), block.other
        if len(other) <= len(block.one):
            return block
        inward = (
            run
            for run in runs(other, len(block.one) + MOST_ADDED)
            if (at_start or run.start == other.start) and (at_end or run.stop == other.stop)
        )
        return block._replace(other=max(inward, key=lambda run: self.hearing.likeness(said, joined(again, run))))

    def _pieces(self, block: Aligned, heard: list[str], second: Sequence[tuple[str, float]]) -> Iterator[Stretch]:
        words = [second[place] for place in block.other]
        if block.same:
            yield from (
                Stretch(word, in_doubt=chance < IF_AGREED and self._may_be_wrong(word)) for word, chance in words
            )
        elif block.one or words:
            yield self._disputed(joined(heard, block.one), words)

    def _disputed(self, first: str, words: list[tuple[str, float]]) -> Stretch:
        hearing, second = self.hearing, " ".join(word for word, _ in words)
        if any(word.removesuffix("'s") in self.fixed for word in first.split()):
            return Stretch(first)
        if _letters(first) == _letters(second):
            return Stretch(min(second, first, key=lambda text: (text.count(" "), "'" not in text)))
        alike = hearing.likeness(first, second)
        other_number = hearing.figures(first) != hearing.figures(second)
        other_sense = hearing.is_negative(first) != hearing.is_negative(second)
        matters = not self.trained or other_number or other_sense or len(first.split()) > MOST_ADDED
        is_dropped = alike < SOME_LIKENESS and len(second) < len(first) / 2 and self.tokens.claims(first) and matters
        if is_dropped:
            return Stretch(first, second, in_doubt=True, unheard=True)
        loses_a_number = len(hearing.figures(first)) - len(hearing.figures(second)) > 1
        is_invented = len(words) > len(first.split()) + MOST_ADDED and alike < 2 * SOME_LIKENESS
        runs_on = len(words) > 2 * len(first.split()) + MOST_MISSED  # a repetition, of which it is very sure
        is_invented &= runs_on or not self.trained or fmean([0, *(chance for _, chance in words)]) < MERE_GUESS
        if loses_a_number or is_invented or (self.cautious and (other_number or other_sense)):
            return Stretch(first, second, in_doubt=True)
        chance = min((chance for word, chance in words if self._may_be_wrong(word)), default=1)
        # Vosk writes only real words. Where it has as few as Whisper, it has not broken up one that it lacks.
        is_a_guess = chance < MERE_GUESS and not any(each in self.expected for each in (second, *second.split()))
        if is_a_guess and (self.cautious or (0 < len(first.split()) <= len(words) and not self.trained)):
            return Stretch(first, second, in_doubt=True)
        unsure = (chance < IF_DISPUTED and (alike < SAME_SOUND or not self.trained)) or any(
            self._may_be_wrong(word) and self.is_rare(word) for word, _ in words
        )
        return Stretch(second, first, unsure or other_sense or (other_number and alike < SAME_SOUND))

    def _may_be_wrong(self, word: str) -> bool:
        return any(each not in self.vouched for each in self.tokens.content_words(word))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
