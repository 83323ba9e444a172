"""One client's dealings with a home: its own conversation and its own clock."""

import json
import logging
import time
from contextlib import nullcontext
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Protocol

from pydantic import Base64Bytes, Field, ValidationError, validate_call

from audio import AudioError
from audio.clips import hear_clip
from audio.recognizer import Heard, Recognizer
from daemon.appliance.health import Health
from daemon.appliance.timing import TurnTimes
from daemon.clock import Clock, ConversationClock
from daemon.control import Json, explain
from daemon.control.examination import Finding
from daemon.control.speed import SpeedTrial
from daemon.dialogue.orchestrator import Dialogue
from daemon.errors import MynahError, describe
from daemon.home import Home
from daemon.memory.backups.copies import merge
from daemon.memory.backups.rotation import Rotation
from daemon.memory.extraction import backlog
from daemon.memory.graph.mirror import MirroredGraph
from daemon.memory.journal import Journal
from daemon.memory.recall import Recall
from daemon.memory.records import Memory
from daemon.memory.transfer import LocalTime, Record, Text, records_after, take_in
from daemon.memory.vectors import Vectors
from daemon.memory.writer import Writer
from models import ModelError

log = logging.getLogger(__name__)

MAX_UTTERANCE_CHARACTERS = 2_000
MAX_RESULTS = 1_000
EXPORT_PAGE = 100
METHODS = frozenset("say hear settle search take_in index export status speed restore rebuild examine".split())

Utterance = Annotated[Text, Field(max_length=MAX_UTTERANCE_CHARACTERS)]


class Parts(Protocol):
    """Each is made when it is first used, so that an export loads no model."""

    @property
    def journal(self) -> Journal: ...
    @property
    def vectors(self) -> Vectors: ...
    @property
    def mirror(self) -> MirroredGraph | None: ...
    @property
    def rotation(self) -> Rotation | None: ...
    @property
    def recall(self) -> Recall: ...
    @property
    def recognizer(self) -> Recognizer | None: ...
    @property
    def clock(self) -> Clock: ...
    @property
    def health(self) -> Health: ...
    @property
    def writer(self) -> Writer: ...
    @property
    def running_writer(self) -> Writer | None: ...
    @property
    def turn_times(self) -> TurnTimes: ...

    def dialogue(self, clock: ConversationClock) -> Dialogue: ...
    def examination(self) -> list[Finding]: ...
    def speed_trial(self) -> SpeedTrial: ...


class Session:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._clock = ConversationClock(parts.clock)

    def call(self, method: str, /, **arguments: Any) -> Json:
        if method not in METHODS:
            raise MynahError(f"The running Mynah has no method {method!r}. Restart it after an upgrade.")
        try:
            result: Json = getattr(self, method)(**arguments)
        except ValidationError as invalid:
            raise MynahError(explain(invalid)) from None
        except (AudioError, ModelError, MynahError) as error:
            raise MynahError(str(error)) from None
        except Exception as error:
            log.error("%s failed: %s", method, describe(error))
            raise MynahError(f"Mynah failed: {describe(error)}") from error
        return result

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
        self._parts.writer.settle()
        return {"settled": True}

    @validate_call
    def search(
        self, query: Utterance, limit: Annotated[int, Field(ge=1, le=MAX_RESULTS)], explain: bool = False
    ) -> Json:
        hits = self._parts.recall.search(query, limit, self._clock.now())
        return {"sources": [_source(hit.memory) | ({"why": hit.parts} if explain else {}) for hit in hits]}

    @validate_call
    def take_in(self, lines: list[str]) -> Json:
        return {"added": take_in(self._parts.journal, map(Record.model_validate_json, lines), self._clock.now())}

    @validate_call
    def restore(self, folder: Path) -> Json:
        return {"added": merge(Home(folder), self._parts.journal)}

    def rebuild(self) -> Json:
        self._parts.journal.renew()
        self.index()
        if mirror := self._parts.mirror:
            mirror.catch_up()
        return {"neo4j": mirror and {"failure": mirror.failure}}

    def examine(self) -> Json:
        return {"findings": self._parts.examination(), "failed_models": dict(self._parts.health.failed_models)}

    def index(self) -> Json:
        while self._parts.vectors.advance():
            time.sleep(0)  # lets a turn that waits for the index go first
        return {}

    @validate_call
    def export(self, after: int) -> Json:
        records, last = records_after(self._parts.journal, after, EXPORT_PAGE)
        return {
            "lines": [json.dumps(record.model_dump(mode="json", exclude_defaults=True)) for record in records],
            "after": last,
        }

    def status(self) -> Json:
        waiting, set_aside = backlog(self._parts.journal)
        mirror, rotation, writer = self._parts.mirror, self._parts.rotation, self._parts.running_writer
        return {
            "memories": self._parts.journal.count(),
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

    @cached_property
    def _dialogue(self) -> Dialogue:
        return self._parts.dialogue(self._clock)

    def _turn(self, said: str | Heard, at: datetime | None) -> Json:
        text, response = self._dialogue.respond(said, self._clock.now(at))
        return {
            "heard": text,
            "intent": response.intent,
            "known": response.known,
            "reply": " ".join([response.reply, *response.more]),
            "sources": [_source(memory) for memory in response.sources],
        }


def _source(memory: Memory) -> Json:
    return {"id": memory.id, "text": memory.text, "at": memory.at.isoformat(timespec="seconds")}
