""" "Do you mean this, or that?", and the reply to it."""

from collections.abc import Callable, Sequence
from datetime import datetime

from daemon.dialogue.response import Intent, Response
from daemon.dialogue.turn import Turn
from daemon.language import Language
from daemon.language.meaning import Act, Meaning
from daemon.memory.records import Memory


def offer(
    turn: Turn,
    intent: Intent,
    choices: dict[Memory, str],
    on_choice: Callable[[Sequence[Memory], datetime], Response],
    language: Language,
) -> Response:
    turn.offered, turn.on_choice = list(choices), on_choice
    reply = language.phrases.which.format(choices=language.phrases.or_else.join(choices.values()))
    return Response(intent, reply, sources=tuple(choices))


def settle(turn: Turn, last: Turn, meaning: Meaning, language: Language) -> Response | None:
    if last.on_choice is None:
        return None
    if meaning.act in (Act.NO, Act.SCRAP):
        return Response("command", language.phrases.left_alone)
    if meaning.act is Act.YES and len(last.offered) == 1:
        return last.on_choice(last.offered, turn.at)
    chosen = language.choose(turn.text, [memory.text for memory in last.offered])
    return last.on_choice([last.offered[i] for i in chosen], turn.at) if chosen else None
