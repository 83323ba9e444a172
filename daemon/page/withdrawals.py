"""What an open page needs to drop the words of a memory that has been forgotten or made private, by whatever means.

The page keeps a mark for each memory whose words it holds, and drops them once the box gives a higher mark.
"""

from collections.abc import Iterable
from datetime import datetime
from enum import IntEnum

from daemon.control.base import method
from daemon.control.results import Reply
from daemon.control.session import Session
from daemon.dialogue.context import Changed
from daemon.dialogue.response import Response
from daemon.journal.facts import last_withdrawal
from daemon.journal.records import Memory

ANYTHING = "anything"  # stands for the id in a turn that names no memory, and so may quote any


class Mark(IntEnum):
    OPEN = 0
    PRIVATE = 1
    FORGOTTEN = 2
    ERASED = 3


class MarkedReply(Reply):
    marks: dict[str, int]
    private: bool  # it quotes a secret
    withdraws: bool  # it quotes the very words that it has forgotten or made private


class Withdrawals(Session):
    @method
    def marks(self, ids: list[str]) -> dict[str, int]:
        held = {memory.id: memory for memory in self._app.journal.all.get(ids, Memory)}
        return {id: last_withdrawal(self._app.journal) if id == ANYTHING else _mark(held.get(id)) for id in ids}

    def _reply(self, response: Response, now: datetime, explain: bool) -> MarkedReply:
        changed = response.changed or Changed()
        quoted = _ids(response.sources, changed.added, changed.removed, changed.revised)
        marks = self.marks(quoted or [ANYTHING])
        is_secret = any(marks[id] == Mark.PRIVATE for id in quoted)
        hides = is_secret and any(not before.private for before in changed.privacy)
        forgets = response.action == "forget" and bool(changed.removed)
        reply = super()._reply(response, now, explain)
        return {**reply, "marks": marks, "private": is_secret, "withdraws": hides or forgets}


def _ids(*groups: Iterable[Memory]) -> list[str]:
    return [memory.id for group in groups for memory in group]


def _mark(memory: Memory | None) -> Mark:
    if memory is None or not memory.text:
        return Mark.ERASED
    if memory.forgotten_at:
        return Mark.FORGOTTEN
    return Mark.PRIVATE if memory.private else Mark.OPEN
