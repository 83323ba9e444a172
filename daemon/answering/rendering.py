"""The last stage: puts an answer into words. They are the user's own, and dates that code worked out."""

from dataclasses import replace
from datetime import datetime

from daemon.answering.answers import Answer
from daemon.answering.compound_statements import CompoundStatements
from daemon.answering.guards import holds_a_dose
from daemon.answering.scoring import Candidate
from daemon.encoders import Reader
from daemon.graph.entities import Entities
from daemon.journal.records import Memory
from daemon.language.meaning import TYPED, Question, Wanted
from daemon.scheduling.wording import near_day, say_when

SHORT_WORDS = 18
READ_CLEARLY = 2.0  # log odds


class Renderer:
    def __init__(self, reader: Reader, compounds: CompoundStatements, entities: Entities) -> None:
        self.compounds = compounds
        self._reader = reader
        self._entities = entities
        self._language = entities.view.language

    def answer(self, candidate: Candidate, question: Question, now: datetime) -> Answer:
        language, memory, today = self._language, candidate.memory, now.date()
        sources = (memory, candidate.support) if candidate.support else (memory,)
        if question.wanted is not Wanted.DAY:
            said = self.retell(memory, now, self._excerpt(candidate, question))
            if question.wanted is Wanted.YES_OR_NO and self._denies(candidate, question, said):
                said = language.phrases.no.format(said=said)
            return Answer(language.retelling.sentence(said), sources)

        dated = language.dates.find_day(candidate.text, memory.at)
        end = language.dates.find_end(candidate.text, memory.at)
        if end and not question.past and (dated is None or dated.day <= memory.at.date()):
            said = self.retell(memory, now, candidate.text)
            day = language.dates.say_day(end, today)
            return Answer(language.phrases.runs_out.format(day=day, said=said), sources)
        if question.past and not language.questions.holds(candidate.text, Wanted.DAY):
            return replace(self.with_its_time(memory, now, self._excerpt(candidate, question)), sources=sources)
        said = self.retell(memory, now, self._excerpt(candidate, question))
        return Answer(language.retelling.sentence(said), sources)

    def whole(self, memory: Memory, now: datetime) -> Answer:
        said = self.retell(memory, now)
        return Answer(self._language.retelling.sentence(said), (memory,))

    def with_its_time(self, memory: Memory, now: datetime, excerpt: str | None = None) -> Answer:
        """A deed, with when it was told, unless it names another day. Today's and yesterday's are to the minute."""
        language, said = self._language, self.retell(memory, now, excerpt)
        named = language.dates.find_day(memory.text, memory.at, past=True)
        is_recent = (now.date() - memory.at.date()).days in (0, 1)
        if named and not (is_recent and named.day == memory.at.date()):
            return Answer(language.retelling.sentence(said), (memory,))
        when = say_when(memory.at, now, language) if is_recent else near_day(memory.at.date(), now.date(), language)
        text = language.retelling.sentence(language.phrases.you_told_me.format(when=when, said=said))
        return Answer(text, (memory,))

    def retell(self, memory: Memory, now: datetime, excerpt: str | None = None) -> str:
        """The memory as the box says it today."""
        return self._language.dates.with_dates(
            self._language.retelling.retell(excerpt or self._entities.aloud(memory)), memory.at, now.date()
        )

    def gist(self, text: str, question: Question) -> str:
        """The clauses that answer."""
        span = self._reader.read(question.text, text)
        read = [
            (start, end)
            for start, end in self._language.statements.clauses(text)
            if start < span.end and span.start < end
        ]
        if not read or self._language.statements.cues(text).negative or holds_a_dose(text, self._language):
            return text
        return self._language.statements.without_joiner(text[read[0][0] : read[-1][1]])

    def _denies(self, candidate: Candidate, question: Question, said: str) -> bool:
        """Only a plain denial of the very thing asked is a "no"."""
        language = self._language
        same = set(language.tokens.terms(question.core)) <= set(language.tokens.terms(said))
        is_plain = (
            same
            and len(language.statements.clauses(said)) == 1
            and not language.statements.cues(question.core).negative
        )
        return is_plain and language.statements.cues(said).negative

    def _excerpt(self, candidate: Candidate, question: Question) -> str:
        """As much of the statement as the question needs. In doubt, all of it."""
        language, text = self._language, candidate.text
        if half := self.compounds.half(candidate, question):
            return half
        if question.how_to or holds_a_dose(text, language):
            return text
        bounds = language.statements.clauses(text)
        parts = [text[start:end] for start, end in bounds]
        asked = {term.stem for term in candidate.matched}
        upshot = language.statements.upshot(text)
        if upshot == text and len(text.split()) <= SHORT_WORDS:
            return text
        span = self._reader.read(question.text, text)
        if (
            asked
            and asked & set(language.tokens.terms(text)) <= set(language.tokens.terms(upshot))
            and language.questions.holds(upshot, question.wanted)
            and (question.wanted in TYPED or text[span.start : span.end] in upshot)
        ):
            return upshot
        read = [i for i, (start, end) in enumerate(bounds) if start < span.end and span.start < end]
        if len(text.split()) <= SHORT_WORDS or span.odds < READ_CLEARLY or not read or not asked:
            return text
        kept = [max(range(len(parts)), key=lambda i: len(asked & set(language.tokens.terms(parts[i])))), *read]
        kept += [
            i
            for i, part in enumerate(parts)
            if question.wanted in TYPED and language.questions.holds(part, question.wanted)
        ]
        # A later clause that takes something back is never left out.
        kept += [i for i, part in enumerate(parts) if i > min(kept) and language.statements.cues(part).changes]
        return language.statements.without_joiner(text[bounds[min(kept)][0] : bounds[max(kept)][1]])
