"""The last stage: puts an answer into words. They are the user's own, and dates that code worked out."""

from dataclasses import replace
from datetime import datetime

from daemon.answering.answers import Answer
from daemon.answering.compound_statements import CompoundStatements
from daemon.answering.guards import holds_a_dose
from daemon.answering.scoring import Candidate
from daemon.graph.entities import Entities
from daemon.journal.records import Fact, Memory
from daemon.language.meaning import Part, Question, Wanted
from daemon.timeline.wording import near_day, say_spans, say_when

SHORT_WORDS = 24


class Renderer:
    def __init__(self, compounds: CompoundStatements, entities: Entities) -> None:
        self.compounds = compounds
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
        if end and not (question.past or memory.is_bounded) and (dated is None or dated.day <= memory.at.date()):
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
        """The memory as the box says it today: an age with the day it was told, and a state with its span."""
        language, today = self._language, now.date()
        said = language.retelling.retell(excerpt or self._entities.aloud(memory))
        if not isinstance(memory, Fact):
            return language.dates.with_dates(said, memory.at, today)
        said = language.dates.with_dates(said, memory.at, today, is_ahead=memory.looks_ahead)
        if memory.tells_of(["age"]) and memory.at.date() != today:
            return language.phrases.you_told_me.format(when=near_day(memory.at.date(), today, language), said=said)
        is_whole = len(excerpt or memory.text) * 2 > len(memory.text)
        span = say_spans(memory, now, language) if is_whole and memory.is_bounded and not _is_an_event(memory) else ""
        return language.phrases.with_span.format(said=said, span=span.rstrip(".。")) if span else said

    def gist(self, candidate: Candidate) -> str:
        """The clauses from the one that names its subject to the last that answers. In doubt, all of it."""
        language, text = self._language, candidate.text
        bounds, terms = language.statements.clauses(text), language.tokens.terms
        places = [(text.find(words), len(words)) for words in candidate.members]
        if not places or min(places)[0] < 0 or holds_a_dose(text, language):
            return text
        kept = [n for n, (start, end) in enumerate(bounds) for at, size in places if start < at + size and at < end]
        parts, asked = [text[start:end] for start, end in bounds], {term.stem for term in candidate.matched}
        kept.append(max(range(len(parts)), key=lambda n: len(asked.intersection(terms(parts[n])))))
        # Neither a subject that it leans on nor a later clause that may take something back is left out.
        while min(kept) and not self._stands_alone(language.statements.without_joiner(parts[min(kept)])):
            kept.append(min(kept) - 1)
        kept += [n for n, part in enumerate(parts) if n > max(kept) and self.compounds.readings.of(part).may_change]
        return language.statements.without_joiner(text[bounds[min(kept)][0] : bounds[max(kept)][1]])

    def _stands_alone(self, clause: str) -> bool:
        language = self._language
        has_a_pronoun = any(map(language.entities.is_pronoun, language.tokens.words(clause)))
        return language.statements.is_whole(clause) and not (has_a_pronoun or language.statements.leans(clause))

    def _denies(self, candidate: Candidate, question: Question, said: str) -> bool:
        """Only a plain denial of the very thing asked is a "no"."""
        language = self._language
        same = set(language.tokens.terms(question.core)) <= set(language.tokens.terms(said))
        is_negative = language.tokens.is_negative
        return same and len(language.statements.clauses(said)) == 1 and is_negative(said) > is_negative(question.core)

    def _excerpt(self, candidate: Candidate, question: Question) -> str:
        """As much of the statement as the question needs."""
        if question.part is Part.STEPS:
            return candidate.text
        language, asked = self._language, {term.stem for term in candidate.matched}
        upshot, is_dose = language.statements.upshot(candidate.text), holds_a_dose(candidate.text, language)
        has_it_all = asked & {*language.tokens.terms(candidate.text)} <= {*language.tokens.terms(upshot)}
        if upshot != candidate.text and has_it_all and not is_dose and any(w in upshot for w in candidate.members[-1:]):
            return upshot
        is_short = len(candidate.text.split()) <= SHORT_WORDS
        return self.compounds.half(candidate, question) or (candidate.text if is_short else self.gist(candidate))


def _is_an_event(fact: Fact) -> bool:
    """Its day is no start of a span."""
    is_announced = fact.annotation is not None and fact.annotation.role in ("event", "moved")
    return is_announced and not any(each.ends for each in fact.frames)
