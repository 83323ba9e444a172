"""Messages for other people. One waits until it has been heard, and follows the sentence in which it was left."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from daemon.journal.journal import Journal
from daemon.journal.records import Fact, Memory, Message
from daemon.journal.rows import AMONG, among, revise
from daemon.journal.view import View

MOST_WAITING = 200
REPEATED_FOR = timedelta(days=7)
ADDRESSED = "recipient IS NOT NULL AND forgotten_at IS NULL"
# It has not been heard, or the wording that was heard no longer stands.
UNHEARD = """(delivered_at IS NULL OR EXISTS (
    SELECT 1 FROM memories AS wording
    WHERE wording.id = shown.delivered_as AND coalesce(wording.replaced_by, wording.forgotten_at) IS NOT NULL))"""


def waiting(view: View) -> list[Message]:
    return _standing(view, UNHEARD)


def heard_lately(view: View, now: datetime) -> list[Message]:
    return _standing(view, f"NOT {UNHEARD} AND delivered_at >= ?", (now - REPEATED_FOR).isoformat())


def left_in(fact: Memory, view: View) -> list[Message]:
    """The messages of this sentence, under any of its wordings."""
    wordings = _whole(view).with_earlier_wordings([fact])
    return _standing(_whole(view), f"part_of {AMONG}", among(each.id for each in wordings))


def sentence_of(message: Message, view: View) -> Memory | None:
    """As it now stands. Its `person` is the sender."""
    told = _whole(view).get([message.part_of or ""], Fact)
    return _whole(view).latest_wording(told[0]) if told else None


def leave(journal: Journal, sentence: Memory, recipients: Iterable[str], words: str) -> None:
    for recipient in recipients:
        message = Message(text=words, at=sentence.at, recipient=recipient, part_of=sentence.id)
        journal.record(
            replace(message, person=recipient if sentence.private else sentence.person, private=sentence.private)
        )


def mark_heard(journal: Journal, said: Iterable[Message], now: datetime) -> None:
    """One that was corrected while it was being said goes on waiting."""
    with journal.transaction():
        for message in said:
            if message.text in (each.text for each in _standing(journal.all, "id = ?", message.id)):
                sentence = sentence_of(message, journal.all)
                revise(journal.database, message, delivered_at=now, delivered_as=sentence and sentence.id)


def _standing(view: View, condition: str, *parameters: str) -> list[Message]:
    found = replace(view, retold=False).select(Message, f"{ADDRESSED} AND {condition} ORDER BY +sequence", *parameters)
    return [message for each in found if (message := _as_corrected(each, _whole(view)))]


def _as_corrected(message: Message, view: View) -> Message | None:
    """None if a later wording has left messages of its own."""
    first = next(iter(view.get([message.part_of or ""], Fact)), None)
    if first is None or (first.live and first.first_heard == first.text):
        return message
    latest = view.latest_wording(first)
    since = (each.id for each in view.with_earlier_wordings([latest]) if each.sequence > first.sequence)
    if view.select(Message, f"part_of {AMONG} AND +forgotten_at IS NULL", among(since)):
        return None
    # The words that led up to the message are left out again, if they are still there. In doubt, all is said.
    tidy = view.language.retelling.tidy
    for was in (first.text, first.first_heard):
        lead, found, trail = tidy(was).partition(message.text)
        if found:
            return replace(message, text=tidy(latest.text).removeprefix(lead).removesuffix(trail) or latest.text)
    return message if latest.text == first.text == first.first_heard else replace(message, text=latest.text)


def _whole(view: View) -> View:
    """The recipient of a private message can't read its sentence, nor its sender the message."""
    return replace(view, viewer=None, retold=False)
