"""Typed and recorded turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Annotated, cast

from pydantic import Base64Bytes, Field

from audio.clips import hear_clip
from audio.recognizer import Heard
from daemon.answering.answers import Trace
from daemon.control.base import Base, Utterance, method
from daemon.control.results import Considered, Reply
from daemon.dialogue.response import Response
from daemon.errors import MynahError
from daemon.journal.export import Person
from daemon.journal.local_time import LocalTime
from daemon.journal.view import GUEST

Statement = Annotated[Utterance, Field(min_length=1)]


class Conversation(Base):
    @method
    def identify(self, user: Person) -> None:
        """Before anything else."""
        self._viewer = replace(self._viewer, name=user)

    @method
    def be_a_guest(self) -> None:
        """Before anything else. It then speaks as the household, and sees nothing private."""
        self._viewer = GUEST

    @method
    def say(self, say: Utterance, at: LocalTime | None = None, explain: bool = False) -> Reply:
        with self._taking_a_turn():
            return self._turn(say, at, explain)

    @method
    def remember(self, text: Statement) -> Reply:
        """It is kept as a statement, whatever it says."""
        with self._taking_a_turn():
            return self._described(self._dialogue.tell(text, self._clock.now()), explain=False)

    @method
    def ask(self, question: Statement) -> Reply:
        """It changes no memory, whatever it says."""
        with self._taking_a_turn():
            return self._described(self._dialogue.ask(question, self._clock.now()), explain=False)

    @method
    def hear(self, audio: Base64Bytes, at: LocalTime | None = None, explain: bool = False) -> Reply:
        if (recognizer := self._app.engines.recognizer) is None:
            raise MynahError(self._app.engines.failures["recognizer"])
        with self._taking_a_turn():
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

    @contextmanager
    def _taking_a_turn(self) -> Iterator[None]:
        """A guest waits for whoever is at the button."""
        if self._view.is_a_guests:
            self._app.writer.wait_for_quiet()
        with self._app.writer.giving_way():
            yield

    def _turn(self, said: str | Heard, at: datetime | None, explain: bool) -> Reply:
        now, writer, is_a_guest = self._clock.now(at), self._app.writer, self._view.is_a_guests
        return self._reply(self._dialogue.respond(said, now, lambda: is_a_guest and writer.turns > 1), now, explain)

    def _reply(self, response: Response, now: datetime, explain: bool) -> Reply:
        scheduler, said = self._app.storage.scheduler, self._described(response, explain=explain)
        if self._app.hardware is None and response.action != "emergency":  # a box with a speaker rings them itself
            said["reply"] = " ".join([said["reply"], *(reminders := scheduler.on_press(now))])
            self._dialogue.said_besides(reminders, now)
            scheduler.on_heard(now)
        self._dialogue.played(response, now)
        return said

    def _described(self, response: Response, *, explain: bool) -> Reply:
        reply: Reply = {
            "heard": response.heard,
            "intent": response.category or "command",
            "action": response.action or "other",
            "known": response.known,
            "reply": " ".join([response.reply, *response.more]),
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
