"""Forgetting: hidden at once, and erased a day later, since the request may have been misheard."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from daemon.dialogue.matching import Matcher
from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Recall
from daemon.memory.records import Memory

GRACE = timedelta(days=1)
CONSIDERED = 6
MOST_OFFERED = 3
MOST_AT_ONCE = 1000
NEAR_COSINE = 0.3
SAME_COSINE = 0.5
RIVAL_SHARE = 0.9


class Forgetting:
    def __init__(
        self, journal: Journal, recall: Recall, keywords: Keywords, matcher: Matcher, language: Language
    ) -> None:
        self._journal = journal
        self._recall = recall
        self._keywords = keywords
        self._matcher = matcher
        self._language = language

    def fitting(self, about: str, now: datetime) -> list[Memory]:
        """The memories that the words could mean, the likeliest first."""
        named = self._language.find_day(about, now, past=True)
        stems = set(self._language.terms(about)) - set(self._language.terms(named.words if named else ""))
        asked = {stem: self._keywords.rarity(stem) for stem in stems}
        fits = {
            hit.memory: (sum(asked.get(stem, 0) for stem in set(self._language.terms(hit.memory.text))), hit.score)
            for hit in self._recall.search(about, CONSIDERED, now)
        }
        best = max(fits.values(), default=(0, 0))[0]
        ranked = sorted(fits, key=lambda memory: fits[memory], reverse=True)
        if not best:
            return [memory for memory in ranked[:1] if self._matcher.similarity(about, memory.text) > SAME_COSINE]
        rivals = [memory for memory in ranked if fits[memory][0] >= RIVAL_SHARE * best]
        rivals = [memory for memory in rivals if named and memory.at.date() == named.day] or rivals
        whole = best >= RIVAL_SHARE * sum(asked.values())
        return [m for m in rivals if whole or self._matcher.similarity(about, m.text) > NEAR_COSINE][:MOST_OFFERED]

    def names_a_memory(self, about: str) -> bool:
        stems = set(self._language.terms(about))
        found = self._journal.get(self._keywords.search(stems, CONSIDERED))
        return len(stems) > 1 and any(stems < set(self._language.terms(memory.text)) for memory in found)

    def is_exactly(self, about: str, memory: Memory) -> bool:
        """False if the request names another thing of the same kind."""
        asked, held = self._language.modifiers(about), self._language.modifiers(memory.text)
        stems = set(self._language.terms(memory.text))
        return not any(head in held and modifier not in stems for head, modifier in asked.items())

    def ask_which(self, memories: Sequence[Memory]) -> Response:
        phrases = self._language.phrases
        choices = phrases.or_else.join(self._language.retell(memory.text) for memory in memories)
        return Response("forget", phrases.which.format(choices=choices), sources=tuple(memories))

    def forget(self, memories: Sequence[Memory], now: datetime) -> Response:
        """With their earlier wordings, which hold the same words."""
        with self._journal.database.transaction():
            waiting = list(memories)
            while waiting:
                self._journal.forget(memory := waiting.pop(), now)
                waiting += [older for older in self._journal.replaced_by(memory) if older.forgotten_at is None]
        said = self._language.listed([self._language.retell(memory.text) for memory in memories])
        return Response("forget", self._language.phrases.forgotten.format(said=said))

    def scrap(self, memory: Memory, now: datetime) -> Response:
        """Undo the last statement: what it had replaced stands again."""
        with self._journal.database.transaction():
            self._journal.forget(memory, now)
            for older in self._journal.replaced_by(memory):
                self._journal.reinstate(older)
        return Response("forget", self._language.phrases.forgotten.format(said=self._language.retell(memory.text)))

    def bring_back(self) -> Response:
        hidden = self._journal.forgotten(MOST_AT_ONCE)
        together = [memory for memory in hidden if memory.forgotten_at == hidden[0].forgotten_at]
        if not together:
            return Response("command", self._language.phrases.nothing_to_bring_back)
        with self._journal.database.transaction():
            for memory in together:
                self._journal.restore(memory)
        shown = [memory for memory in together if memory.replaced_by is None] or together
        said = self._language.listed([self._language.retell(memory.text) for memory in shown])
        return Response("command", self._language.phrases.brought_back.format(said=said), sources=tuple(shown))


def erase_overdue(journal: Journal, now: datetime) -> bool:
    """Whether there was anything to erase."""
    overdue = [m for m in journal.forgotten(MOST_AT_ONCE) if m.forgotten_at and now - m.forgotten_at > GRACE]
    journal.erase(overdue)
    return bool(overdue)
