"""The turn's state machine: one handler a state, all on one thread.

ready ─press─► listening ─release─► thinking ─first sound─► speaking ─silence─► ready
A press in any other state stops the reply and starts listening. A stuck button or a lost card leads to fault.
A reminder speaks from rest, and leaves the box waiting until the next press.
"""

import itertools
import queue
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from audio import chimes
from audio.cards import Cards
from audio.recognizer import Recognizer
from daemon.appliance.events import Button, Event, Events, Replied, Shutdown, Sound, State
from daemon.appliance.replier import Press, Replier
from daemon.language.data import Phrases
from daemon.settings import AudioSettings

GLITCH_S = 0.07  # a shorter press is a knock, and gets no response
TAP_S = 0.25  # a shorter press can't hold a word
BOUNCE_S = 0.05  # a press this soon after a release goes on with the same turn
TAIL_MARGIN_S = 0.02
NO_WORD_S = 0.06  # after a pause, no word fits into so little
CUT_OFF_S = 0.5  # a microphone that has sent nothing for this long missed the end
ECHO_S = 0.1  # for a stopped reply to die away in the room
PATIENCE_S = 0.9  # of silence, before a tick says that the box is still working
BUSY_TICK_S = 0.01
IDLE_TICK_S = 1.0
AT_REST = (State.READY, State.WAITING, State.FAULT)


class Machine:
    def __init__(
        self,
        events: Events,
        cards: Cards,
        recognizer: Recognizer | None,
        replier: Replier,
        giving_way: Callable[[], AbstractContextManager[None]],
        show: Callable[[State], None],
        phrases: Phrases,
        settings: AudioSettings,
    ) -> None:
        self._events = events
        self._cards, self._microphone, self._speaker = cards, cards.microphone, cards.speaker
        self._recognizer = recognizer
        self._replier = replier
        self._giving_way = giving_way
        self._show = show
        self._phrases = phrases
        self._settings = settings
        self._numbers = itertools.count()
        self._turn: Press | None = None
        self._replied: Replied | None = None
        self._quiet_since = 0.0
        self._state = State.STARTING
        self._lacks_a_card = False

    def run(self, *chores: Callable[[], None]) -> None:
        """Until Shutdown. Each chore is called at least once a second."""
        handlers: dict[State, Callable[[Event | None], None]] = {
            State.READY: self._ready,
            State.WAITING: self._ready,
            State.LISTENING: self._listening,
            State.THINKING: self._replying,
            State.SPEAKING: self._replying,
            State.FAULT: self._fault,
        }
        self._lacks_a_card = not self._cards.working
        self._rest()
        try:
            while not isinstance(event := self._next_event(), Shutdown):
                self._check_cards()
                for chore in chores:
                    chore()
                if not isinstance(event, Sound | Replied) or self._is_current(event.turn):
                    handlers[self._state](event)
        finally:
            self._microphone.ignore()
            self._cancel()

    def _ready(self, event: Event | None) -> None:
        if isinstance(event, Button) and event.down:
            self._listen(event.at)
        elif event is None and not self._announce():
            self._rest()

    def _listening(self, event: Event | None) -> None:
        turn = self._turn
        assert turn
        if isinstance(event, Button):
            turn.released_at = None if event.down else turn.released_at or event.at
        now = time.monotonic()
        if turn.released_at is not None:
            # The last word is still on its way through the card when the button comes up.
            has_paused = turn.transcription is not None and turn.transcription.has_paused
            tail_s = max(BOUNCE_S, self._microphone.latency_s + TAIL_MARGIN_S - NO_WORD_S * has_paused)
            if now >= turn.released_at + tail_s and self._events.empty():
                self._released(turn, turn.released_at - turn.pressed_at)
        elif now - turn.pressed_at > self._settings.max_press_s:
            # Nobody meant to say all that: a stuck button hears the whole room.
            self._microphone.ignore()
            self._replier.explain(turn, self._phrases.stuck.format(seconds=round(self._settings.max_press_s)))
            self._enter(State.FAULT)
        elif self._settings.chimes and not turn.chimed and now - turn.pressed_at > GLITCH_S:
            turn.chimed = True
            self._speaker.play(chimes.LISTENING, chimes.RATE)

    def _replying(self, event: Event | None) -> None:
        if isinstance(event, Button) and event.down:
            self._listen(event.at)
        elif isinstance(event, Sound):
            self._speaker.play(event.samples, event.rate)
            self._enter(State.SPEAKING)
        elif isinstance(event, Replied):
            self._replied = event
        elif self._speaker.busy:
            self._quiet_since = time.monotonic()
        elif self._replied and self._turn:
            if self._speaker.device:
                self._replier.played(self._turn)
            self._rest(fault=self._replied.fault)
        elif self._settings.chimes and time.monotonic() - self._quiet_since > PATIENCE_S:
            self._speaker.play(chimes.WORKING, chimes.RATE)

    def _fault(self, event: Event | None) -> None:
        if isinstance(event, Sound):
            self._speaker.play(event.samples, event.rate)
        elif isinstance(event, Button) and event.down:
            self._listen(event.at)
        elif isinstance(event, Button):
            self._rest()  # the button has come unstuck
        elif event is None:
            self._announce()

    def _announce(self) -> bool:
        greets = self._speaker.device is not None and self._replier.has_hello()
        if not (greets or self._replier.has_announcement()):
            return False
        self._turn, self._replied = Press(next(self._numbers), time.monotonic(), None, ExitStack(), False), None
        (self._replier.greet if greets else self._replier.announce)(self._turn)
        self._quiet_since = time.monotonic()
        self._enter(State.THINKING)
        return True

    def _listen(self, pressed_at: float) -> None:
        interrupts = self._speaker.busy
        self._cancel()
        holding = ExitStack()
        holding.enter_context(self._giving_way())
        transcription, rehearsal = None, self._replier.rehearsal()
        if self._recognizer and self._microphone.device:
            transcription = self._recognizer.begin(self._microphone.rate, rehearsal.hears)
            # What the card still has of the reply would otherwise be heard, and kept as the user's words.
            echo_s = self._speaker.ringing_s + self._microphone.latency_s + ECHO_S
            self._microphone.listen(transcription.feed, echo_s if interrupts else 0)
        self._turn = Press(next(self._numbers), pressed_at, transcription, holding, interrupts, rehearsal)
        self._replied = None
        self._enter(State.LISTENING)

    def _released(self, turn: Press, held_s: float) -> None:
        self._microphone.ignore()
        if held_s < GLITCH_S or (held_s < TAP_S and turn.interrupts):  # a tap in mid-reply means "hush"
            self._cancel()
            if held_s >= GLITCH_S:
                self._replier.hushed()
            self._rest()
            return
        device = self._microphone.device
        if turn.transcription is None or device is None or device.silent_for_s > CUT_OFF_S:
            # Half a sentence may mean the opposite of the whole, so none of it is kept.
            cause = self._phrases.no_microphone if self._recognizer else self._phrases.no_recognizer
            self._replier.explain(turn, cause, fault=True)
        elif held_s < TAP_S:
            self._replier.explain(turn, self._phrases.done if self._replier.is_waiting() else self._phrases.tap)
        else:
            self._replier.answer(turn)
        self._quiet_since = time.monotonic()
        self._enter(State.THINKING)

    def _cancel(self) -> None:
        self._speaker.stop()
        if turn := self._turn:
            turn.cancelled.set()
            if self._state is State.LISTENING:  # the replier never got it
                turn.abandon()
                turn.holding.close()

    def _is_current(self, turn: int) -> bool:
        return self._turn is not None and self._turn.number == turn

    def _next_event(self) -> Event | None:
        idle = self._state in AT_REST
        try:
            return self._events.get(timeout=IDLE_TICK_S if idle else BUSY_TICK_S)
        except queue.Empty:
            return None

    def _check_cards(self) -> None:
        if self._state is State.LISTENING:
            return
        self._cards.mend()
        if self._lacks_a_card == self._cards.working:
            self._lacks_a_card = not self._lacks_a_card
            if self._state in AT_REST:
                self._rest()

    def _rest(self, *, fault: bool = False) -> None:
        is_faulty = fault or self._lacks_a_card or not self._recognizer
        self._enter(State.FAULT if is_faulty else State.WAITING if self._replier.is_waiting() else State.READY)

    def _enter(self, state: State) -> None:
        if state is not self._state:
            self._state = state
            self._show(state)
