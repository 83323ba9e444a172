"""One client's dealings with a home: its own conversation and its own clock."""

import heapq
import logging
from contextlib import nullcontext
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Annotated, Any

from pydantic import Base64Bytes, Field, ValidationError, validate_call

from audio import AudioError
from audio.clips import hear_clip
from audio.recognizer import Heard
from daemon.clock import ConversationClock
from daemon.control import Json, carrying, explain, keeping
from daemon.control.keeping import source
from daemon.control.parts import Parts, Stores
from daemon.dialogue.orchestrator import Dialogue
from daemon.errors import MynahError, describe
from daemon.memory.extraction import backlog
from daemon.memory.journal import Journal
from daemon.memory.local_time import LocalTime
from daemon.memory.transfer import Person, Text
from models import ModelError

log = logging.getLogger(__name__)

MAX_UTTERANCE_CHARACTERS = 2_000
MAX_RESULTS = 1_000
RERANKED_PASSAGES = 10
METHODS = frozenset("identify say hear settle search lists pair status speed examine".split())

Utterance = Annotated[Text, Field(max_length=MAX_UTTERANCE_CHARACTERS)]


class Session:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._clock = ConversationClock(parts.clock)
        self._user: str | None = None

    def call(self, method: str, /, **arguments: Any) -> Json:
        try:
            result: Json = getattr(self._handler_of(method), method)(**arguments)
        except ValidationError as invalid:
            raise MynahError(explain(invalid)) from None
        except (AudioError, ModelError, MynahError) as error:
            raise MynahError(str(error)) from None
        except Exception as error:
            log.error("%s failed: %s", method, describe(error))
            raise MynahError(f"Mynah failed: {describe(error)}") from error
        return result

    @validate_call
    def identify(self, user: Person) -> Json:
        """Before anything else."""
        self._user = user
        return {}

    @validate_call
    def say(self, say: Utterance, at: LocalTime | None = None) -> Json:
        with self._parts.writer.giving_way():
            return self._turn(say, at)

    @validate_call
    def hear(self, audio: Base64Bytes, at: LocalTime | None = None) -> Json:
        if (recognizer := self._parts.recognizer) is None:
            raise MynahError(self._parts.health.failed_models["recognizer"])
        with self._parts.writer.giving_way():
            return self._turn(hear_clip(recognizer, audio), at)

    @validate_call
    def settle(self, at: LocalTime | None = None) -> Json:
        self._clock.now(at)
        for follower in (self._parts.mirror, self._parts.rotation):
            if follower:
                follower.retry_now()
        self._parts.conversations.save()
        self._parts.writer.settle()
        return {"settled": True}

    @validate_call
    def search(
        self, query: Utterance, limit: Annotated[int, Field(ge=1, le=MAX_RESULTS)], explain: bool = False
    ) -> Json:
        facts = self._stores.recall.search(query, limit, self._clock.now())
        passages = self._stores.library.search(query, limit, RERANKED_PASSAGES)
        hits = islice(heapq.merge(facts, passages, key=lambda hit: -hit.signals["ranker"]), limit)
        return {
            "sources": [source(hit.memory, self._journal) | ({"why": hit.parts} if explain else {}) for hit in hits]
        }

    def lists(self) -> Json:
        return {"lists": self._parts.dialogue(self._clock, self._user).asking.answerer.lists.named(self._clock.now())}

    @validate_call
    def pair(self, reset: bool) -> Json:
        if reset:
            self._parts.pairing.reset()
            return {"code": None}
        if (code := self._parts.pairing.new_code()) is None:
            raise MynahError("No page is being served. Set page.enabled=true, and start `mynah run`.")
        return {"code": code}

    def examine(self) -> Json:
        return {"findings": self._parts.examination(), "failed_models": dict(self._parts.health.failed_models)}

    def status(self) -> Json:
        waiting, set_aside = backlog(self._parts.journal)
        mirror, rotation, writer = self._parts.mirror, self._parts.rotation, self._parts.running_writer
        return {
            "memories": self._journal.count(),
            "extraction": {"waiting": waiting, "failed": set_aside},
            "neo4j": mirror and {"in_step": mirror.in_step, "failure": mirror.failure, "reads": mirror.reads},
            "backup": rotation and {"up_to_date": rotation.up_to_date, "failure": rotation.failure},
            "troubles": self._parts.health.troubles(self._clock.now()),
            "blocked": writer.failures if writer else [],
            "turns_ms": list(self._parts.turn_times.copy()),
            "gave_way_ms": round(1000 * writer.gave_way_in_s) if writer else 0,
        }

    def speed(self) -> Json:
        writer = self._parts.running_writer
        with writer.giving_way() if writer else nullcontext():
            return self._parts.speed_trial().run()

    def _handler_of(self, method: str) -> object:
        if method in keeping.METHODS:
            return keeping.Keeping(self._parts, self._clock, self._journal)
        if method in carrying.METHODS:
            return carrying.Carrying(self._parts, self._clock, self._journal)
        if method in METHODS:
            return self
        raise MynahError(f"The running Mynah has no method {method!r}. Restart it after an upgrade.")

    @property
    def _journal(self) -> Journal:
        return self._parts.journal.view(self._user)

    @cached_property
    def _stores(self) -> Stores:
        return self._parts.stores(self._journal)

    @cached_property
    def _dialogue(self) -> Dialogue:
        return self._parts.dialogue(self._clock, self._user)

    def _turn(self, said: str | Heard, at: datetime | None) -> Json:
        now, ringing = self._clock.now(at), self._parts.ringing
        text, response = self._dialogue.respond(said, now)
        reply = [response.reply, *response.more]
        if self._parts.hardware is None:  # or else the box rings them
            reply += (reminders := ringing.on_press(now))
            self._dialogue.said_besides(reminders, now)
            ringing.on_heard(now)
        return {
            "heard": text,
            "intent": response.intent,
            "known": response.known,
            "reply": " ".join(reply),
            "sources": [source(memory, self._journal) for memory in response.sources],
        }
