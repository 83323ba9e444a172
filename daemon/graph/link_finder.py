"""Links each statement that waits for it, and stores the links."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from daemon.errors import SaveError
from daemon.graph.linking import ITSELF, TOLD, Linked, Linker
from daemon.journal import links
from daemon.journal.journal import Journal
from daemon.journal.records import Fact, in_one_breath
from daemon.journal.rows import AMONG, among
from daemon.journal.view import Viewer
from daemon.language.meaning import Mention
from daemon.llm import Stop, never

MOST_IN_A_TURN = 50
BEFORE = (
    "(moment, sequence) < (?, ?) AND +kind = 'fact' AND replaced_by IS NULL ORDER BY moment DESC, sequence DESC LIMIT 1"
)


@dataclass
class LinkFinder:
    journal: Journal
    linker_for: Callable[[Viewer], Linker]
    _working: threading.Lock = field(default_factory=threading.Lock)

    def advance(self, _stop: Stop = never, only: Iterable[int] | None = None) -> bool:
        """A job for the writer."""
        with self._working:
            waiting = self._waiting(1, only)
            for fact in waiting:
                # A correction is queued last, and the remark that followed what it corrects may need it.
                before = self._before(fact)
                self._link(next(iter(self._waiting(1, [before.sequence])), fact) if before else fact)
        return bool(waiting)

    def advance_on_news(self, stop: Stop) -> bool:
        return self.advance(stop, self.journal.just_told())

    def catch_up(self) -> None:
        """For a turn that can't wait for the writer. Of a long backlog, it links only what was just told."""
        waiting = self._waiting(MOST_IN_A_TURN + 1)
        only = self.journal.just_told()[-MOST_IN_A_TURN:] if len(waiting) > MOST_IN_A_TURN else None
        with suppress(SaveError):  # a full disk must not stop a question
            for _ in waiting:
                if not self.advance(only=only):
                    return

    def _waiting(self, limit: int, only: Iterable[int] | None = None) -> list[Fact]:
        wanted, given = ("true", []) if only is None else (f"memory {AMONG}", [among(only)])
        queued = f"SELECT memory FROM unlinked WHERE {wanted} ORDER BY memory LIMIT ?"
        return self.journal.all.select(Fact, f"sequence IN ({queued}) ORDER BY sequence", *given, limit)

    def _before(self, fact: Fact) -> Fact | None:
        """Even if it is forgotten, so that an earlier statement does not take its place."""
        found = self.journal.all.select(Fact, BEFORE, fact.order[0].isoformat(), fact.sequence)
        return next((before for before in found if in_one_breath(fact, before)), None)

    def _link(self, fact: Fact) -> None:
        # What anyone may hear is linked only by way of what anyone may hear.
        linker = self.linker_for(Viewer(fact.person, secrets=fact.private))
        view, database, before = linker.matcher.entities.view, self.journal.database, self._before(fact)
        text = view.language.retelling.tidy(fact.without_slips)
        pinned = {
            row[0]: row[1]
            for row in database.read("SELECT alias, name FROM aliases WHERE memory = ?", (fact.sequence,))
        }
        linker.dictionary.refresh()
        before = next(iter(view.facts([before.id])), None) if before else None
        linked = linker.link(text, before, TOLD, pinned)
        mentions = [_to_store(mention, linked, fact) for mention in linked.wording.mentions]
        with database.transaction():
            # Or else it has changed meanwhile, or rests on what has just gone, and is done again.
            if self._waiting(1, [fact.sequence]) == [fact] and links.still_hold(database, mentions, fact.sequence):
                links.store(database, fact.sequence, mentions, () if fact.private else linked.merged)


def _to_store(mention: Mention, linked: Linked, fact: Fact) -> Mention:
    """A chain that fits several entities, or that is only a pronoun, gets none."""
    chain, fitting = linked.wording.of(mention.entity), linked.fitting[mention.entity or 0]
    if fitting[1:] or not (fitting or any(each.name or not each.is_pronoun for each in chain)):
        return replace(mention, entity=None, via=None)
    return replace(mention, via=fact.sequence if mention.via == ITSELF else mention.via)
