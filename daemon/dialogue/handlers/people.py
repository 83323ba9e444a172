"""Who is speaking."""

from daemon.dialogue.context import Name, SoundsLike
from daemon.dialogue.handlers.common import claim
from daemon.dialogue.handlers.messages import deliver, waiting_for_speaker
from daemon.dialogue.names import expected_people, sounds_like
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import reminders
from daemon.understanding import intents


def greeted(turn: Turn) -> Response:
    """A turn in which the speaker gave their name."""
    waiting, request = turn.context.pending, turn.request
    is_only_a_name = isinstance(request.intent, intents.Introduce)
    if is_only_a_name and (other := _perhaps_meant(turn)):
        return Response(
            turn.phrases.are_you.format(name=other.title()), action="social", pending=SoundsLike(other, waiting)
        )
    if isinstance(waiting, Name):
        claim(waiting.unclaimed, turn)
        request = waiting.request if waiting.request and is_only_a_name else request
    response = turn.carry_out(request)
    if response.delivers or response.pending or not waiting_for_speaker(turn):
        return response
    return response.then(turn.phrases.message_waiting)


@handle.register
def introduce(intent: intents.Introduce, turn: Turn) -> Response:
    hello = Response(turn.phrases.hello.format(name=(turn.context.speaker or "").title()))
    if any(reminder.private and reminder.rung for reminder in reminders.pending(turn.view)):
        hello = hello.then(turn.phrases.private_waiting)
    return deliver(waiting_for_speaker(turn), turn, hello.reply)


def _perhaps_meant(turn: Turn) -> str | None:
    """For a new name that was spoken, and may be a known one misheard."""
    name, people = turn.context.speaker or "", expected_people(turn.box.journal.all)
    return sounds_like(name, people, turn.language) if turn.request.heard and name not in people else None
