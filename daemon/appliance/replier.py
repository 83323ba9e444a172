"""The slow half of a turn, on a thread of its own, so that a press is never kept waiting."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

from audio import Samples, chimes
from audio.clips import decode_clip
from audio.recognizer import Heard, Transcription
from audio.voice import Voice, amplified
from daemon.appliance.events import Events, Replied, Sound
from daemon.appliance.rehearsal import Rehearsal
from daemon.appliance.timing import Stopwatch, TurnTimes
from daemon.appliance.welcome import Welcome
from daemon.dialogue.dialogue import Dialogue
from daemon.dialogue.response import Category, Response
from daemon.encoders.cores import Cores
from daemon.errors import MynahError, describe
from daemon.journal.reminders import CLOCK_ERROR
from daemon.language import Language
from daemon.scheduling.scheduler import Scheduler
from daemon.system.voice_settings import VoiceSettings

log = logging.getLogger(__name__)


@dataclass
class Press:
    """One press of the button, or one announcement, until its reply has been spoken."""

    number: int
    pressed_at: float
    transcription: Transcription | None  # None if the box could not hear
    holding: ExitStack  # keeps the writer out of the way
    interrupts: bool  # its press cut a reply short
    rehearsal: Rehearsal | None = None
    released_at: float | None = None
    heard: Heard | None = None
    response: Response | None = None  # once all of it has been voiced
    chimed: bool = False
    fault: bool = False
    gave_reminders: bool = False
    cancelled: threading.Event = field(default_factory=threading.Event)

    def abandon(self) -> None:
        if self.transcription:
            self.transcription.abandon()
        if self.rehearsal:
            self.rehearsal.end()


class Replier:
    def __init__(
        self,
        events: Events,
        dialogue: Dialogue,
        scheduler: Scheduler,
        voice: Voice | None,
        voice_settings: VoiceSettings,
        language: Language,
        chime: bool,
        times: TurnTimes,
    ) -> None:
        self._times = times
        self._events = events
        self._dialogue = dialogue
        self._scheduler = scheduler
        self._voice = voice
        self._voice_settings = voice_settings
        self._language = language
        self._chime = chime
        self._worker = ThreadPoolExecutor(1, "replier")  # one, so that statements are kept in order
        self._rehearser = Cores(1, "rehearsal")
        self.on_reply: Callable[[str, str], None] = lambda heard, reply: None
        self.notices: Callable[[datetime, str], list[str]] = lambda now, just_said: []
        self.welcome: Welcome | None = None
        self._noting: Future[None] | None = None
        self.busy_since: float | None = None
        self._last_look = datetime.max
        phrases = language.phrases
        usual = (phrases.kept, phrases.not_told, phrases.not_found, phrases.not_sure, phrases.done, phrases.guess)
        if voice:
            voice.learn(language.speech.in_phrases(phrase.format(said="it"))[0] for phrase in usual)

    def rehearsal(self) -> Rehearsal:
        def prepare_voice(reply: str) -> None:
            if self._voice:
                self._voice.prepare(self._language.speech.in_phrases(reply)[0], self._voice_settings.pace)

        dialogue = self._dialogue
        return Rehearsal(
            self._rehearser, lambda text: dialogue.rehearse(text, self._now()), prepare_voice, dialogue.box.in_turn()
        )

    def answer(self, turn: Press) -> None:
        """A turn that is cancelled meanwhile is still heard and kept. Only its reply is dropped."""
        self._worker.submit(self._reply, turn, None)

    def explain(self, turn: Press, phrase: str, *, fault: bool = False) -> None:
        """Throw away what was heard, and say why."""
        turn.abandon()
        category: Category = "command" if phrase == self._language.phrases.done else "unclear"
        self._worker.submit(self._reply, turn, Response(phrase, category=category, fault=fault))

    def has_announcement(self) -> bool:
        now = self._now()
        if now < self._last_look - CLOCK_ERROR:  # the clock has been put back
            self._worker.submit(self._scheduler.rewind, now)
        self._last_look = now
        return self._scheduler.is_due(now)

    def has_hello(self) -> bool:
        return self.welcome is not None and self.welcome.hello_is_due

    def is_waiting(self) -> bool:
        return (self._noting is None or self._noting.done()) and self._scheduler.is_waiting(self._now())

    def announce(self, turn: Press) -> None:
        self._worker.submit(self._announce, turn)

    def greet(self, turn: Press) -> None:
        self._worker.submit(self._greet, turn)

    def hushed(self) -> None:
        self._noting = self._worker.submit(self._scheduler.on_hush, self._now())

    def played(self, turn: Press) -> None:
        if turn.response:
            self._worker.submit(self._dialogue.played, turn.response, self._now())
        if turn.gave_reminders:
            self._noting = self._worker.submit(self._scheduler.on_heard, self._now())

    def close(self) -> None:
        self._worker.shutdown()
        self._rehearser.shutdown()

    def _now(self) -> datetime:
        return self._dialogue.clock.now()

    def _reply(self, turn: Press, response: Response | None) -> None:
        stopwatch = Stopwatch(turn.released_at or turn.pressed_at)
        stopwatch.ended("capture")
        with self._speaking(turn):
            response = response or self._respond(turn, stopwatch)
            self._speak(turn, response, stopwatch)
            turn.response = None if turn.cancelled.is_set() else response
            # Nobody has let go of a stuck button, so nobody is there to hear more.
            is_heard = turn.released_at is not None and not turn.cancelled.is_set()
            is_heard = is_heard and response.action != "emergency"  # which is no time for old reminders
            is_welcoming = self._guide(turn, response)
            reminders = self._scheduler.on_press(self._now()) if is_heard else []
            notices = [] if turn.cancelled.is_set() or is_welcoming else self.notices(self._now(), response.reply)
            self._dialogue.said_besides(reminders, self._now())
            for sentence in (*reminders, *notices):
                self._speak(turn, Response(sentence), stopwatch)
            turn.fault, turn.gave_reminders = response.fault or bool(notices), is_heard

    def _guide(self, turn: Press, response: Response) -> bool:
        """Whether the turn was part of the welcome."""
        if self.welcome is None or self.welcome.is_over:
            return False
        if turn.heard and not (turn.cancelled.is_set() or response.fault):
            self._say_besides(turn, self.welcome.after_turn(turn.heard, response.reply))
        return True

    def _say_besides(self, turn: Press, sentences: list[str]) -> None:
        self._dialogue.said_besides(sentences, self._now(), rang=False)
        for sentence in sentences:
            self._speak(turn, Response(sentence), Stopwatch(turn.pressed_at))

    def _greet(self, turn: Press) -> None:
        with self._speaking(turn):
            self._say_besides(turn, self.welcome.hello() if self.welcome else [])

    def _announce(self, turn: Press) -> None:
        with self._speaking(turn):
            self._scheduler.rewind(self._now())
            reminders = self._scheduler.ring(self._now())
            self._dialogue.said_besides(reminders, self._now())
            for sentence in reminders:
                self._play(turn, chimes.REMINDER, chimes.RATE)
                self._speak(turn, Response(sentence), Stopwatch(turn.pressed_at))

    @contextmanager
    def _speaking(self, turn: Press) -> Iterator[None]:
        self.busy_since = time.monotonic()
        with turn.holding:
            try:
                yield
            except Exception as error:
                log.error("The reply could not be spoken: %s", describe(error))
                self._play(turn, chimes.FAILURE, chimes.RATE)
                turn.fault = True
        self.busy_since = None
        self._events.put(Replied(turn.number, turn.fault))

    def _respond(self, turn: Press, stopwatch: Stopwatch) -> Response:
        try:
            assert turn.transcription and turn.rehearsal
            turn.rehearsal.let_go()
            heard = turn.heard = turn.transcription.finish()
            stopwatch.ended("hearing")
            if self.welcome:
                self.welcome.before_turn()
            understood = self._dialogue.respond(heard, self._now(), turn.cancelled.is_set, turn.rehearsal.end)
            stopwatch.ended("dialogue")
            return understood
        except Exception as error:
            log.error("The turn failed: %s", describe(error))
            return Response(self._language.phrases.went_wrong, category="unclear", fault=True)

    def _speak(self, turn: Press, response: Response, stopwatch: Stopwatch) -> None:
        if self._voice is None:
            raise MynahError("there is no working voice")
        if self._chime and (response.fault or response.category == "unclear"):
            self._play(turn, chimes.FAILURE, chimes.RATE)
        # `more` is read to its end even after a press, which ends it at once and frees the model.
        for number, text in enumerate(chain([response.reply], response.more)):
            self.on_reply("" if number else response.heard, text)
            for samples in self._voice.say(self._language.speech.in_phrases(text), self._voice_settings.pace):
                if turn.cancelled.is_set():
                    break
                self._play(turn, samples, self._voice.rate)
                if "dialogue" in stopwatch.stages and "voice" not in stopwatch.stages:
                    stopwatch.ended("voice")
                    self._times.append(stopwatch.stages)
        for recording in response.plays:
            self._play(turn, *decode_clip(recording.clip))

    def _play(self, turn: Press, samples: Samples, rate: int) -> None:
        self._events.put(Sound(turn.number, amplified(samples, self._voice_settings.volume), rate))
