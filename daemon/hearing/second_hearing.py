"""Has Whisper hear a clip, with the household's words in mind, and merges its transcript with Vosk's."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from audio.transcriber import Transcriber
from daemon.hearing.hints import Hinter, Spoken
from daemon.hearing.merging import Merger
from daemon.hearing.words import Known
from daemon.language.protocols import Hearing, Tokens
from daemon.llm import Stop


@dataclass(frozen=True)
class SecondHearing:
    """For the turn and for idle work alike."""

    transcriber: Transcriber
    hearing: Hearing
    tokens: Tokens
    is_rare: Callable[[str], bool]

    def transcribed(self, clip: bytes, first: str, known: Known, usual: Iterable[str], stop: Stop) -> Spoken:
        """`usual` is what any household may say."""
        *_, last = self.drafts(clip, first, known, usual, stop)
        return last

    def drafts(self, clip: bytes, first: str, known: Known, usual: Iterable[str], stop: Stop) -> Iterator[Spoken]:
        """As it is heard with no hints of its own, and then with them, if Whisper takes one up."""
        usual_hints = known.usual * self.transcriber.is_for_turns

        def with_hints(hints: Sequence[str]) -> Spoken:
            return self.hearing.as_spoken(self.transcriber.transcribe(clip, (*usual_hints, *hints), stop), first)

        hinter, second = Hinter(self.hearing, self.tokens, self.is_rare, known), with_hints(())
        yield hinter.respelt(second)
        if hints := hinter.hints(first, second, usual):
            hinted = with_hints(hints)
            said = " ".join(word.removesuffix("'s") for word, _ in hinted)
            if any(f" {hint} " in f" {said} " for hint in hints):
                yield hinter.respelt(hinted)

    def merger(
        self, known: Known, usual: Iterable[str], fixed: Collection[str] = (), *, cautious: bool = False
    ) -> Merger:
        expected = {*usual, *known.familiar}
        return Merger(
            self.hearing,
            self.tokens,
            self.is_rare,
            known.vouched,
            expected,
            fixed,
            cautious,
            self.transcriber.is_for_turns,
        )
