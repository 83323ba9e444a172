"""While the box is idle, hears the clips that their turns had no time for, and those with words in doubt."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile

from audio import AudioError
from audio.transcriber import BadClipError, StoppedError
from daemon.errors import MynahError
from daemon.hearing.alignment import carried_over, joined, runs
from daemon.hearing.hints import WORTH_A_HINT
from daemon.hearing.mending import annotation_for
from daemon.hearing.merging import Merged
from daemon.hearing.second_hearing import SecondHearing
from daemon.hearing.words import HouseholdWords, Lesson, may_teach
from daemon.journal.hearings import Hearings, Waiting, in_doubt
from daemon.journal.records import Fact, Item, Memory, Transcripts
from daemon.language.data import read_items, read_medicines
from daemon.llm import Stop, never

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 2
MAX_CLIP_S = 240  # short of the watchdog
MOST_REVISITED = 500


@dataclass
class Listener:
    hearings: Hearings
    second: SecondHearing
    words: HouseholdWords
    is_a_question: Callable[[str], bool]
    _lessons: list[Lesson] = field(default_factory=list)  # that earlier doubts have not been held against

    def advance_on_news(self, stop: Stop) -> bool:
        if self._hear(self.hearings.next(self.hearings.journal.just_told()), stop):
            return True
        if self.hearings.next() is None:  # before the jobs that come between
            self._rest()
        return False

    def advance(self, stop: Stop) -> bool:
        """A job for the writer."""
        if self._hear(self.hearings.next(), stop):
            return True
        self._rest()
        return self._revisit(stop)

    def _rest(self) -> None:
        if not self.second.transcriber.is_for_turns:
            self.second.transcriber.rest()

    def read_on(self) -> bool:
        lessons = self.words.read_on()
        self._lessons += [lesson for lesson in lessons or () if lesson.vouched]
        return lessons is not None

    def _revisit(self, stop: Stop) -> bool:
        """A word that has been vouched for may be one that was in doubt before. Each is held against a doubt once."""
        latest = max((lesson.revision for lesson in self._lessons), default=0)
        doubted = in_doubt(self.hearings.journal.all, MOST_REVISITED, heard_before=latest) if latest else []
        unchanged = []
        for fact in takewhile(lambda _: not stop(), doubted):
            if self._may_now_be_heard(fact):
                self.hearings.again(fact)
            else:
                unchanged.append(fact)
        if unchanged:
            self.hearings.let_stand(unchanged, latest)
        if len(doubted) < MOST_REVISITED and not stop():
            self._lessons.clear()
        return bool(doubted)

    def _may_now_be_heard(self, fact: Fact) -> bool:
        assert fact.transcripts
        since, words = self.hearings.heard_at(fact), self.second.tokens.words
        lessons = (lesson for lesson in self._lessons if lesson.revision > since and may_teach(lesson, fact))
        forms = {form for lesson in lessons for form in (*lesson.vouched, *(was for was, _ in lesson.mended))}
        doubts = (words(each) for doubt in fact.transcripts.doubts for each in (doubt.words, doubt.other))
        heard = {joined(said, run) for said in doubts for run in runs(range(len(said)))}
        if fact.transcripts.mended or not (forms and heard):  # what a person has mended is left alone
            return False
        return max(self.second.hearing.likenesses(heard, forms)) >= WORTH_A_HINT

    def _hear(self, waiting: Waiting | None, stop: Stop) -> bool:
        if (has_read := self.read_on()) or waiting is None:
            return has_read
        if waiting.attempts >= MAX_ATTEMPTS:
            log.warning("Memory %s could not be heard again, and keeps its words", waiting.memories[0].id)
            self.hearings.set_aside(waiting)
            return True
        if not self._wake(stop):
            return True
        # Recorded first: a clip that takes all of the board's memory must not do so at every start.
        self.hearings.count_attempt(waiting, +1)
        deadline = time.monotonic() + MAX_CLIP_S
        stop = never if self.second.transcriber.is_for_turns else stop  # stopping it would end its process
        try:
            results = self._results(waiting, lambda: stop() or time.monotonic() > deadline)
        except StoppedError:
            if time.monotonic() <= deadline:
                self.hearings.count_attempt(waiting, -1)
        except BadClipError:
            pass
        else:
            with self.hearings.journal.transaction():
                for memory, (text, transcripts, _) in zip(waiting.memories, results, strict=True):
                    asks = text != memory.first_heard and self.is_a_question(text)
                    self.hearings.finish(memory, text, transcripts, annotation_for(memory, text), asks=asks)
        return True

    def _wake(self, stop: Stop) -> bool:
        try:
            self.second.transcriber.wake(stop)
        except AudioError as error:
            raise MynahError(str(error)) from error
        except StoppedError:
            return False
        return True

    def _results(self, waiting: Waiting, stop: Stop) -> list[Merged]:
        view, memory = self.hearings.journal.all, waiting.memories[0]
        if original := self._corrected_by_voice(memory):
            # Its own clip is only "no, Wednesday". The rest of its words are in the statement's.
            (heard,) = self._merged([original], view.clip(original) or b"", stop, cautious=True)
            text = carried_over(memory.first_heard, original.first_heard, heard.text)
            doubts = tuple(doubt for doubt in heard.transcripts.doubts if f" {doubt.words} " in f" {text} ")
            return [Merged(text, Transcripts(first=memory.first_heard, second="", doubts=doubts))]
        return self._merged(waiting.memories, waiting.clip, stop, cautious=not isinstance(memory, Fact))

    def _corrected_by_voice(self, memory: Memory) -> Memory | None:
        """The first wording, if this one was put together from it and a correction."""
        view = self.hearings.journal.all
        earlier = [each for each in view.with_earlier_wordings([memory]) if each.text and isinstance(each, Fact)]
        first = min(earlier, key=lambda each: each.sequence, default=memory)
        is_its_own = first.first_heard == memory.first_heard or view.clip(first) == view.clip(memory)
        return None if is_its_own or not isinstance(memory, Fact) else first

    def _merged(self, memories: list[Memory], clip: bytes, stop: Stop, *, cautious: bool) -> list[Merged]:
        view, known = self.hearings.journal.all, self.words.known_for(memories[0])
        first = " ".join(memory.first_heard for memory in memories)
        usual = read_items(view.language.code) if isinstance(memories[0], Item) else read_medicines(view.language.code)
        second = self.second.transcribed(clip, first, known, usual, stop) if clip else []
        spelt = {name for each in view.with_earlier_wordings(memories) for name in view.names(each)}
        fixed = spelt | (known.vouched & set(first.split()) & set(view.names()))
        merger = self.second.merger(known, usual, fixed, cautious=cautious)
        return [merger.merge(memory.first_heard, second) for memory in memories]
