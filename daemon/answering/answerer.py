"""Runs the stages for a question to the facts, and decides how sure the reply may sound."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Answer, Option, Trace
from daemon.answering.guards import has_other_values, is_someone_elses
from daemon.answering.occasions import Occasions
from daemon.answering.references import References
from daemon.answering.rendering import Renderer
from daemon.answering.resolution import Resolver
from daemon.answering.retrieval import Retriever
from daemon.answering.scoring import Scorer
from daemon.answering.sets import Sets
from daemon.answering.steps import Steps
from daemon.journal.records import Fact
from daemon.journal.view import View
from daemon.language.meaning import Question, Wanted

# Lower bars give more right answers and more misleading ones. `benchmarks.evaluate` shows the trade.
SURE = 0.55
WORTH_MENTIONING = 0.15
MOST_TRIED = 3
MOST_RECOUNTED = 3


@dataclass(frozen=True)
class Answerer:
    view: View
    references: References
    steps: Steps
    retriever: Retriever
    scorer: Scorer
    resolver: Resolver
    renderer: Renderer
    sets: Sets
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

    def _answer(self, question: Question, focus: list[Fact], now: datetime) -> Answer:
        self.scorer.begin(question)
        retrieved, is_of_a_namesake = (
            self.retriever.retrieve(question, focus, now),
            self.scorer.subjects.is_of_a_namesake,
        )
        candidates = self.scorer.score(
            question, [each for each in retrieved if not is_of_a_namesake(question, each[0])], focus
        )
        options = self.resolver.resolve(question, candidates, now)
        found = self._judge(trace := Trace(question, tuple(candidates), tuple(options)), now)
        if self._is_about_deeds(question, found) and (occasions := self.occasions.answer(question, candidates, now)):
            return replace(occasions, trace=trace)
        return found

    def _is_about_deeds(self, question: Question, found: Answer) -> bool:
        if question.history or (question.past and question.days):
            return True
        is_a_deed = found.known and self.view.language.statements.cues(found.sources[0].text).past
        return is_a_deed and question.past and question.wanted in (Wanted.YES_OR_NO, Wanted.DAY, Wanted.CLOCK)

    def _judge(self, trace: Trace, now: datetime) -> Answer:
        phrases, question, options = self.view.language.phrases, trace.question, list(trace.options)
        own = [option for option in options if not self._is_of_another(question, option)]
        if own != options:  # what was said of others is only worth a mention
            total = max(1e-6, 1 - sum(option.chance for option in options if option not in own))
            own = [replace(option, chance=option.chance / total) for option in own]
            if (not own or own[0].chance < SURE) and options[0].chance >= WORTH_MENTIONING:
                return _hedged(phrases.not_sure, options[0].answer, trace)
        if not own:
            return Answer(phrases.not_told, trace=trace)
        best = self.sets.joined(replace(trace, options=tuple(own)), now) or own[0]
        facts = [source for source in best.answer.sources if isinstance(source, Fact)]
        if best.chance < WORTH_MENTIONING:
            return Answer(phrases.not_told, trace=trace)
        if facts[0].outdated_by:
            return _hedged(phrases.not_sure_if_current, best.answer, trace)
        is_unplaced = self.scorer.subjects.may_be_of_a_namesake(question, facts[0])
        if best.chance < SURE or any(fact.doubtful for fact in facts) or is_unplaced:
            return _hedged(phrases.not_sure, best.answer, trace)
        return replace(best.answer, known=True, trace=trace)

    def _is_of_another(self, question: Question, option: Option) -> bool:
        """What it has replaced may name the thing for it."""
        sources, subjects = option.answer.sources, self.scorer.subjects
        behind = [*sources, *(fact for each in option.candidates for fact in (each.memory, each.support) if fact)]
        if is_someone_elses(sources[0], question.text, self.view):
            return True
        return subjects.are_of_another(question, behind) or has_other_values(question, sources, self.view.language)

    def _recount(self, question: Question, now: datetime) -> Answer | None:
        """ "What did I tell you on Monday"."""
        language = self.view.language
        told = self.view.said_on(question.day, 1000) if question.about_telling and question.day else []
        asked = set(language.tokens.terms(question.core))
        told = [fact for fact in told if asked & language.statements.bridging_terms(fact.text)] or told
        if not told:
            return None
        text = " ".join(self.renderer.whole(fact, now).text for fact in told[:MOST_RECOUNTED])
        if more := len(told[MOST_RECOUNTED:]):
            text += " " + language.phrases.and_more.format(count=more)
        return Answer(text, tuple(told[:MOST_RECOUNTED]))


def _hedged(phrase: str, answer: Answer, trace: Trace | None) -> Answer:
    return Answer(phrase.format(said=answer.text), answer.sources, trace=trace)
