"""Questions that several statements answer together: someone's allergies, or what to ask the doctor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from daemon.answering.answers import Answer, Option, Trace
from daemon.answering.features import scaled
from daemon.answering.guards import is_someone_elses
from daemon.answering.matching import Matcher, weight
from daemon.answering.removals import Removals
from daemon.answering.rendering import Renderer
from daemon.answering.retrieval import Retriever
from daemon.answering.scoring import Candidate
from daemon.answering.subjects import Subjects
from daemon.encoders import Chooser
from daemon.journal.records import Fact, in_one_breath
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language.meaning import Question, Wanted
from daemon.search.comparer import Comparer
from daemon.search.keywords import Keywords

MOST_MEMBERS = 48
AT_A_TIME = 8  # that the models read. They go on for as long as members turn up
CUE_BONUS = 0.25
BELONGS = 0.45
PLAINLY_ANSWERS, AS_GOOD = 2.5, 1.5  # the chooser's log odds, and how far below the seed's
AFTERTHOUGHTS = 3
FULL_WORDS = 38


@dataclass(frozen=True)
class Sets:
    view: View
    keywords: Keywords
    retriever: Retriever
    subjects: Subjects
    matcher: Matcher
    comparer: Comparer
    chooser: Chooser
    removals: Removals
    renderer: Renderer

    def joined(self, trace: Trace, now: datetime) -> Option | None:
        """All that stand, if the best option is one of several, or has lost some of its items."""
        question, language, best = trace.question, self.view.language, trace.options[0]
        if (seed := self.seed(trace)) is None:
            return None
        members = [seed.memory]
        for batch in self.batches(trace, seed):
            if not (found := [fact for fact in batch if self._belongs(question, seed, fact)]):
                break
            members += found
        members = self._as_they_stand(self._with_afterthoughts(members))
        if question.single and not members[1:]:
            return None
        left, taken_off = self.removals.left_of(members, question)
        is_whole = [*left.values()] == [self.subjects.saying(best.answer.sources[0], question)]
        counted = [option for option in trace.options if option.answer.sources[0] in {*members, *taken_off}]
        if not left or (is_whole and not counted[1:]) or best not in counted:
            return None
        candidates = tuple(candidate for option in counted for candidate in option.candidates)
        # Notes that are only alike are rivals, and their chances say nothing for each other.
        is_a_set = question.plural or taken_off or any(language.statements.cues(fact.text).adds for fact in members)
        chance = sum(option.chance for option in counted if is_a_set or option.candidates[0].odds > 0)
        return Option(self._said(left, question, now), candidates, max(chance, best.chance))

    def seed(self, trace: Trace) -> Candidate | None:
        """The likeliest member, if the question may be for a set."""
        question = trace.question
        if question.earlier or not (question.plural or question.wanted in (Wanted.THING, Wanted.PERSON)):
            return None
        ranked = (each for option in trace.options for each in sorted(option.candidates, key=lambda c: -c.odds))
        own = (candidate for candidate in ranked if not self.subjects.are_of_another(question, [candidate.memory]))
        return next((candidate for candidate in own if not self._takes_off(candidate.memory)), None)

    def batches(self, trace: Trace, seed: Candidate) -> Iterator[list[Fact]]:
        """The facts that might belong with the seed, the most promising first."""
        question, statements, similarity = trace.question, self.view.language.statements, self.matcher.similarity
        terms = {term.stem for term in seed.matched} | statements.bridging_terms(seed.text)
        sharing = self.view.facts(self.keywords.search(terms, MOST_MEMBERS))

        def may_belong(fact: Fact) -> bool:
            is_anothers = self.subjects.are_of_another(question, [fact]) or is_someone_elses(
                fact, question.text, self.view
            )
            return not (is_anothers or fact.doubtful or self._takes_off(fact))

        def promise(fact: Fact) -> tuple[float, int]:
            near = similarity(question.text, self.subjects.reading(fact, question)) + similarity(
                seed.memory.text, fact.text
            )
            return near + CUE_BONUS * statements.cues(fact.text).adds, fact.sequence

        pool = {
            *sharing,
            *self.retriever.about(question, 2 * AT_A_TIME),
            *(candidate.memory for candidate in trace.candidates),
        } - {seed.memory}
        ranked = sorted(filter(may_belong, pool), key=promise, reverse=True)
        return (ranked[start : start + AT_A_TIME] for start in range(0, len(ranked), AT_A_TIME))

    def measures(self, question: Question, seed: Candidate, fact: Fact) -> dict[str, float]:
        language, embed = self.view.language, self.comparer.embed
        text = self.subjects.reading(fact, question)
        odds, meaning = self.chooser.relevance(question.text, text), float(embed(question.text) @ embed(text))
        cues, seeds = language.statements.cues(text), language.statements.cues(seed.text)
        link = Updates(self.view).between(*sorted((fact, seed.memory), key=lambda each: each.order))
        return {
            "chooser": 2 * scaled(odds),
            "chooser_gap": 2 * min(0, scaled(odds - seed.odds)),
            "meaning": meaning,
            "meaning_gap": min(0, meaning - seed.features["meaning"]),
            "alike": float(embed(seed.text) @ embed(text)),
            "on_topic": weight(self.matcher.exact(seed.matched, text)) / (weight(seed.matched) or 1),
            "adds": cues.adds,
            "seed_adds": seeds.adds,
            "changes": cues.changes or seeds.changes,
            "stored_adds": bool(link and link.relation == "adds"),
            "same_breath": in_one_breath(fact, seed.memory),
            "plural": question.plural,
            "single": question.single,
        }

    def _belongs(self, question: Question, seed: Candidate, fact: Fact) -> bool:
        """One that plainly answers as well as the seed does is never left out."""
        language = self.view.language
        odds = self.chooser.relevance(question.text, self.subjects.reading(fact, question))
        if odds >= max(PLAINLY_ANSWERS, seed.odds - AS_GOOD) and not question.single:
            return True
        return language.weights.chances("member", [self.measures(question, seed, fact)])[0] > BELONGS

    def _takes_off(self, fact: Fact) -> bool:
        updates = Updates(self.view)
        links = (updates.between(earlier, fact) for earlier in updates.before(fact))
        return self.view.language.statements.cues(fact.text).removes or any(u and u.relation == "ends" for u in links)

    def _with_afterthoughts(self, members: list[Fact]) -> list[Fact]:
        """ "Oh, and a torch too" names no list. It belongs to whatever was said just before it."""
        found = {fact.sequence: fact for fact in members}
        for sequence, fact in sorted(self.view.neighbours(members, AFTERTHOUGHTS).items()):
            before = found.get(sequence - 1)
            if before and in_one_breath(fact, before) and self.view.language.gathering.is_afterthought(fact.text):
                found[sequence] = fact
        return list(found.values())

    def _as_they_stand(self, members: Sequence[Fact]) -> list[Fact]:
        """In order, with whatever has replaced one in its place."""

        def standing(fact: Fact) -> Fact:
            update = Updates(self.view).latest(fact)
            cues = self.view.language.statements.cues(update.later.text) if update else None
            is_replaced = update and cues and update.relation == "replaces" and not (cues.adds or cues.removes)
            return update.later if update and is_replaced else fact

        return sorted({standing(fact) for fact in members if not fact.outdated_by}, key=lambda fact: fact.order)

    def _said(self, left: dict[Fact, str], question: Question, now: datetime) -> Answer:
        """In full if that is short enough, or else just the clause of each that answers."""
        said = [self.renderer.retell(fact, now, text) for fact, text in left.items()]
        if len(" ".join(said).split()) > FULL_WORDS:
            said = [self.renderer.gist(text, question) for text in said]
        parts = tuple(zip(map(self.view.language.retelling.sentence, said), left, strict=True))
        return Answer(" ".join(text for text, _ in parts), tuple(left), parts)
