"""For "how do you know?" and "play what I said": the user's own words, exactly."""

from collections.abc import Sequence
from datetime import datetime

from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.memory.journal import Journal
from daemon.memory.records import Memory


def cite(sources: Sequence[Memory], now: datetime, language: Language) -> Response:
    cited = (
        language.phrases.cited.format(day=language.say_day(memory.at.date(), now.date()), words=memory.text.rstrip("."))
        for memory in sources
    )
    return Response("command", " ".join(cited), known=True, sources=tuple(sources))


def play(memory: Memory, journal: Journal, language: Language) -> Response:
    clip = journal.clip(memory)
    reply = language.phrases.playing if clip else language.phrases.no_clip.format(words=memory.text.rstrip("."))
    return Response("command", reply, sources=(memory,), clip=clip)
