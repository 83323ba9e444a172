"""Turns that are about the box itself."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from daemon.clock import ConversationClock
from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.language.meaning import Act, Meaning


@dataclass
class Controls:
    health: Callable[[datetime], str]
    language: Language

    def respond(self, meaning: Meaning, now: datetime, clock: ConversationClock) -> Response | None:
        match meaning.act:
            case Act.HEALTH:
                return Response("command", self.health(now))
            case Act.SET_CLOCK:
                return Response("command", self._set_clock(meaning.about, now, clock))
            case Act.STATE_TIME if clock.mark():
                return Response("command", self._set_clock(meaning.about, now, clock))
        return None

    def _set_clock(self, about: str, now: datetime, clock: ConversationClock) -> str:
        phrases, box = self.language.phrases, clock.box
        if box.is_synced or clock.is_scripted:
            return self._with_time(phrases.clock_is_synced, now)
        day, hour, either_half = self.language.find_moment(about, now)
        if either_half:
            return phrases.clock_needs_half
        if day is None and hour is None:
            return phrases.clock_not_understood
        box.set(day, hour)
        if not box.sure:
            return phrases.clock_needs_time if box.knows_day else phrases.clock_needs_day
        return self._with_time(phrases.clock_set, box.now())

    def _with_time(self, phrase: str, now: datetime) -> str:
        # With the year, which a clock that stood still may have wrong.
        return phrase.format(
            time=self.language.say_time(now), day=self.language.say_day(now.date(), datetime.min.date())
        )
