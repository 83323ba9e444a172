"""Forgetting: hidden at once, and erased a day later, since the request may have been misheard."""

import random
from collections.abc import Sequence
from datetime import datetime

from daemon.dialogue.matching import Matcher
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.language import Language
from daemon.memory.erasure import forget
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Recall
from daemon.memory.records import Memory

CONSIDERED = 6
MOST_OFFERED = 3
CLEAR_DIGITS = "135679"  # a recogniser takes the others for "to", "for" and "a"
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

    def forget(self, memories: Sequence[Memory], now: datetime) -> Response:
        forget(self._journal, memories, now)
        said = self._language.listed([self._language.retell(memory.text) for memory in memories])
        return Response("forget", self._language.phrases.forgotten.format(said=said))

    def forget_everything(self, turn: Turn, last: Turn, about: str) -> Response:
        """Only with the number that the box has just made up, which no mishearing or television can supply."""
        language = self._language
        if last.wipe_code and language.digits_in(about) == last.wipe_code:
            forget(self._journal, self._journal.select("forgotten_at IS NULL AND part_of IS NULL"), turn.at)
            return Response("forget", language.phrases.wiped)
        turn.wipe_code = "".join(random.sample(CLEAR_DIGITS, 3))
        code, count = language.say_digits(turn.wipe_code), self._journal.count()
        return Response("forget", language.phrases.confirm_wipe.format(count=count, code=code))

    def scrap(self, memory: Memory, now: datetime) -> Response:
        """Undo the last statement: what it had replaced stands again."""
        with self._journal.database.transaction():
            self._journal.forget(memory, now)
            for older in self._journal.replaced_by(memory):
                self._journal.reinstate(older)
        return Response("forget", self._language.phrases.forgotten.format(said=self._language.retell(memory.text)))

    def bring_back(self) -> Response:
        hidden, phrases = "forgotten_at IS NOT NULL AND text != ''", self._language.phrases
        # A reminder that has been heard is forgotten too, and is not what is meant.
        latest = self._journal.select(
            f"{hidden} AND (+kind = 'fact' OR due IS NOT NULL OR part_of IS NOT NULL) ORDER BY forgotten_at DESC "
            "LIMIT 1"
        )
        if not (latest and (when := latest[0].forgotten_at)):
            return Response("command", phrases.nothing_to_bring_back)
        together = self._journal.select(f"{hidden} AND forgotten_at = ?", when.isoformat())
        with self._journal.database.transaction():
            for memory in together:
                self._journal.restore(memory)
        shown = [memory for memory in together if memory.replaced_by is None] or together
        if len(shown) > MOST_OFFERED:
            return Response("command", phrases.all_brought_back.format(count=len(shown)))
        said = self._language.listed([self._language.retell(memory.text) for memory in shown])
        return Response("command", phrases.brought_back.format(said=said), sources=tuple(shown))
