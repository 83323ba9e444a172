"""Questions that several statements answer together: someone's allergies, or what to ask the doctor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from typing import NamedTuple

from daemon.answering.answers import Answer
from daemon.answering.features import scaled
from daemon.answering.guards import holds_a_dose
from daemon.answering.matching import Matcher
from daemon.answering.rendering import Renderer
from daemon.answering.scoring import Candidate
from daemon.answering.standing import Standing
from daemon.journal.records import in_one_breath
from daemon.journal.view import View
from daemon.language.meaning import Question

BELONGS, PERHAPS = 0.5, 0.22
MOST_IN_DOUBT = 2
FULL_WORDS = 38


class Gathered(NamedTuple):
    """Each in the order of telling, and less any member that has been taken off."""

    sure: list[Candidate]
    doubted: list[Candidate]
    endings: list[Candidate]  # the statements that took members off
    chance: float  # that the likeliest belongs, or did


@dataclass(frozen=True)
class Sets:
    view: View
    matcher: Matcher
    standing: Standing
    renderer: Renderer

    def gather(self, question: Question, candidates: Sequence[Candidate]) -> Gathered:
        weights, best = self.view.language.weights, max(candidates, key=lambda each: each.odds)
        chances = {c.memory: weights.chances("member", [self.measures(question, best, c)])[0] for c in candidates}
        found, ended = Gathered([], [], [], max(chances.values())), list[Candidate]()
        for each in sorted(candidates, key=lambda each: each.memory.order):
            is_an_afterthought = bool(found.sure) and self._only_adds(each, found.sure[-1])
            if (chances[each.memory] < PERHAPS and not is_an_afterthought) or each.memory.outdated_by:
                continue
            if each.memory.has_lapsed(question.moment) and not question.past:
                continue
            only_ends = each.reading.kind == "ended" or not self._is_new(each, ended)
            if (each in found.endings and (only_ends or not each.members)) or (only_ends and not each.members):
                continue
            gone = self.standing.taken_off(each, candidates, question)
            found.endings.extend(new for new in gone.values() if new not in found.endings)
            ended += [each] * bool(gone)
            is_sure = (chances[each.memory] > BELONGS or is_an_afterthought) and not each.memory.doubtful
            if left := self._without(each, [*gone]):
                (found.sure if is_sure else found.doubted).append(left)
        doubted = sorted(found.doubted, key=lambda each: -chances[each.memory])
        return found._replace(doubted=[each for each in doubted if self._is_new(each, found.sure)][:MOST_IN_DOUBT])

    def measures(self, question: Question, best: Candidate, candidate: Candidate) -> dict[str, float]:
        is_best = candidate is best
        return {
            "chooser": candidate.features["chooser"],
            "cosine": candidate.features["cosine"],
            "covers": candidate.features["covers"],
            "lacks_thing": candidate.features["lacks_thing"],
            "comparer": scaled(candidate.odds),
            "comparer_gap": scaled(candidate.odds - best.odds),
            "is_best": is_best,
            "alike": 0 if is_best else self.matcher.similarity(best.text, candidate.text),
            "several": 0 if is_best else question.several,
            "adds": not is_best and (candidate.reading.adds or best.reading.adds),
            "changes": not is_best and (candidate.reading.changes or best.reading.changes),
            "has_members": bool(candidate.members),
            "both": min(scaled(candidate.odds), candidate.features["chooser"]),
        }

    def said(self, found: Gathered, now: datetime, lead: str = "") -> Answer:
        """In full if that is short enough. Or else by the clause of each that answers, or by its very words."""
        language, every = self.view.language, [*found.sure, *found.doubted]
        for shorten in (lambda each: each.text, self.renderer.gist):
            said = [self.renderer.retell(each.memory, now, shorten(each)) for each in every]
            said[len(found.sure) :] = [language.phrases.perhaps.format(said=text) for text in said[len(found.sure) :]]
            parts = [(language.retelling.sentence(text), each.memory) for text, each in zip(said, every, strict=True)]
            if is_short := self.is_short(" ".join([lead, *said])):
                break
        sources = tuple(each.memory for each in every)
        if is_short or not all(each.members and not self._must_be_whole(each) for each in every[1:]):
            return Answer(" ".join([lead, *(text for text, _ in parts)]).strip(), sources, () if lead else tuple(parts))
        more = (language.phrases.also, found.sure[1:]), (language.phrases.perhaps, found.doubted)
        lists = (phrase.format(said=self.listed(some, now)) for phrase, some in more if some)
        return Answer(" ".join([lead, parts[0][0], *map(language.retelling.sentence, lists)]).strip(), sources)

    def listed(self, candidates: Sequence[Candidate], now: datetime) -> str:
        said = (self.renderer.retell(each.memory, now, words) for each in candidates for words in each.members)
        return self.view.language.retelling.listed([*{words.casefold(): words for words in said}.values()])

    def is_short(self, text: str) -> bool:
        return len(self.view.language.tokens.words(text)) <= FULL_WORDS

    def _must_be_whole(self, candidate: Candidate) -> bool:
        return holds_a_dose(candidate.text, self.view.language) or candidate.reading.kind in ("denied", "ended")

    def _is_new(self, candidate: Candidate, others: Sequence[Candidate]) -> bool:
        terms = self.view.language.tokens.terms
        return not candidate.members or not {*terms(" ".join(candidate.members))} <= {
            term for other in others for term in terms(other.text)
        }

    def _only_adds(self, candidate: Candidate, last: Candidate) -> bool:
        """ "Oh, and a torch too" names no set. It belongs to whatever was said just before it."""
        follows = candidate.memory.sequence == last.memory.sequence + 1 and in_one_breath(candidate.memory, last.memory)
        return follows and self.view.language.statements.is_afterthought(candidate.memory.text)

    def _without(self, candidate: Candidate, gone: Sequence[str]) -> Candidate | None:
        """None if nothing is left of it."""
        if candidate.text in gone:
            return None
        without, bridging = self.view.language.statements.without, self.view.language.statements.bridging_terms
        text, *members = (
            reduce(lambda left, item: without(item, left), gone, each) for each in (candidate.text, *candidate.members)
        )
        left = tuple(words for words in members if bridging(words) or not gone)
        return replace(candidate, text=text, members=left) if left or not gone else None
