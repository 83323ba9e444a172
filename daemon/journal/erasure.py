"""The one owner of forgetting, restoring and erasing. Forgetting hides a memory, and erasing takes it off the disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from daemon.journal.journal import Journal
from daemon.journal.leftovers import erase_from_leftovers
from daemon.journal.records import Document, Fact, Item, Memory, Passage, Reminder
from daemon.journal.rows import HIDDEN, INDEXES, revise
from daemon.journal.topics import drop_topics
from daemon.journal.updates import Updates, unlink
from daemon.journal.view import View
from daemon.llm import Stop, never
from daemon.system.clock import LEAP
from daemon.system.files import free_bytes
from daemon.system.home import Home

GRACE = timedelta(days=1)  # a spoken request may have been misheard
COMPARED = 20
BATCH = 200  # a statement's confirmation may wait for this many
MOST_AT_ONCE = 1000
TOMBSTONE = (
    {"text": "", "private": False, "loud": False}
    | dict.fromkeys(
        "person outdated_by annotation schedule due rung rang_at length remaining list_name recipient yields_to".split()
    )
    | dict.fromkeys(("transcripts", "delivered_at", "delivered_as"))
)
# The other items of one order wait with the same sound, which names this one too.
SAME_SOUND = "DELETE FROM hearings WHERE opus IS NOT NULL AND opus = (SELECT opus FROM hearings WHERE memory = ?)"
SCRAPPED_BEFORE = f"{HIDDEN} AND id IN (SELECT yields_to FROM memories WHERE replaced_by = ?)"
ORPHANED = """
    forgotten_at IS NULL AND id IN (
        SELECT child.id FROM memories AS child JOIN memories AS parent ON parent.id = child.{0}
        WHERE child.{0} IS NOT NULL AND parent.forgotten_at IS NOT NULL)
"""


@dataclass(frozen=True)
class Eraser:
    journal: Journal

    def forget(self, memories: Sequence[Memory], now: datetime) -> list[Memory]:
        """Hide these, their earlier wordings and their parts. Gives all of those that still have their words."""
        journal = self.journal
        with journal.transaction():
            memories = journal.all.get((memory.id for memory in memories), Memory)
            hidden = [memory for memory in journal.all.with_earlier_wordings(memories) if memory.text]
            for older, newer in (self._outdated_by(memories) if len(memories) <= COMPARED else {}).items():
                revise(journal.database, older, outdated_by=newer.id)
            self._hide(hidden, now)
            drop_topics(journal, hidden)
        # After their document, so that an import that is still running adds no more.
        parts = self.journal.all.parts_of(hidden)
        for start in range(0, len(parts), BATCH):
            self._hide(parts[start : start + BATCH], now)
        return list({memory.id: memory for memory in (*hidden, *parts)}.values())

    def forget_everything(self, view: View, now: datetime) -> list[Memory]:
        """All that the view shows, and every topic in it, since an unanswered question has words of its own."""
        hidden = self.forget(view.unerased(), now)
        # Damage may have left passages with no document.
        taken = {memory.id for memory in hidden}
        passages = view.select(Passage, "kind = 'passage' AND text != ''")
        hidden += self.forget([passage for passage in passages if passage.id not in taken], now)
        with self.journal.database.transaction() as connection:
            connection.execute(f"DELETE FROM topics WHERE {view.visible}")
        self.journal.database.empty_log()
        return hidden

    def retract(self, memory: Memory, now: datetime) -> None:
        """Take a statement back, so that what it had replaced stands again."""
        journal = self.journal
        with journal.transaction():
            replaced = [older for older in journal.all.replaced_by(memory) if not older.forgotten_at]
            # Of the corrections that were taken back, only the last can return.
            for scrapped in journal.all.select(Memory, SCRAPPED_BEFORE, memory.id):
                journal.supersede(scrapped, memory)
            for older in replaced:
                revise(journal.database, older, replaced_by=None, yields_to=memory.id)
            self._hide([memory, *self.journal.all.parts_of([memory])], now)
            drop_topics(journal, [memory])

    def restore(self, memories: Sequence[Memory]) -> None:
        """Undo a forgetting, with all that went in it."""
        view, database = self.journal.all, self.journal.database
        with self.journal.transaction():
            for memory in view.get((memory.id for memory in memories), Memory):
                if not (memory.text and memory.forgotten_at):
                    continue
                wordings = view.with_earlier_wordings([memory])
                for each in (*wordings, *self.journal.all.parts_of(wordings)):
                    if each.text and each.forgotten_at == memory.forgotten_at:
                        revise(database, each, forgotten_at=None)
                for changed in view.select(Fact, "outdated_by = ?", memory.id):
                    revise(database, changed, outdated_by=None)
                for older in view.select(Memory, "yields_to = ?", memory.id):
                    revise(database, older, yields_to=None)
                    if (latest := view.latest_wording(older)).id != memory.id:  # it may have been corrected since
                        self.journal.supersede(latest, memory)

    def last_forgotten(self, view: View, now: datetime) -> list[Memory]:
        """What the last forgetting hid, if that can still be undone."""
        # A reminder that has been heard, or a message that has been given, is forgotten too, and is not what is meant.
        asked_for = (
            f"{HIDDEN} AND replaced_by IS NULL AND +kind NOT IN ('passage', 'message')"
            " AND (schedule IS NULL OR coalesce(due, rung, remaining) IS NOT NULL) AND forgotten_at NOT BETWEEN ? AND ?"
        )
        latest = view.select(Memory, f"{asked_for} ORDER BY forgotten_at DESC LIMIT 1", *_overdue(now))
        if not (latest and (when := latest[0].forgotten_at)):
            return []
        together = f"{HIDDEN} AND replaced_by IS NULL AND +kind != 'passage' AND forgotten_at = ?"
        return view.select(Memory, together, when.isoformat())

    def erase(self, memories: Sequence[Memory]) -> None:
        """Leave only a tombstone of each of these forgotten memories. The vectors and the backups follow."""
        if not memories:
            return
        erase_from_leftovers(Home(self.journal.path.parent), memories)
        database = self.journal.database
        # Reminders and items run out all day, and writing the file anew for each would wear the card.
        needs_vacuum = any(memory.private or not isinstance(memory, Reminder | Item) for memory in memories)
        # The keyword indexes go first, since a memory that still has its text is erased again after a crash.
        for table in {table for memory in memories for table in INDEXES.get(memory.kind, ())}:
            with database.transaction() as connection:
                connection.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(m.sequence,) for m in memories])
                # Until its segments are merged, an index keeps deleted terms.
                connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        for start in range(0, len(memories), BATCH):
            with database.transaction() as connection:
                for memory in memories[start : start + BATCH]:
                    connection.execute(SAME_SOUND, (memory.sequence,))
                    for table in ("aliases", "clips", "extractions", "hearings", "names", "triples", "uncompared"):
                        connection.execute(f"DELETE FROM {table} WHERE memory = ?", (memory.sequence,))
                    unlink(self.journal, memory)
                    # It may have been brought back meanwhile, but its index entries are gone.
                    revise(database, memory, **TOMBSTONE, forgotten_at=self._when_forgotten(memory))
                if needs_vacuum:
                    connection.execute("UPDATE home SET needs_vacuum = 1")
        database.empty_log()

    def erase_now(self, memories: Sequence[Memory], now: datetime) -> list[Memory]:
        self.erase(hidden := self.forget(memories, now))
        return hidden

    def erase_overdue(self, now: datetime) -> bool:
        """Erase what was forgotten over a day ago. Whether there was any."""
        view, (earliest, latest) = self.journal.all, _overdue(now)
        # Either that time or this one may be wrong, so the day of grace starts again. The order is kept.
        for side in ("forgotten_at < ?", earliest), ("forgotten_at > ?", (now + LEAP).isoformat()):
            if leapt := view.select(Memory, f"{HIDDEN} AND {side[0]}", side[1]):
                times = sorted({memory.forgotten_at or now for memory in leapt}, reverse=True)
                anew = {time: now - timedelta(microseconds=place) for place, time in enumerate(times)}
                with self.journal.transaction():
                    for memory in leapt:
                        revise(self.journal.database, memory, forgotten_at=anew[memory.forgotten_at or now])
        overdue = view.select(
            Memory, f"{HIDDEN} AND forgotten_at BETWEEN ? AND ? LIMIT ?", earliest, latest, MOST_AT_ONCE
        )
        self.erase(overdue)
        return bool(overdue)

    def finish_erasing(self, stop: Stop = never) -> bool:
        """Clear the journal's unused space and its log, if they may hold erased words. Whether they now hold none."""
        database, path = self.journal.database, self.journal.path
        if database.needs_vacuum and not stop() and free_bytes(path.parent) > 2 * path.stat().st_size:
            database.vacuum(stop)
        if database.log_may_hold_erased:
            database.empty_log()
        return not (database.log_may_hold_erased or database.needs_vacuum)

    def sweep(self, now: datetime) -> None:
        """Finish what a crash left half done. No import may be running."""
        view = self.journal.all
        self.erase_now(view.select(Document, "kind = 'document' AND digest IS NULL AND text != ''"), now)
        for link in ("replaced_by", "part_of"):
            for orphan in view.select(Memory, ORPHANED.format(link)):
                (parent,) = view.get([getattr(orphan, link)], Memory)
                self.forget([orphan], parent.forgotten_at or now)

    def _hide(self, memories: Sequence[Memory], now: datetime) -> None:
        with self.journal.transaction():
            for memory in memories:
                if memory.forgotten_at is None:
                    revise(self.journal.database, memory, forgotten_at=now)

    def _when_forgotten(self, memory: Memory) -> datetime:
        (held,) = self.journal.all.get([memory.id], Memory)
        return held.forgotten_at or memory.forgotten_at or memory.at

    def _outdated_by(self, memories: Sequence[Memory]) -> dict[Fact, Memory]:
        """What would seem current again once these are gone."""
        updates = Updates(self.journal.all)
        changed = ((older, memory) for memory in memories if memory.live for older in updates.before(memory))
        return {older: memory for older, memory in changed if older.private >= memory.private}


def _overdue(now: datetime) -> tuple[str, str]:
    """The times of forgetting whose day of grace is over."""
    return (now - LEAP).isoformat(), (now - GRACE).isoformat()
