"""For a question with one answer: each candidate leads to what stands now, and their chances are added up."""

from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Answer, Option
from daemon.answering.rendering import Renderer
from daemon.answering.scoring import Candidate
from daemon.answering.standing import Standing
from daemon.language import Language
from daemon.language.meaning import Question

NEGLIGIBLE = 0.01  # a candidate with less chance is not followed


@dataclass(frozen=True)
class Options:
    language: Language
    standing: Standing
    renderer: Renderer

    def ranked(
        self, question: Question, candidates: list[Candidate], now: datetime, negligible: float = NEGLIGIBLE
    ) -> list[Option]:
        """The likeliest first. An outdated statement counts towards the one that replaced it."""
        chances = self.language.weights.chances("answer", [candidate.features for candidate in candidates])
        options: dict[str, Option] = {}
        for candidate, chance in zip(candidates, chances, strict=True):
            answer = self._follow(candidate, candidates, question, now) if chance >= negligible else None
            if answer and self._is_another(answer, question):
                so_far = options.get(id := answer.sources[0].id, Option(answer, (), 0))
                options[id] = Option(so_far.answer, (*so_far.candidates, candidate), so_far.chance + chance)
        return sorted(options.values(), key=lambda option: option.chance, reverse=True)

    def _follow(
        self, first: Candidate, candidates: list[Candidate], question: Question, now: datetime
    ) -> Answer | None:
        standing = self.standing
        current = standing.now(standing.in_force(first, candidates, question), candidates, question)
        if question.form == "earlier":
            before = standing.before(current, candidates, question)
            was = self.renderer.answer(before, question, now) if before else None
            return replace(was, text=self.language.phrases.before_that.format(said=was.text)) if was else None
        answer = self.renderer.answer(current, question, now)
        for each in standing.coming(current, candidates, question)[-1:] if question.moment >= now else ():
            said = self.language.phrases.still_to_come.format(said=self.renderer.answer(each, question, now).text)
            answer = replace(answer, text=f"{answer.text} {said}", sources=(*answer.sources, each.memory))
        return answer

    def _is_another(self, answer: Answer, question: Question) -> bool:
        """ "What about Ann" is not answered by what was just said about Sam."""
        if question.instead is None:
            return True
        keys = self.language.sounds.keys
        named, told = set(keys(question.instead)), set(keys(" ".join(memory.text for memory in answer.sources)))
        return bool(named & told) if named else answer.text != question.already_said
