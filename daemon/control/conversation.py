"""Typed and recorded turns."""

from datetime import datetime
from typing import cast

from pydantic import Base64Bytes

from audio.clips import hear_clip
from audio.recognizer import Heard
from daemon.answering.answers import Trace
from daemon.control.base import Base, Utterance, method
from daemon.control.results import Considered, Reply
from daemon.dialogue.response import Response
from daemon.errors import MynahError
from daemon.journal.export import Person
from daemon.journal.local_time import LocalTime


class Conversation(Base):
    @method
    def identify(self, user: Person) -> None:
        """Before anything else."""
        self._user = user

    @method
    def say(self, say: Utterance, at: LocalTime | None = None, explain: bool = False) -> Reply:
        with self._app.writer.giving_way():
            return self._turn(say, at, explain)

    @method
    def hear(self, audio: Base64Bytes, at: LocalTime | None = None, explain: bool = False) -> Reply:
        if (recognizer := self._app.engines.recognizer) is None:
            raise MynahError(self._app.engines.failures["recognizer"])
        with self._app.writer.giving_way():
            return self._turn(hear_clip(recognizer, audio), at, explain)

    @method
    def settle(self, at: LocalTime | None = None) -> dict[str, bool]:
        storage = self._app.storage
        if at:
            storage.housekeeping.note_turn(self._clock.now(at))
        for follower in (storage.mirror, storage.rotation):
            if follower:
                follower.retry_now()
        storage.topics.save()
        self._app.writer.settle()
        return {"settled": True}

    def _turn(self, said: str | Heard, at: datetime | None, explain: bool) -> Reply:
        now = self._clock.now(at)
        return self._reply(self._dialogue.respond(said, now), now, explain)

    def _reply(self, response: Response, now: datetime, explain: bool) -> Reply:
        scheduler = self._app.storage.scheduler
        sentences = [response.reply, *response.more]
        if self._app.hardware is None and response.action != "emergency":  # a box with a speaker rings them itself
            sentences += (reminders := scheduler.on_press(now))
            self._dialogue.said_besides(reminders, now)
            scheduler.on_heard(now)
        self._dialogue.played(response, now)
        reply: Reply = {
            "heard": response.heard,
            "intent": response.category or "command",
            "action": response.action or "other",
            "known": response.known,
            "reply": " ".join(sentences),
            "sources": list(map(self._source, response.sources)),
            "plays": [recording.memory.id for recording in response.plays],
        }
        if explain:
            reply["why"] = _considered(response.trace) if response.trace else []
        return reply


def _considered(trace: Trace) -> list[Considered]:
    measures = (cast(dict[str, float], option.candidates[0].features) for option in trace.options)
    return [
        {"text": option.answer.text, "chance": option.chance, "measures": {name: float(each[name]) for name in each}}
        for option, each in zip(trace.options, measures, strict=True)
    ]
