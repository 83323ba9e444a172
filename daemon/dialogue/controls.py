"""Turns that are about the box itself."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from daemon.clock import ConversationClock
from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.language.meaning import Act, Meaning
from daemon.manner import Manner

STEPS: dict[Act, tuple[Literal["pace", "volume"], int]] = {
    Act.SLOWER: ("pace", -1),
    Act.FASTER: ("pace", 1),
    Act.QUIETER: ("volume", -1),
    Act.LOUDER: ("volume", 1),
}


@dataclass
class Controls:
    health: Callable[[datetime], str]
    pairing_code: Callable[[], str | None]
    manner: Manner
    clock: ConversationClock
    language: Language

    def respond(self, meaning: Meaning, now: datetime) -> Response | None:
        reply = self._reply(meaning, now)
        return Response("command", reply) if reply else None

    def adjust(self, act: Act) -> str:
        phrases = self.language.phrases
        return phrases.done if self.manner.change(*STEPS[act]) else phrases.at_the_limit

    def _reply(self, meaning: Meaning, now: datetime) -> str | None:
        phrases = self.language.phrases
        match meaning.act:
            case Act.HEALTH:
                return self.health(now)
            case Act.HELP:
                return phrases.help
            case Act.UNABLE:
                return phrases.unable
            case Act.TIME | Act.DATE:
                said = self._with_time(phrases.time_is if meaning.act is Act.TIME else phrases.date_is, now)
                return phrases.not_sure_of_date.format(said=said) if self.clock.mark() else said
            case Act.PAIR:
                code = self.pairing_code()
                return phrases.pairing_code.format(code=self.language.say_digits(code)) if code else phrases.page_is_off
            case Act.SET_CLOCK:
                return self._set_clock(meaning.about, now)
            case Act.STATE_TIME if self.clock.mark():
                return self._set_clock(meaning.about, now)
        return None

    def _set_clock(self, about: str, now: datetime) -> str:
        phrases, box = self.language.phrases, self.clock.box
        if box.is_synced or self.clock.is_scripted:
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
