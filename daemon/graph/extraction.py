"""Turns queued memories into triples, one at a time."""

import logging
import sqlite3
import time

from daemon.graph.dictionary import Dictionary
from daemon.journal.journal import Journal
from daemon.journal.records import Memory, Triple
from daemon.journal.rows import AMONG, among
from daemon.language import Language
from daemon.language.meaning import ME
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task
from daemon.llm.server import Server, ServerError

log = logging.getLogger(__name__)

# Fixed text. A malformed grammar crashes llama.cpp, so nothing is ever spliced into it.
GRAMMAR = r"""root ::= "none" | fact ("\n" fact){0,2}
fact ::= part " | " part " | " part
part ::= word (" " word){0,5}
word ::= [^ |\n]{1,24}
"""
MAX_TOKENS = 48
MAX_ATTEMPTS = 2
MAX_CALL_S = 240  # short of the watchdog, which is for a call that does not even heed `stop`


class Extractor:
    def __init__(
        self,
        journal: Journal,
        model: LanguageModel | None,
        language: Language,
        dictionary: Dictionary,
        server: Server | None = None,
        *,
        elsewhere: bool = False,
    ) -> None:
        self._journal = journal
        self._model = model
        self._language = language
        self._dictionary = dictionary
        self._server = server
        self._elsewhere = elsewhere
        self._task = Task(*language.prompts.extraction, GRAMMAR, MAX_TOKENS)

    def advance(self, stop: Stop) -> bool:
        """Work on the newest queued fact, so that an import does not delay it, or else on a passage."""
        queued = self._queued("+kind = 'fact'") or self._queued("true")
        if not queued or (self._model is None and self._server and self._server.is_resting):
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
                return self._parse(self._server.write(self._task, memory.text, stop))
            except ModelOutputError:
                if self._model is None:
                    raise
        if self._model is None:
            raise ModelOutputError("it is private, and there is no model on the box")
        return self._parse("".join(self._model.write(self._task, memory.text, stop)))

    def _parse(self, output: str) -> list[Triple]:
        if output == "none":
            return []
        rows = [line.strip().split(" | ") for line in output.split("\n")]
        if any(len(row) != len(Triple._fields) for row in rows):
            raise ModelOutputError("the model's reply was not triples")
        return [Triple(*row) for row in rows]

    def _grounded(self, triples: list[Triple], memory: Memory) -> list[Triple]:
        """Those that the utterance supports, under their entities' usual names."""

        def entity(name: str) -> str:
            usual = self._dictionary.entity(name)
            return memory.person or ME if usual == ME else usual

        self._dictionary.refresh()
        supported = [triple for triple in triples if self._language.entities.supports(memory.text, *triple)]
        named = [Triple(entity(s), self._language.entities.relation(r), entity(o)) for s, r, o in supported]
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
