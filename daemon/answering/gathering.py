"""Things that were gathered over days with no list named, less what has since been dropped."""

from datetime import datetime

from daemon.answering.matching import Matcher, weight
from daemon.answering.rendering import Answer, Renderer
from daemon.answering.scoring import Candidate
from daemon.language import Language
from daemon.language.meaning import Question, Wanted
from daemon.memory.keywords import Keywords
from daemon.memory.recall import in_one_breath, is_list_order
from daemon.memory.records import Fact
from daemon.memory.view import View

MOST_MEMBERS = 40
BELONGS = 0.95
BELONGS_UNCUED = 1.2
CUE_BONUS = 0.25
CUED_SHARE = 0.25
MOST_UNCUED = 2  # memories that say nothing of adding, and may not belong
RELATED_COSINE = 0.35
FULL_WORDS = 38
AFTERTHOUGHTS = 3


class Gatherer:
    def __init__(self, view: View, keywords: Keywords, matcher: Matcher, renderer: Renderer, language: Language):
        self._view = view
        self._keywords = keywords
        self._matcher = matcher
        self._renderer = renderer
        self._language = language

    def answer(self, question: Question, seed: Candidate, now: datetime) -> Answer | None:
        """The list that the candidate belongs to, if it belongs to one and the question asks for one."""
        language = self._language
        if not (question.plural or question.wanted in (Wanted.THING, Wanted.PERSON)) or question.single:
            return None
        related = self._with_afterthoughts(self._related(question, seed) or [seed.memory])
        members = [memory for memory in related if not language.statements.cues(memory.text).removes]
        asked = set(language.tokens.terms(question.text))
        left = {memory: self._without_removed(memory, asked, related) for memory in members}
        shortened = any(text != language.retelling.tidy(memory.text) for memory, text in left.items())
        is_gathered = question.plural or any(
            language.statements.cues(m.text).adds or language.gathering.is_afterthought(m.text) for m in members
        )
        if not ((shortened and (any(left.values()) or is_gathered)) or (is_gathered and len(members) > 1)):
            return None
        left = {memory: text for memory, text in left.items() if text}
        if not left:
            last = self._removals(members[-1], asked, related)[-1]
            said_last, day = self._renderer.retold(last, now)
            return Answer(language.retelling.sentence(said_last), (last,), day)
        return self._said(left, question, now)

    def _said(self, left: dict[Fact, str], question: Question, now: datetime) -> Answer:
        """In full if that is short enough, or else just the clause of each that answers."""
        language = self._language
        told = [self._renderer.retold(memory, now, text) for memory, text in left.items()]
        said = [text for text, _ in told]
        if len(" ".join(said).split()) > FULL_WORDS:
            said = [self._renderer.gist(text, question) for text in said]
        return Answer(" ".join(map(language.retelling.sentence, said)), tuple(left), " ".join(day for _, day in told))

    def _related(self, question: Question, seed: Candidate) -> list[Fact]:
        """The memories on the seed's topic, in order."""
        language, matcher = self._language, self._matcher
        if not seed.matched:
            return []
        stems = {term.stem for term in seed.matched} | language.statements.bridging_terms(seed.text)
        found = self._facts(stems)
        named = {memory: matcher.exact(seed.matched, memory.text) for memory in found}
        cued = {
            memory
            for memory in found
            if language.statements.cues(memory.text).adds or language.statements.cues(memory.text).removes
        }
        # A name that is in every other memory is not a list's name.
        holders = {term: [memory for memory in found if term in named[memory]] for term in seed.matched}
        topic = {term for term, held in holders.items() if len(cued.intersection(held)) >= CUED_SHARE * len(held)}

        def score(memory: Fact) -> float:
            near = matcher.similarity(question.text, memory.text) + matcher.similarity(seed.memory.text, memory.text)
            on_topic = weight(named[memory] & topic if topic else named[memory]) / weight(topic or seed.matched)
            return near + on_topic / 2 + CUE_BONUS * (memory in cued)

        if not (topic or question.plural):
            return []
        related = sorted((m for m in found if m != seed.memory and score(m) >= BELONGS), key=score, reverse=True)
        plain = [memory for memory in related if memory not in cued and score(memory) >= BELONGS_UNCUED][:MOST_UNCUED]
        return sorted([seed.memory, *plain, *cued.intersection(related)], key=lambda memory: memory.order)

    def _facts(self, terms: set[str]) -> list[Fact]:
        return [
            fact for fact in self._view.facts(self._keywords.search(terms, MOST_MEMBERS)) if not is_list_order(fact)
        ]

    def _with_afterthoughts(self, related: list[Fact]) -> list[Fact]:
        """ "Oh, and a torch too" names no list. It belongs to whatever was said just before it."""
        found = {memory.sequence: memory for memory in related}
        for sequence, memory in sorted(self._view.neighbours(related, AFTERTHOUGHTS).items()):
            before = found.get(sequence - 1)
            if before and in_one_breath(memory, before) and self._language.gathering.is_afterthought(memory.text):
                found[sequence] = memory
        return sorted(found.values(), key=lambda memory: memory.order)

    def _without_removed(self, member: Fact, asked: set[str], related: list[Fact]) -> str:
        language = self._language
        text = language.retelling.tidy(member.text)
        for removal in self._removals(member, asked, related):
            text = language.gathering.without_item(
                text, language.statements.bridging_terms(text) & language.gathering.removed_terms(removal.text) - asked
            )
        return text

    def _removals(self, member: Fact, asked: set[str], related: list[Fact]) -> list[Fact]:
        """The later statements that take something of this one off. They need not name the list."""
        found = self._facts(self._language.statements.bridging_terms(member.text) - asked)
        return [
            later
            for later in sorted(found, key=lambda memory: memory.order)
            if later.order > member.order
            and self._language.statements.cues(later.text).removes
            and (later in related or self._matcher.similarity(member.text, later.text) > RELATED_COSINE)
        ]
