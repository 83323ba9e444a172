"""A new box's first few turns: hello, a try of the microphone, the time, and three things to say.

It only adds to the replies. Each turn goes through the dialogue as usual, so whatever is told meanwhile is kept.
"""

from contextlib import suppress
from enum import Enum, auto

from audio.recognizer import Heard
from daemon.journal.journal import Journal
from daemon.language.data import Phrases
from daemon.system.clock import Clock
from daemon.system.home import Home

MOST_TRIES = 3  # at a step, so that a poor microphone or an owner with no interest holds nothing up
QUESTION_MARKS = ("?", "？")


class Step(Enum):
    HELLO = auto()
    MICROPHONE = auto()
    CLOCK = auto()
    DONE = auto()


class Welcome:
    def __init__(self, home: Home, journal: Journal, clock: Clock, phrases: Phrases) -> None:
        self._mark = home.welcomed
        self._journal = journal
        self._clock = clock
        self._phrases = phrases
        self._step = Step.DONE if self._mark.exists() else Step.HELLO
        self._tries = 0
        if self._has_memories():
            self._finish()

    @property
    def hello_is_due(self) -> bool:
        return self._step is Step.HELLO

    @property
    def is_over(self) -> bool:
        return self._step is Step.DONE

    def hello(self) -> list[str]:
        """Nobody may be there, so it comes at each start until someone has answered."""
        if not self.hello_is_due:
            return []
        if self._has_memories():  # a backup was restored while the box waited for its speaker
            self._finish()
            return []
        self._step = Step.MICROPHONE
        return [self._phrases.first_hello]

    def before_turn(self) -> None:
        """Memories that came by another way than the button show that the home is not new."""
        if self._step in (Step.HELLO, Step.MICROPHONE) and not self._mark.exists() and self._has_memories():
            self._finish()

    def after_turn(self, heard: Heard, reply: str) -> list[str]:
        """What to say next. Nothing while the reply waits for an answer of its own."""
        if self.is_over:
            return []
        self._note()
        if reply.endswith(QUESTION_MARKS):
            return []
        self._tries += 1
        if self._step is Step.CLOCK:
            return self._lesson() if self._clock.sure or self._tries >= MOST_TRIES else []
        self._step = Step.MICROPHONE
        phrases = self._phrases
        advice = {"good": [], "quiet": [phrases.first_too_quiet], "clipping": [phrases.first_clipping]}[heard.level]
        if heard.text and not advice:
            return [phrases.first_heard_well, *self._ask_the_time()]
        return [*advice, *([phrases.first_again] if self._tries < MOST_TRIES else self._ask_the_time())]

    def _ask_the_time(self) -> list[str]:
        if self._clock.sure:
            return self._lesson()
        self._step, self._tries = Step.CLOCK, 0
        if self._clock.knows_day or self._clock.knows_time:  # the reply has just asked for the other half
            return []
        return [self._phrases.clock_unset]

    def _lesson(self) -> list[str]:
        self._finish()
        return [self._phrases.first_lesson]

    def _has_memories(self) -> bool:
        return self._journal.head().revision > 0

    def _finish(self) -> None:
        self._step = Step.DONE
        self._note()

    def _note(self) -> None:
        with suppress(OSError):
            self._mark.touch()
