"""Leaving messages, and giving them to their people."""

from collections.abc import Sequence
from dataclasses import replace

from daemon.dialogue.context import Missing, Name, Rest
from daemon.dialogue.handlers.common import PART, in_parts, known_as
from daemon.dialogue.handlers.statements import keep, restated, with_its_messages
from daemon.dialogue.names import is_same_person, known_people
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import messages
from daemon.journal.records import UNCLAIMED, Fact, Memory, Message
from daemon.journal.updates import Updates
from daemon.timeline.wording import near_day
from daemon.understanding import intents


@handle.register
def leave_message(intent: intents.LeaveMessage, turn: Turn) -> Response:
    """The sentence is kept as well, so that what it says can be asked for."""
    journal, recipients = turn.box.journal, _recipients(intent, turn)
    if not recipients:
        return keep(turn)
    if not intent.what:
        return Response(turn.phrases.what_message, pending=Missing(turn.request, "what"))
    if len(messages.waiting(journal.all)) + len(recipients) > messages.MOST_WAITING:
        return keep(turn).then(turn.phrases.too_many_messages)
    is_an_answer = isinstance(turn.context.pending, Missing) and intent.what not in turn.request.text
    with journal.transaction():
        kept = keep(turn, f"{turn.request.text} {intent.what}" if is_an_answer else "", corrects=restated(turn))
        messages.leave(journal, kept.sources[0], recipients, intent.what)
    return with_its_messages(kept, turn)


@handle.register
def read_messages(intent: intents.ReadMessages, turn: Turn) -> Response:
    """If none is new, those that were heard last are said again."""
    everyone = turn.box.journal.all
    heard = messages.heard_lately(everyone, turn.at)
    if turn.context.speaker is None and (heard or messages.waiting(everyone)):
        return Response(turn.phrases.who, pending=Name(request=turn.request))
    if waiting := waiting_for_speaker(turn):
        return replace(deliver(waiting, turn), known=True)
    if heard := _the_speakers(heard, turn):
        return replace(deliver(heard[::-1], turn, turn.phrases.no_new_messages), known=True)
    return Response(turn.phrases.no_messages)


def waiting_for_speaker(turn: Turn) -> list[Message]:
    everyone = turn.box.journal.all
    sentences = (messages.sentence_of(message, everyone) for message in messages.waiting(everyone))
    turn.box.annotator.read(each.id for each in sentences if each)  # a correction may have named someone else
    return _the_speakers(messages.waiting(everyone), turn)


def deliver(waiting: Sequence[Message], turn: Turn, opening: str = "") -> Response:
    """They go on waiting until the reply has been played to its end."""
    if not waiting:
        return Response(opening)
    turn.box.update_finder.catch_up()
    said = in_parts(Rest(tuple((_said(message, waiting, turn), message) for message in waiting), PART), turn)
    return replace(said, reply=Response(opening).then(said.reply).reply, known=False)


def _recipients(intent: intents.LeaveMessage, turn: Turn) -> list[str]:
    if any(person in turn.language.vocabulary.everyone for person in intent.people):
        return [person for person in known_people(turn.view) if person != turn.context.speaker]
    return known_as(intent.people, turn)


def _the_speakers(found: list[Message], turn: Turn) -> list[Message]:
    speaker = turn.context.speaker
    return [message for message in found if speaker and is_same_person(message.recipient, speaker, turn.language)]


def _said(message: Message, others: Sequence[Message], turn: Turn) -> str:
    language, phrases, today = turn.language, turn.phrases, turn.at.date()
    sentence = messages.sentence_of(message, turn.view)
    sender = (sentence or message).person
    is_signed = sender not in (None, UNCLAIMED, turn.context.speaker)
    words = language.people.said_of(message.text, sender or "") if is_signed else message.text
    said = (phrases.message_from if is_signed else phrases.message).format(
        name=(sender or "").title(),
        day=near_day(message.at.date(), today, language),
        said=language.dates.with_dates(words, message.at, today).rstrip(".。"),
    )
    change = _changed_since(sentence, turn)
    if change is None or any(messages.sentence_of(other, turn.view) == change for other in others):
        return said
    return f"{said} {phrases.told_since.format(said=turn.scope.answerer.renderer.retell(change, turn.at))}"


def _changed_since(sentence: Memory | None, turn: Turn) -> Fact | None:
    """A later statement that puts the message out of date."""
    update = Updates(turn.view).latest(sentence) if isinstance(sentence, Fact) else None
    return update.later if update else None
