"""For "how do you know?" and "play what I said": the user's own words, exactly."""

from collections.abc import Sequence
from datetime import datetime

from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.memory.journal import Journal
from daemon.memory.records import Memory


def cite(sources: Sequence[Memory], now: datetime, journal: Journal, language: Language) -> Response:
    def cited(memory: Memory) -> str:
        phrases, words = language.phrases, memory.as_said.rstrip(".")
        if memory.part_of:
            return phrases.from_document.format(
                name=journal.get([memory.part_of])[0].title, said=" ".join(words.split("\n"))
            )
        phrase = phrases.cited if memory.person in (None, journal.viewer) else phrases.cited_from
        day = language.say_day(memory.at.date(), now.date())
        return phrase.format(day=day, words=words, name=(memory.person or "").title())

    return Response("command", " ".join(map(cited, sources)), known=True, sources=tuple(sources))


def play(memory: Memory, journal: Journal, language: Language) -> Response:
    clip = journal.clip(memory)
    reply = language.phrases.playing if clip else language.phrases.no_clip.format(words=memory.as_said.rstrip("."))
    return Response("command", reply, sources=(memory,), clip=clip)
