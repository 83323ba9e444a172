"""Keeps statements, and takes their corrections."""

import re
from datetime import datetime

from audio.recognizer import Heard
from daemon.clock import ConversationClock
from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.records import Memory
from daemon.settings import MemorySettings

HEARD_WELL = 0.7  # Vosk's mean confidence
MAX_ECHO_WORDS = 30


class Telling:
    def __init__(
        self,
        journal: Journal,
        keywords: Keywords,
        language: Language,
        settings: MemorySettings,
        clock: ConversationClock,
    ) -> None:
        self._clock = clock
        self._journal = journal
        self._keywords = keywords
        self._language = language
        self._settings = settings

    def keep(
        self,
        text: str,
        heard: Heard | None,
        at: datetime,
        *,
        important: bool = False,
        corrects: Memory | None = None,
        name: str = "",
        owner: str | None = None,
        private: bool = False,
    ) -> Response:
        """Confirms only once all of it is on the disk. A `name` was spelt out, and is listened for from now on."""
        doubtful = heard is not None and (heard.gaps or heard.confidence < HEARD_WELL)
        clip = heard.clip if heard and self._settings.clips else None
        repeated = [] if doubtful else self._repeats(text, at)
        emphasis = important + sum(memory.emphasis + 1 for memory in repeated)
        if secret := next((older for older in (*repeated, corrects) if older and older.private), None):
            owner, private = secret.person, True
        elif private:  # what the household already knows is not taken from it
            repeated = [older for older in repeated if older.person == owner]
        details = {"doubtful": doubtful, "emphasis": emphasis, "clock_mark": self._clock.mark(), "private": private}
        with self._journal.database.transaction():
            memory = self._journal.record(text, at, person=owner or self._journal.viewer, **details)
            if name:
                self._journal.set_name(memory, name)
            if clip:
                self._journal.set_clip(memory, clip)
            for older in [*repeated, *([corrects] if corrects and not doubtful else [])]:
                self._journal.supersede(older, memory)
                if private:
                    self._journal.give(older, memory.person, private=True)
        phrases = self._language.phrases
        return Response("tell", self._echo(phrases.heard_badly if doubtful else phrases.kept, text), sources=(memory,))

    def confirm(self, memory: Memory, corrects: Memory | None) -> Response:
        with self._journal.database.transaction():
            self._journal.confirm(memory)
            if corrects:
                self._journal.supersede(corrects, memory)
        return Response("command", self._language.phrases.done, sources=(memory,))

    def emphasise(self, memory: Memory) -> Response:
        self._journal.emphasise(memory)
        return Response("command", self._language.phrases.done, sources=(memory,))

    def respell(self, memory: Memory, name: str, at: datetime) -> Response | None:
        """Put a spelt name into the last statement, if it has a word like it."""
        misheard = self._language.misheard_as(name, memory.text)
        if misheard is None:
            return None
        possessive = "'s" if misheard.endswith("'s") else ""
        text = re.sub(rf"(?<!\S){re.escape(misheard)}(?!\S)", name + possessive, memory.text)
        with self._journal.database.transaction():
            response = self.keep(text, None, at, corrects=memory, name=name)
            if clip := self._journal.clip(memory):
                self._journal.set_clip(response.sources[0], clip)
        return response

    def _repeats(self, text: str, at: datetime) -> list[Memory]:
        """The same words, unless they speak of another day: "I took my tablet today" is news each time."""
        language = self._language

        def gist(said: str, when: datetime) -> object:
            dated = language.find_day(said, when)
            return language.words(language.tidy(said)), dated and dated.day

        if language.cues(text).leans:  # "it's in the drawer" may be about anything
            return []
        alike = self._journal.get(self._keywords.search(language.terms(text), 5))
        return [memory for memory in alike if gist(memory.text, memory.at) == gist(text, at)]

    def _echo(self, phrase: str, text: str) -> str:
        said = self._language.retell(text).split()
        if len(said) > MAX_ECHO_WORDS:
            return phrase.format(said=self._language.phrases.and_so_on.format(said=" ".join(said[:MAX_ECHO_WORDS])))
        return phrase.format(said=" ".join(said).rstrip("!?"))
