"""Runs the stages for a question to the facts, and decides how sure the reply may sound."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Answer, Option, Trace
from daemon.answering.choosing import Options
from daemon.answering.gathering import Gatherer
from daemon.answering.guards import has_other_values, is_someone_elses
from daemon.answering.occasions import Occasions
from daemon.answering.references import References
from daemon.answering.rendering import Renderer
from daemon.answering.retrieval import Retriever
from daemon.answering.scoring import Candidate, Scorer
from daemon.answering.steps import Steps
from daemon.journal.records import Fact
from daemon.journal.view import View
from daemon.language.meaning import OF_DEEDS, Question, Wanted

# Lower bars give more right answers and more misleading ones. `benchmarks.evaluate` shows the trade.
SURE = 0.6
WORTH_OFFERING = 0.35  # of the notes that are offered with a doubt, at least half must be right
WORTH_A_DOUBT = 0.15
CLEARLY = 0.1
MOST_TRIED = 3
MOST_RECOUNTED = 3


@dataclass(frozen=True)
class Answerer:
    view: View
    references: References
    steps: Steps
    retriever: Retriever
    scorer: Scorer
    options: Options
    renderer: Renderer
    gatherer: Gatherer
    occasions: Occasions

    def answer(self, question: Question, last: list[Fact], now: datetime, chosen: Collection[int] = ()) -> Answer:
        """`last` is what the last turn was about. `chosen` has the entity that was meant, if the box had to ask."""
        if recounted := self._recount(question, now):
            return replace(recounted, known=True)
        self.references.link_finder.catch_up()
        self.retriever.update_finder.catch_up()  # a role may just have passed to someone else
        plain, focus = self.references.plain(question, next(iter(last), None), chosen), last if question.leans else []
        # The rest of the question mostly tells two things apart, as in "the key for the shed".
        twins = (each for each in plain.about if each.entities[1:] and (each.mention.is_a_being or not plain.about[1:]))
        torn = next((each for each in twins if not self.references.is_a_misheard_name(each, plain)), None)
        if torn is None or chosen:
            answer = self._answer(plain, focus, now)
            if not chosen and (as_asked := self._as_asked(question, plain, answer, focus, now)):
                return as_asked
            options = answer.trace.options if answer.trace and not (answer.known or chosen) else ()
            guessed = self.references.borne_out(question, plain, options[0].answer.sources[0]) if options else None
            if guessed and (second := self._answer(guessed, focus, now)).known:
                return self.steps.said_with(second, guessed)
            return self.steps.said_with(answer, plain)
        # Two fit. If only one of them has an answer, that is the one that was meant.
        found = {entity: self.answer(question, last, now, [entity]) for entity in torn.entities[:MOST_TRIED]}
        sure = {answer.sources[0]: entity for entity, answer in found.items() if answer.known}
        if len(sure) == 1:
            return found[sure.popitem()[1]]
        rivals = list(sure.values()) or [entity for entity, answer in found.items() if answer.sources]
        if len({found[entity].sources[0] for entity in rivals}) > 1:
            return replace(found[rivals[0]], known=False, which=tuple(rivals))
        return self._answer(plain, focus, now)

    def _as_asked(
        self, question: Question, plain: Question, found: Answer, focus: list[Fact], now: datetime
    ) -> Answer | None:
        """In "who is the plumber" and "who sings alto", the description is the very thing that is asked."""
        if not (plain.steps and (plain.wanted is Wanted.PERSON or plain.is_gathered)):
            return None
        other = self._answer(self.references.as_asked(question, plain), focus, now)
        terms, steps = self.view.language.tokens.terms, {each.via for each in plain.steps}
        more = {each.sequence for each in other.sources if each not in found.sources} - steps
        has_more = more and set(other.sources) > set(found.sources)
        is_surer = plain.wanted is Wanted.PERSON and other.chance > found.chance + CLEARLY
        asks_only_who = set(terms(plain.core)) <= set(terms(plain.steps[0].name))
        return other if other.known and (has_more or is_surer or asks_only_who) else None

    def _answer(self, question: Question, focus: list[Fact], now: datetime) -> Answer:
        candidates = self.scorer.score(question, self.retriever.retrieve(question, now), focus)
        candidates = [each for each in candidates if self._can_settle(each, question)]
        trace = Trace(question, tuple(candidates), tuple(self.options.ranked(question, candidates, now)))
        found = self._judged(trace, now)
        if self._is_about_deeds(question, found):
            deeds = self.occasions.answer(question, candidates, now)
            found = deeds if deeds and (deeds.known or not self._held_then(found, question)) else found
        return replace(found, trace=trace)

    def _can_settle(self, candidate: Candidate, question: Question) -> bool:
        """A yes or no needs the very thing: "did I lock up last night" is not settled by another night or a habit."""
        if is_someone_elses(candidate.memory, question.text, self.view):
            return False
        if question.wanted is not Wanted.YES_OR_NO or not (question.past and question.day):
            return True
        dated = self.view.language.dates.find_day(candidate.text, candidate.memory.at)
        return (dated.day if dated else candidate.memory.at.date()) == question.day

    def _held_then(self, found: Answer, question: Question) -> bool:
        """ "What was the rent in March" is answered by a state that had begun by then."""
        fact = found.sources[0] if found.known and question.as_of and question.form == "one" else None
        return bool(
            fact
            and fact.at <= question.moment
            and self.scorer.readings.of(fact).kind == "state"
            and not self.view.language.dates.is_past(fact.text)
        )

    def _is_about_deeds(self, question: Question, found: Answer) -> bool:
        if question.is_gathered:
            return False
        if question.form in (*OF_DEEDS, "trend") or (question.past and question.days):
            return True
        is_a_deed = found.known and self.scorer.readings.of(found.sources[0]).kind == "deed"
        return is_a_deed and question.past and question.wanted in (Wanted.YES_OR_NO, Wanted.DAY, Wanted.CLOCK)

    def _judged(self, trace: Trace, now: datetime) -> Answer:
        phrases, question, options = self.view.language.phrases, trace.question, list(trace.options)
        own = [option for option in options if not self._is_of_another(question, option)]
        rest = max(1e-6, 1 - sum(option.chance for option in options if option not in own))
        best = self.gatherer.option(trace, now) or next(
            (replace(each, chance=each.chance / rest) for each in own), None
        )
        if (best is None or best.chance < SURE) and options and options[0] not in own and options[0].chance >= SURE:
            return _hedged(phrases.not_sure, options[0].answer)  # the link may be what is wrong
        has_every_word = best is not None and any(each.features["covers"] >= 1 for each in best.candidates)
        if best is None or (best.chance < WORTH_OFFERING and not has_every_word):
            return Answer(phrases.not_found if best and best.chance >= WORTH_A_DOUBT else phrases.not_told)
        facts = [source for source in best.answer.sources if isinstance(source, Fact)]
        if facts[0].outdated_by:
            return _hedged(phrases.not_sure_if_current, best.answer)
        if facts[0].has_lapsed(question.moment) and not (question.past or question.wanted is Wanted.DAY):
            return _hedged(phrases.not_sure_if_over, best.answer)
        is_unplaced = self.scorer.subjects.may_be_of_a_namesake(question, facts[0])
        is_hearsay = self.scorer.readings.of(facts[0]).kind == "hearsay"
        is_misheard = facts[0].doubtful or any(each.support and each.support.doubtful for each in best.candidates)
        if best.chance < SURE or best.is_partial or is_misheard or is_unplaced or is_hearsay:
            return replace(_hedged(phrases.not_sure, best.answer), chance=best.chance)
        return replace(best.answer, known=True, chance=best.chance)

    def _is_of_another(self, question: Question, option: Option) -> bool:
        """What it has replaced may name the thing for it."""
        sources, subjects = option.answer.sources, self.scorer.subjects
        behind = [*sources, *(fact for each in option.candidates for fact in each.facts)]
        return subjects.are_of_another(question, behind) or has_other_values(question, sources, self.view.language)

    def _recount(self, question: Question, now: datetime) -> Answer | None:
        """ "What did I tell you on Monday"."""
        language = self.view.language
        told = self.view.said_on(question.day, 1000) if question.form == "told" and question.day else []
        asked = set(language.tokens.terms(question.core))
        told = [fact for fact in told if asked & language.statements.bridging_terms(fact.text)] or told
        if not told:
            return None
        text = " ".join(self.renderer.whole(fact, now).text for fact in told[:MOST_RECOUNTED])
        if more := len(told[MOST_RECOUNTED:]):
            text += " " + language.phrases.and_more.format(count=more)
        return Answer(text, tuple(told[:MOST_RECOUNTED]))


def _hedged(phrase: str, answer: Answer) -> Answer:
    return Answer(phrase.format(said=answer.text), answer.sources)
