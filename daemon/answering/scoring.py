"""The second stage: the quick chooser reads every candidate, and the careful comparer those that may answer."""

import statistics
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from datetime import timedelta

from daemon.answering.features import LOG_ODDS_UNIT, Features, scaled
from daemon.answering.matching import Matcher, Term, weight
from daemon.answering.subjects import Subjects
from daemon.encoders.chooser import Chooser, Verdict
from daemon.graph.dictionary import Dictionary
from daemon.journal.readings import Readings
from daemon.journal.records import Fact, Reading, in_one_breath
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language.meaning import Question, Wanted
from daemon.understanding.choices import held

LONG_AFTER = timedelta(days=45)  # so that no day is still called by a word such as "tomorrow"
ALWAYS_COMPARED, MOST_COMPARED, MOST_FOR_A_SET = 3, 7, 24
POSSIBLE, OUT_OF_REACH = -4.0, 8.0  # the chooser's log odds, and how far below its best
WORTH_A_LOOK = 0.1  # the chance of a change


@dataclass
class Candidate:
    memory: Fact
    text: str  # the memory's, as it is to be said
    reading: Reading
    members: tuple[str, ...]  # its words that answer
    matched: set[Term]
    features: Features
    support: Fact | None = None  # the remark before it, if it answers better when read with that

    @property
    def facts(self) -> list[Fact]:
        return [self.memory, *filter(None, [self.support])]

    @property
    def odds(self) -> float:
        """The comparer's log odds that it answers."""
        return (self.features["comparer"] + self.features.get("with_start", 0)) * LOG_ODDS_UNIT


@dataclass
class Scorer:
    view: View
    matcher: Matcher
    chooser: Chooser
    comparer: Chooser
    readings: Readings
    dictionary: Dictionary
    subjects: Subjects
    cores: Executor

    def score(self, question: Question, found: Sequence[Fact], focus: Sequence[Fact] = ()) -> list[Candidate]:
        """Of those that may answer, of the last turn's, and of whatever has since changed one that does."""
        terms, around = self.matcher.terms(question), self.view.neighbours(found, 1)

        def leant_on(fact: Fact) -> Fact | None:
            before, leans = around.get(fact.sequence - 1), self.view.language.statements.leans(fact.text)
            return before if before and leans and in_one_breath(fact, before) else None

        def screened(fact: Fact) -> float:
            text, before = self._as_asked(fact, question, terms)[0], leant_on(fact)
            texts = [text, *([self._after(before, text, question)] if before else [])]
            return max(_verdict(self.chooser, question, each).odds for each in texts)

        def measured(facts: Sequence[Fact]) -> list[Candidate]:
            own = (fact for fact in dict.fromkeys(facts) if not self.subjects.is_of_a_namesake(question, fact))
            return list(self.cores.map(lambda fact: self._measured(question, terms, fact, leant_on(fact), focus), own))

        found = [fact for fact in found if not self.subjects.is_of_a_namesake(question, fact)]
        odds = dict(zip(found, self.cores.map(screened, found), strict=True))
        ranked = sorted(found, key=lambda fact: (odds[fact], fact.order), reverse=True)
        bar = POSSIBLE if question.is_gathered else max(POSSIBLE, max(odds.values(), default=0) - OUT_OF_REACH)
        possible = [fact for fact in ranked if odds[fact] > bar]
        most = MOST_FOR_A_SET if question.is_gathered else MOST_COMPARED
        candidates = measured([*ranked[:ALWAYS_COMPARED], *possible[:most], *focus])
        read = {candidate.memory for candidate in candidates}
        changes = (fact for each in candidates if each.odds > POSSIBLE for fact in self._changes(each.memory, question))
        return candidates + measured([fact for fact in changes if fact not in read])

    def _changes(self, fact: Fact, question: Question) -> list[Fact]:
        """What has since been said of it need not share a word with the question."""
        updates = Updates(self.view)
        later = [*filter(None, [updates.latest(fact)]), *updates.likely(fact, WORTH_A_LOOK)]
        before = (older for each in (fact, *(u.later for u in later)) for older in updates.before(each)[:1])
        return [*(update.later for update in later), *(before if question.form == "earlier" else ())]

    def _measured(
        self, question: Question, terms: list[Term], fact: Fact, before: Fact | None, focus: Sequence[Fact]
    ) -> Candidate:
        language, (text, alike) = self.view.language, self._as_asked(fact, question, terms)
        verdict, read = _verdict(self.comparer, question, text), text
        features: Features = {"comparer": scaled(verdict.odds), "follows_focus": before in focus}
        if before:
            joint = _verdict(self.comparer, question, together := self._after(before, text, question))
            members = tuple(words for words in joint.members if words in text)
            # The remark before it may answer all by itself.
            if joint.odds > verdict.odds and (members or not joint.members):
                features["with_start"] = scaled(joint.odds) - scaled(verdict.odds)
                verdict, read = Verdict(joint.odds, members), together
        support = before if read != text else None
        features |= self.subjects.measures(question, [fact, *filter(None, [support])])
        features |= {
            "chooser": scaled(_verdict(self.chooser, question, read).odds),
            "cosine": self.matcher.similarity(question.text, read),
            "covers": weight(self.matcher.exact(terms, read)) / (weight(terms) or 1),
            "other_sound": alike and 4 * (1 - alike),
            "in_focus": fact in focus,
            "wrong_kind": not (question.is_gathered or language.questions.holds(text, question.wanted)),
        }
        said, matched = self.subjects.saying(fact, question), self.matcher.exact(terms, text)
        members = self._whole([words for words in verdict.members if language.tokens.terms(words)], said)
        return Candidate(fact, said, self.readings.of(fact), members, matched, features, support)

    def _whole(self, marked: Sequence[str], text: str) -> tuple[str, ...]:
        """A member may be marked in pieces, as "a goldfish called Bielsa" is. Two have an "and" or nothing between."""
        language, stretches = self.view.language, list[tuple[int, int]]()
        if not all(words in text for words in marked):  # it was read by other names than it is said by
            return tuple(marked)
        for words in marked:
            last = stretches[-1][1] if stretches else 0
            start = max(text.find(words, last), text.find(words))
            gap = text[last:start]
            is_apart = not gap.strip() or "," in gap or "、" in gap or held(language.vocabulary.joiners, gap, language)
            stretches.append((start if is_apart or not stretches else stretches.pop()[0], start + len(words)))
        return tuple(text[start:end] for start, end in stretches)

    def _as_asked(self, fact: Fact, question: Question, terms: list[Term]) -> tuple[str, float]:
        """The fact in the question's names and spellings, and how alike a misheard word sounded, if one did."""
        language, text = self.view.language, self.subjects.reading(fact, question)
        text = self.matcher.as_asked(terms, self.dictionary.in_terms_of(text, question.text))
        if question.wanted is Wanted.DAY:  # to the models, "next Thursday" is no answer to "what date"
            text = language.dates.with_dates(text, fact.at, fact.at.date() + LONG_AFTER)
        is_by_sound = question.spoken or language.sounds.IS_TYPED_BY_SOUND
        doubted = {term.stem for term in terms if is_by_sound and not term.known}
        return language.sounds.in_words_of(text, f"{question.lead_in} {question.core}", doubted)

    def _after(self, before: Fact, text: str, question: Question) -> str:
        return f"{self.subjects.reading(before, question)}. {text}"


def _verdict(model: Chooser, question: Question, text: str) -> Verdict:
    verdicts = [model.judge(wording, text) for wording in question.wordings]
    return Verdict(statistics.fmean(each.odds for each in verdicts), max(verdicts).members)
