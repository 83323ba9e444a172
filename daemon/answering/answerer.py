"""Runs the stages for a question to the facts, and decides how sure the reply may sound."""

from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Answer, Option, Trace
from daemon.answering.guards import is_someone_elses, names_another, names_another_thing
from daemon.answering.occasions import Occasions
from daemon.answering.rendering import Renderer
from daemon.answering.resolution import Resolver
from daemon.answering.retrieval import Retriever
from daemon.answering.scoring import Scorer
from daemon.answering.sets import Sets
from daemon.journal.records import Fact
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import Question, Wanted

# Lower bars give more right answers and more misleading ones. `benchmarks.evaluate` shows the trade.
SURE = 0.55
WORTH_MENTIONING = 0.15
CLOSE_SECOND = 0.25
MAX_CHAIN_WORDS = 36
MOST_RECOUNTED = 3


@dataclass(frozen=True)
class Answerer:
    view: View
    retriever: Retriever
    scorer: Scorer
    resolver: Resolver
    renderer: Renderer
    sets: Sets
    occasions: Occasions

    def answer(self, question: Question, focus: list[Fact], now: datetime) -> Answer:
        """`focus` is what the last turn was about, if this question leans on it."""
        if recounted := self._recount(question, now):
            return replace(recounted, known=True)
        self.scorer.begin(question)
        retrieved = self.retriever.retrieve(question, focus, now)
        candidates = self.scorer.score(question, retrieved)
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
        own = [o for o in options if not is_someone_elses(o.answer.sources[0], question.text, self.view)]
        if own != options:  # "what am I allergic to": what others said of themselves is only worth a mention
            total = max(1e-6, 1 - sum(option.chance for option in options if option not in own))
            own = [replace(option, chance=option.chance / total) for option in own]
            if (not own or own[0].chance < SURE) and options[0].chance >= WORTH_MENTIONING:
                return _hedged(phrases.not_sure, options[0].answer, trace)
        if not own:
            return Answer(phrases.not_told, trace=trace)
        best = self.sets.joined(replace(trace, options=tuple(own)), now) or _with_its_chain(own, self.view.language)
        facts = [source for source in best.answer.sources if isinstance(source, Fact)]
        if best.chance < WORTH_MENTIONING:
            return Answer(phrases.not_told, trace=trace)
        if facts[0].outdated_by:
            return _hedged(phrases.not_sure_if_current, best.answer, trace)
        if best.chance < SURE or any(fact.doubtful for fact in facts) or self._is_of_another(question, best):
            return _hedged(phrases.not_sure, best.answer, trace)
        return replace(best.answer, known=True, trace=trace)

    def _is_of_another(self, question: Question, option: Option) -> bool:
        """What it has replaced may name the thing for it."""
        sources = option.answer.sources
        behind = [*sources, *(fact for each in option.candidates for fact in (each.memory, each.support) if fact)]
        behind = [fact for fact in behind if not names_another(question, [fact], self.view)]
        is_another_thing = names_another_thing(question, behind, self.scorer.matcher, self.view)
        return is_another_thing or names_another(question, sources, self.view)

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


def _with_its_chain(options: list[Option], language: Language) -> Option:
    """The best option. If the next best is the other link of the same chain, both are said."""
    best, *others = options
    for rival in others[:1]:
        for start, end in ((best, rival), (rival, best)):
            text = f"{start.answer.text} {end.answer.text}"
            is_chain = end.answer.sources[1:] == start.answer.sources[:1] and not language.statements.cues(text).changes
            if is_chain and rival.chance > CLOSE_SECOND * best.chance and len(text.split()) <= MAX_CHAIN_WORDS:
                answer = Answer(text, end.answer.sources)
                return Option(answer, (*start.candidates, *end.candidates), best.chance)
    return best
