"""Turns queued memories into triples, one at a time."""

import logging
import sqlite3
import time
from collections.abc import Callable

from daemon.graph.dictionary import Dictionary
from daemon.graph.grammar import copying, parsed
from daemon.graph.rewording import is_part_of
from daemon.journal.journal import Journal
from daemon.journal.links import mentions_in
from daemon.journal.records import Memory, Triple
from daemon.journal.rows import AMONG, among
from daemon.language import Language
from daemon.language.meaning import ME
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task
from daemon.llm.server import Server, ServerError

log = logging.getLogger(__name__)

MAX_TOKENS = 64
MAX_ATTEMPTS = 2
MAX_CALL_S = 240  # short of the watchdog, which is for a call that does not even heed `stop`


def task_for(language: Language) -> Task:
    prompts = language.prompts

    def grammar(text: str) -> str:
        return copying(language.entities.pieces(text), prompts.speaker, prompts.relations)

    return Task(*prompts.extraction, grammar, MAX_TOKENS)


class Extractor:
    def __init__(
        self,
        journal: Journal,
        model: Callable[[], LanguageModel | None],
        language: Language,
        dictionary: Dictionary,
        server: Server | None = None,
        *,
        elsewhere: bool = False,
    ) -> None:
        """`model` gives the one on the box, and is called only when there is work for it."""
        self._journal = journal
        self._model = model
        self._language = language
        self._dictionary = dictionary
        self._server = server
        self._elsewhere = elsewhere
        self._task = task_for(language)

    def advance(self, stop: Stop) -> bool:
        """Work on the newest queued fact, so that an import does not delay it, or else on a passage."""
        queued = self._queued("+kind = 'fact'") or self._queued("true")
        if not queued or not ((self._server and not self._server.is_resting) or self._model()):
            return False
        (memory,) = self._journal.all.get([queued[0]["id"]], Memory)
        if queued[0]["attempts"] >= MAX_ATTEMPTS:
            self._set_aside(memory, "the model did not return, twice")
            return True
        # Recorded first: if the call takes the process down, the next start must not repeat it for ever.
        self._count_attempt(memory, +1)
        deadline = time.monotonic() + MAX_CALL_S
        try:
            triples = self._triples(memory, lambda: stop() or time.monotonic() > deadline)
        except (InterruptedCallError, ServerError):
            if time.monotonic() <= deadline:
                self._count_attempt(memory, -1)
        except ModelOutputError as error:
            self._set_aside(memory, str(error))
        else:
            self._journal.set_triples(memory, self._grounded(triples, memory))
        return True

    def has_news(self) -> bool:
        """Whether something that was just said is waiting."""
        return bool(self._queued(f"memory {AMONG}", among(self._journal.just_told())))

    def _queued(self, condition: str, *parameters: str) -> list[sqlite3.Row]:
        # What was just said stays on the box for now: the next turn may be "keep that private".
        held_back = among(self._journal.just_told() if self._elsewhere else [])
        return self._journal.database.read(
            "SELECT id, attempts FROM extractions CROSS JOIN memories ON sequence = memory"
            f" WHERE failure IS NULL AND forgotten_at IS NULL AND memory NOT {AMONG} AND {condition}"
            " ORDER BY memory DESC LIMIT 1",
            (held_back, *parameters),
        )

    def _triples(self, memory: Memory, stop: Stop) -> list[Triple]:
        if self._server and not memory.private:
            try:
                return parsed(self._server.write(self._task, memory.text, stop))
            except ModelOutputError:
                if self._model() is None:
                    raise
        if (model := self._model()) is None:
            raise ModelOutputError("it is private, and there is no model on the box")
        text = "".join(self._language.entities.pieces(self._language.retelling.tidy(memory.without_slips)))
        return parsed("".join(model.write(self._task, text, stop)))

    def _grounded(self, triples: list[Triple], memory: Memory) -> list[Triple]:
        """Those that the utterance supports, with ends that the journal can match with its mentions."""
        entities, mentions = self._language.entities, mentions_in(self._journal.database, memory.sequence)

        def end(words: str, otherwise: Callable[[str], str]) -> str:
            plain, usual = entities.entity(words), self._dictionary.entity(words)
            if named := [each.name for each in mentions if each.entity and is_part_of(plain, each.name)]:
                return named[0]
            for each in mentions:
                if each.entity and (words == each.words.casefold() or plain == (entities.entity(each.words) or None)):
                    return plain if plain == each.label else each.words.casefold()
            return memory.person or ME if usual == ME else usual if usual != plain else otherwise(words)

        self._dictionary.refresh()
        supported = [triple for triple in triples if entities.supports(memory.text, *triple)]
        named = [Triple(end(s, entities.entity), entities.relation(r), end(o, entities.value)) for s, r, o in supported]
        return [triple for triple in named if all(triple) and triple.subject != triple.object]

    def _count_attempt(self, memory: Memory, step: int) -> None:
        with self._journal.database.transaction() as connection:
            statement = "UPDATE extractions SET attempts = attempts + ? WHERE memory = ?"
            connection.execute(statement, (step, memory.sequence))

    def _set_aside(self, memory: Memory, failure: str) -> None:
        log.warning("No triples for memory %s: %s. It is still found by words and meaning", memory.id, failure)
        with self._journal.database.transaction() as connection:
            connection.execute("UPDATE extractions SET failure = ? WHERE memory = ?", (failure, memory.sequence))


def backlog(journal: Journal) -> tuple[int, dict[str, int]]:
    """How many memories wait for extraction, and how many were set aside, by cause."""
    rows = journal.database.read(
        "SELECT failure, count(*) FROM extractions JOIN memories ON sequence = memory"
        " WHERE forgotten_at IS NULL GROUP BY failure"
    )
    counts = {row[0]: row[1] for row in rows}
    return counts.pop(None, 0), counts
