"""The third stage, and the one judge of what stands: whether a later statement changes what an earlier one answered."""

from collections.abc import Sequence
from dataclasses import dataclass

from daemon.answering.features import scaled
from daemon.answering.matching import weight
from daemon.answering.scoring import Candidate
from daemon.answering.subjects import Subjects
from daemon.journal.updates import LIKELY, Updates
from daemon.journal.view import View
from daemon.language.meaning import Question, Wanted
from daemon.language.weights import log_odds
from daemon.understanding.choices import held

BEARS_ON_IT = 0.35  # low, since giving an outdated answer costs more than giving a related one
SAME_PART = -1.5  # below these log odds, what it amends is another part than was asked for
RELATED = -2.5  # the log odds at which a statement is about the set at all
NO_SIGN = 0.02  # the chance of a change between two statements of which none is stored


@dataclass(frozen=True)
class Standing:
    view: View
    subjects: Subjects

    def now(self, chosen: Candidate, candidates: Sequence[Candidate], question: Question) -> Candidate:
        """The last word on a single value."""
        later = [each for each in candidates if holds(each, question) and self.changes(each, chosen, question)]
        newest = max(later, key=lambda candidate: candidate.memory.order, default=None)
        return self.now(newest, candidates, question) if newest else chosen

    def in_force(self, chosen: Candidate, candidates: Sequence[Candidate], question: Question) -> Candidate:
        """What it has suspended or is to replace, if it has lapsed or has yet to begin."""
        if holds(chosen, question) or question.wanted is Wanted.DAY:
            return chosen
        older = [each for each in candidates if holds(each, question) and self.changes(chosen, each, question)]
        return max(older, key=lambda each: each.odds, default=chosen)

    def coming(self, current: Candidate, candidates: Sequence[Candidate], question: Question) -> list[Candidate]:
        """The changes to it that have yet to begin."""
        later = (
            each for each in candidates if any(f.starts and f.starts > question.moment for f in each.memory.frames)
        )
        return [each for each in later if not holds(each, question) and self.changes(each, current, question)]

    def before(self, current: Candidate, candidates: Sequence[Candidate], question: Question) -> Candidate | None:
        """The value that it took the place of."""
        older = [c for c in candidates if self.changes(current, c, question) and not c.features["wrong_kind"]]
        stored = Updates(self.view).before(current.memory)
        return max(older, key=lambda other: (other.memory in stored, other.odds), default=None)

    def taken_off(self, old: Candidate, candidates: Sequence[Candidate], question: Question) -> dict[str, Candidate]:
        """Its words for the members that no longer stand, or all its text, each with the statement that says so."""
        gone, has_several = dict[str, Candidate](), self._has_several(old)
        is_negative = self.view.language.tokens.is_negative
        if not (question.is_gathered or has_several):  # it may well be a single value
            current = self.now(old, candidates, question)
            return {} if current is old else {old.text: current}
        for new in (each for each in candidates if holds(each, question) and self._may_change(each, old, question)):
            update = Updates(self.view).towards(old.memory, new.memory)
            # "There's one in the loft" reads like a move, unless the question is for all that there are.
            is_one_more = question.form in ("set", "count", "total") and new.odds > 0 and not new.reading.may_change
            relation = update.relation if update and update.chance >= LIKELY else None
            relation = None if is_one_more and relation != "ends" else relation
            withdraws = new.reading.kind == "ended" or is_negative(new.text) > is_negative(old.text)
            items = self._named_in(new, old, question) if relation or (withdraws and self._only_bears_on(new)) else []
            if items and has_several:
                gone |= dict.fromkeys(items, new)
            elif items or relation == "ends" or (relation == "replaces" and new.odds > 0 and not new.reading.adds):
                gone[old.text] = new
        return gone

    def amending(
        self, members: Sequence[Candidate], candidates: Sequence[Candidate], question: Question
    ) -> list[Candidate]:
        """The other statements that may have changed a member's amount, which then can't be added or compared."""
        updates, told = Updates(self.view), {each.memory for each in members}
        return [
            new
            for new in candidates
            if new.memory not in told and self.view.language.questions.holds(new.text, Wanted.NUMBER)
            if any(self._may_change(new, old, question) and updates.between(old.memory, new.memory) for old in members)
        ]

    def _only_bears_on(self, new: Candidate) -> bool:
        """It is about the set. "Tilly can't have sesame either" is a member of it, for all its "not"."""
        return new.odds > RELATED and (new.reading.kind in ("ended", "denied") or not (new.members and new.odds > 2))

    def _has_several(self, candidate: Candidate) -> bool:
        """Items that run together with no comma may have been marked as one."""
        language = self.view.language
        is_joined = held(language.vocabulary.joiners, candidate.text, language)
        return bool(candidate.members[1:] or (is_joined and candidate.members))

    def _named_in(self, new: Candidate, old: Candidate, question: Question) -> list[str]:
        """The old one's members that the new one names, or the words of them that it does."""
        language = self.view.language
        bridging, found = language.statements.bridging_terms, []
        named = bridging(new.text) - bridging(question.text)
        for member in old.members or (old.text,):
            own = list(filter(bridging, language.tokens.words(member)))
            words = [word for word in own if bridging(word) & named]
            is_whole = 2 * len(words) >= len(own) and not held(language.vocabulary.joiners, member, language)
            found += [member] if words and is_whole else words
        return found

    def changes(self, new: Candidate, old: Candidate, question: Question) -> bool:
        """What has ended is said to have ended, whatever the question."""
        if (measures := self.measures(new, old, question)) is None:
            return False
        update = Updates(self.view).between(old.memory, new.memory)
        if update and update.relation == "ends" and update.chance >= LIKELY:
            return True
        return self.view.language.weights.chances("change", [measures])[0] > BEARS_ON_IT

    def measures(self, new: Candidate, old: Candidate, question: Question) -> dict[str, float] | None:
        """The signs that it changes what was asked: a lesson may change its day and keep its room."""
        if not self._may_change(new, old, question):
            return None
        update = Updates(self.view).towards(old.memory, new.memory)
        if update is None and self.view.language.name_other_medicines(old.text, new.text):
            return None
        if update and update.relation == "amends" and new.odds < SAME_PART:
            update = None
        ends = bool(update and update.relation == "ends")
        return {
            "stored": log_odds(min(update.chance if update else NO_SIGN, 1 - NO_SIGN)) / 4,
            "comparer": scaled(new.odds),
            "comparer_gap": min(0, scaled(new.odds - old.odds)),
            "chooser": new.features["chooser"],
            "shares": weight(new.matched & old.matched) / (weight(old.matched) or 1),
            "changes": new.reading.changes,
            "adds": new.reading.adds,
            "denies": new.reading.kind == "denied" and not ends,
            "several": question.several,
            "is_open": question.may_be_several and question.wanted is not Wanted.PLACE and not new.reading.changes,
            "wrong_kind": new.features["wrong_kind"] and not ends,
        }

    def _may_change(self, new: Candidate, old: Candidate, question: Question) -> bool:
        is_news = new.memory.order > old.memory.order and new.reading.is_vouched_for and not new.memory.doubtful
        if not is_news or old.memory.holds_despite(new.memory):
            return False
        # A role may pass to someone else, but then the update model says so.
        is_anothers = self.subjects.are_of_another(question, new.facts)
        return not is_anothers or new.memory in [update.later for update in Updates(self.view).likely(old.memory)]


def holds(candidate: Candidate, question: Question) -> bool:
    """By its own words, at the time that the question is about."""
    fact, as_of = candidate.memory, question.as_of
    is_later = as_of is not None and as_of < question.asked_at and fact.at > as_of and candidate.reading.changes
    return fact.holds_at(question.moment) and not (is_later and not fact.is_bounded)
