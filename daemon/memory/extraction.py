"""Turns queued memories into triples, one at a time."""

import logging
import time
from collections.abc import Callable

from daemon.language import Language
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task
from daemon.memory.journal import Journal
from daemon.memory.records import Memory, Triple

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
        self, journal: Journal, model: LanguageModel, language: Language, entity: Callable[[str], str]
    ) -> None:
        self._journal = journal
        self._model = model
        self._language = language
        self._entity = entity
        self._task = Task(*language.extraction_prompt, GRAMMAR, MAX_TOKENS)

    def advance(self, stop: Stop) -> bool:
        """Work on the newest queued memory, so that an import does not delay it. False if there is none."""
        queued = self._journal.database.read(
            "SELECT id, attempts FROM extractions JOIN memories ON sequence = memory"
            " WHERE failure IS NULL AND forgotten_at IS NULL ORDER BY memory DESC LIMIT 1"
        )
        if not queued:
            return False
        (memory,) = self._journal.get([queued[0]["id"]])
        if queued[0]["attempts"] >= MAX_ATTEMPTS:
            self._set_aside(memory, "the model did not return, twice")
            return True
        # Recorded first: if the call takes the process down, the next start must not repeat it for ever.
        self._count_attempt(memory, +1)
        deadline = time.monotonic() + MAX_CALL_S
        try:
            output = self._model.write(self._task, memory.text, lambda: stop() or time.monotonic() > deadline)
            triples = self._parse("".join(output))
        except InterruptedCallError:
            if time.monotonic() <= deadline:
                self._count_attempt(memory, -1)
        except ModelOutputError as error:
            self._set_aside(memory, str(error))
        else:
            self._journal.set_triples(memory, self._grounded(triples, memory.text))
        return True

    def _parse(self, output: str) -> list[Triple]:
        if output == "none":
            return []
        rows = [line.split(" | ") for line in output.split("\n")]
        if any(len(row) != len(Triple._fields) for row in rows):
            raise ModelOutputError("the model's reply was not triples")
        return [Triple(*row) for row in rows]

    def _grounded(self, triples: list[Triple], text: str) -> list[Triple]:
        """Those that the utterance supports, under their entities' usual names."""
        supported = [triple for triple in triples if self._language.supports(text, *triple)]
        named = [Triple(self._entity(s), self._language.relation(r), self._entity(o)) for s, r, o in supported]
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
