"""Questions about deeds and readings: when last, whether today, how many times. Code dates and counts them."""

import math
from dataclasses import dataclass, replace
from datetime import date, datetime

from daemon.answering.answers import Answer
from daemon.answering.matching import telling_terms
from daemon.answering.quantities import in_one_unit, quantity_in
from daemon.answering.rendering import Renderer
from daemon.answering.scoring import Candidate, Scorer
from daemon.journal.records import Fact, Frame
from daemon.journal.view import View
from daemon.language.meaning import OF_DEEDS, Question, Wanted
from daemon.search.keywords import Keywords
from daemon.timeline.log import NOT_DONE
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import near_day, say_ago

LOOKED_AT = 400  # the newest facts that share a word with the deed
MOST_WORDINGS = 24  # that the models read
FITS = 0.0  # the comparer's log odds
AS_GOOD = 4.0  # below the best


@dataclass(frozen=True)
class Occasions:
    view: View
    keywords: Keywords
    scorer: Scorer
    renderer: Renderer

    def answer(self, question: Question, candidates: list[Candidate], now: datetime) -> Answer | None:
        """None if no deed fits the question."""
        phrases, language = self.view.language.phrases, self.view.language
        every, is_all = self._find(question, candidates)
        if not every:
            return None
        first, last = question.days or (date.min, date.max)
        then = [fact for fact in every if first <= self._day(fact) <= last]
        if not then:
            when = near_day(first, now.date(), language) if first == last else phrases.then
            reply = phrases.not_told_for.format(when=when, said=self._said(every[0], now))
            return Answer(reply, sources=(every[0],))
        newest = self._said(then[0], now)
        if question.form == "times":
            phrase = phrases.told_once if len(then) == 1 else phrases.told_times if is_all else phrases.told_at_least
            return Answer(phrase.format(count=len(then), said=newest), tuple(then[:1]), known=True)
        if question.form == "since":
            return Answer(f"{self._ago(then[0], now)} {newest}".strip(), tuple(then[:1]), known=True)
        if question.form == "trend":
            return self._trend(question, then[:1] + (then[-1:] if question.days and then[1:] else every[1:2]), now)
        wanted = then[: question.how_many] if question.form == "last" else then if question.days else then[:1]
        parts = tuple((self._said(fact, now), fact) for fact in wanted)
        return Answer(" ".join(said for said, _ in parts), tuple(wanted), parts=parts, known=True)

    def _trend(self, question: Question, readings: list[Fact], now: datetime) -> Answer | None:
        """Of the newer reading against the older."""
        language, phrases = self.view.language, self.view.language.phrases
        members = {each.memory: " ".join(each.members) for each in self._judged(question, readings)}
        amounts = in_one_unit([quantity_in(members.get(fact, ""), language) for fact in readings], language)
        said = [self._said(fact, now) for fact in readings]
        if amounts[1:]:
            change = amounts[0].value - amounts[1].value
            phrase = phrases.gone_up if change > 0 else phrases.gone_down if change else phrases.unchanged
            said.insert(0, phrase.format(amount=amounts[0]._replace(value=abs(change)).said(language)))
        return Answer(" ".join(said), tuple(readings), known=True) if readings[1:] else None

    def _judged(self, question: Question, facts: list[Fact]) -> list[Candidate]:
        undated = replace(question, lead_in="", core=question.undated.rstrip("?"), form="set", wanted=Wanted.THING)
        return [each for each in self.scorer.score(undated, facts) if each.memory in facts]

    def _find(self, question: Question, candidates: list[Candidate]) -> tuple[list[Fact], bool]:
        """The occasions, the newest first, and whether there can be no more."""
        language = self.view.language
        asked = telling_terms(question.undated, language)
        seeds = [candidate.memory for candidate in candidates]
        newest = self.view.facts(self.keywords.newest(asked, LOOKED_AT)) if asked else []
        # Those that differ only in their numbers and days are read once.
        wordings: dict[frozenset[str], list[Fact]] = {}
        left_out = Timeline(self.view).taken_back()
        for fact in dict.fromkeys([*seeds, *sorted(newest, key=lambda fact: self._promise(fact, asked), reverse=True)]):
            if fact not in left_out and self._may_be_one(question, fact):
                wordings.setdefault(frozenset(language.statements.bridging_terms(fact.text)), []).append(fact)
        read, unread = list(wordings.values())[:MOST_WORDINGS], list(wordings.values())[MOST_WORDINGS:]
        odds = {each.memory: each.odds for each in self._judged(question, [alike[0] for alike in read])}
        bar = max([FITS, *(each - AS_GOOD for each in odds.values())])
        found = [fact for alike in read if odds.get(alike[0], -math.inf) >= bar for fact in alike]
        least = min((self._promise(fact, asked)[0] for fact in found), default=0)
        is_all = len(newest) < LOOKED_AT and not any(self._promise(alike[0], asked)[0] >= least for alike in unread)
        return sorted(found, key=lambda fact: (self._day(fact), fact.order), reverse=True), is_all

    def _may_be_one(self, question: Question, fact: Fact) -> bool:
        """A reading may be told in any tense. A dose that was left out is not the last one given."""
        language, kind = self.view.language, self.scorer.readings.of(fact).kind
        wants_a_value = question.wanted in (Wanted.THING, Wanted.NUMBER) and question.form not in ("since", "times")
        is_a_reading = (wants_a_value or question.form == "trend") and language.questions.holds(
            fact.text, Wanted.NUMBER
        )
        is_negative = language.tokens.is_negative
        is_undone = is_negative(fact.text) or fact.tells_of(NOT_DONE)
        is_undone = is_undone and not (fact.tells_of(("given", "did")) and not fact.tells_of(NOT_DONE))
        if question.form in OF_DEEDS and is_undone and not is_negative(question.core):
            return False
        happened = kind in ("deed", "denied", "ended") or (kind == "state" and language.dates.is_past(fact.text))
        is_one = not fact.doubtful and (happened or (is_a_reading and kind == "state"))
        return is_one and not self.scorer.subjects.are_of_another(question, [fact])

    def _promise(self, fact: Fact, asked: set[str]) -> tuple[int, tuple[datetime, int]]:
        return len(asked.intersection(self.view.language.tokens.terms(fact.text))), fact.order

    def _day(self, fact: Fact) -> date:
        happened = next((each.happened for each in fact.frames if each.happened), None)
        dated = None if happened else self.view.language.dates.find_day(fact.text, fact.at, past=True)
        return dated.day if dated else (happened or fact.at).date()

    def _said(self, fact: Fact, now: datetime) -> str:
        return self.renderer.with_its_time(fact, now).text

    def _ago(self, fact: Fact, now: datetime) -> str:
        day = self._day(fact)
        as_told = Frame(
            kind="did",
            words="",
            when=str(day) * (day != fact.at.date()),
            happened=datetime.combine(day, fact.at.time()),
        )
        return say_ago(next((each for each in fact.frames if each.happened), as_told), now, self.view.language)
