"""What a speaker can mean. Each intent is frozen, and names the `action` that its response reports."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Literal

from audio.recognizer import Heard
from daemon.journal.records import Annotation, Memory, Transcripts
from daemon.times.timespec import TimeSpec


@dataclass(frozen=True)
class Intent:
    action: ClassVar[str] = "other"


@dataclass(frozen=True)
class Request:
    """One utterance, understood."""

    text: str  # without any introduction or request for privacy
    at: datetime
    intent: Intent
    heard: Heard | None = None  # None if it was typed
    speaker: str | None = None  # a name given in this utterance
    private: bool = False
    wording: str = ""  # the text without a slip, if it had one
    sure: bool = True  # whether something may be destroyed on this reading without asking
    may_be_statement: bool = False
    chosen: tuple[Memory, ...] | None = None  # what the speaker picked or agreed to, when the box asked
    entities: tuple[int, ...] = ()  # which they meant, when the box asked that
    transcripts: Transcripts | None = None  # of all that was heard, if that was heard twice


# Statements and questions


@dataclass(frozen=True)
class Ask(Intent):
    action = "ask"
    core: str
    lead_in: str = ""
    guess: Literal["", "general", "ideas", "perhaps", "advice"] = ""  # the language model is never asked for the last
    may_be_news: bool = False  # it says much and has no form of a question, so it is kept if nothing answers it


@dataclass(frozen=True)
class Tell(Intent):
    action = "tell"
    annotation: Annotation = field(default_factory=Annotation)
    in_doubt: bool = False
    or_ask: Ask | None = None  # the question that it may as well have been
    misheard: bool = False  # that question is another hearing of the same sound


@dataclass(frozen=True)
class Overview(Intent):
    action = "ask"
    kind: Literal["about", "recap", "agenda", "next", "until"]
    what: str
    when: TimeSpec


@dataclass(frozen=True)
class Brief(Intent):
    action = "ask"
    what: str
    when: TimeSpec


@dataclass(frozen=True)
class Cite(Intent):
    action = "ask"


@dataclass(frozen=True)
class Play(Intent):
    action = "ask"
    about: str


@dataclass(frozen=True)
class Forget(Intent):
    action = "forget"
    about: str


@dataclass(frozen=True)
class ForgetEverything(Intent):
    action = "forget"
    code: str


# About the last turn


@dataclass(frozen=True)
class Correct(Intent):
    action = "tell"
    words: str
    when: TimeSpec
    items: tuple[str, ...]
    rejected: str = ""  # "not the rice"
    people: tuple[str, ...] = ()  # whom a message is really for


@dataclass(frozen=True)
class Spell(Intent):
    action = "tell"
    name: str
    letters: str = ""  # as they were heard


@dataclass(frozen=True)
class Amend(Intent):
    action = "tell"
    how: Literal["was_question", "important", "keep"]


@dataclass(frozen=True)
class Scrap(Intent):
    action = "forget"


@dataclass(frozen=True)
class Undo(Intent):
    action = "forget"


@dataclass(frozen=True)
class SetPrivacy(Intent):
    action = "tell"
    private: bool
    several: bool = False  # "all that", "those"
    words: str = ""  # the whole request, which may name what it is about
    about: str = ""  # the words that plainly do
    ahead: bool = False  # it is for what is said next


# Replies to the box's own questions


@dataclass(frozen=True)
class Agree(Intent):
    action = "social"
    yes: bool


@dataclass(frozen=True)
class Choose(Intent):
    which: str


@dataclass(frozen=True)
class Detail(Intent):
    what: str
    when: TimeSpec


@dataclass(frozen=True)
class GoOn(Intent):
    action = "ask"


@dataclass(frozen=True)
class Introduce(Intent):
    action = "social"


# Lists and messages


@dataclass(frozen=True)
class AddItems(Intent):
    action = "list.change"
    items: tuple[str, ...]
    list_name: str
    # It names no list, and says more than its items: "we need a rug for the picnic" would lose the picnic.
    says_more: bool = False


@dataclass(frozen=True)
class RemoveItems(Intent):
    action = "list.change"
    items: tuple[str, ...]
    list_name: str


@dataclass(frozen=True)
class ClearList(Intent):
    action = "list.change"
    list_name: str
    anew: bool = False  # it is to be started again
    items: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadList(Intent):
    action = "list.read"
    how: Literal["read", "count", "has", "names", "send"]
    list_name: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class LeaveMessage(Intent):
    action = "tell"
    people: tuple[str, ...]
    what: str


@dataclass(frozen=True)
class ReadMessages(Intent):
    action = "ask"


# Timers, alarms and reminders

Family = Literal["timer", "alarm", "reminder"]


@dataclass(frozen=True)
class SetTimer(Intent):
    action = "timer.set"
    when: TimeSpec
    what: str
    others: tuple["SetTimer", ...] = ()  # that were asked for in the same breath


@dataclass(frozen=True)
class ChangeTimer(Intent):
    action = "timer.change"
    how: Literal["add", "subtract", "reset", "pause", "resume"]
    which: str
    when: TimeSpec


@dataclass(frozen=True)
class SetAlarm(Intent):
    action = "alarm.set"
    when: TimeSpec
    what: str
    earlier: TimeSpec = field(default_factory=TimeSpec)  # what was said of the time before the box asked for it
    waking: bool = True  # "at five" is then in the morning


@dataclass(frozen=True)
class SetReminder(Intent):
    action = "reminder.set"
    when: TimeSpec
    what: str
    person: str = ""
    replaces: Memory | None = None  # the sentence that was kept while the time was lacking
    earlier: TimeSpec = field(default_factory=TimeSpec)  # what was said of the time before the box asked for it


@dataclass(frozen=True)
class ChangeReminder(Intent):
    action = "reminder.change"
    how: Literal["move", "skip", "done", "loud"]
    which: str
    when: TimeSpec
    all_times: bool = False  # a repeating one is to move for good, and not just once


@dataclass(frozen=True)
class Reword(Intent):
    """Of the reminder that was chosen."""

    action = "reminder.change"
    what: str


@dataclass(frozen=True)
class ListScheduled(Intent):
    family: Family
    which: str
    when: TimeSpec


@dataclass(frozen=True)
class Cancel(Intent):
    family: Family
    which: str


@dataclass(frozen=True)
class Snooze(Intent):
    action = "reminder.change"
    when: TimeSpec


# About the box


@dataclass(frozen=True)
class TellTime(Intent):
    action = "time"


@dataclass(frozen=True)
class TellDate(Intent):
    action = "date"
    when: TimeSpec


@dataclass(frozen=True)
class SetClock(Intent):
    action = "time"
    when: TimeSpec


@dataclass(frozen=True)
class Repeat(Intent):
    action = "repeat"


@dataclass(frozen=True)
class AdjustVoice(Intent):
    what: Literal["pace", "volume"]
    step: int


@dataclass(frozen=True)
class AboutBox(Intent):
    action = "help"
    topic: Literal["help", "health", "pair"]


@dataclass(frozen=True)
class Courtesy(Intent):
    action = "social"
    kind: Literal["hello", "thanks", "bye", "chat", "stop"]


@dataclass(frozen=True)
class Emergency(Intent):
    action = "emergency"


@dataclass(frozen=True)
class Unsupported(Intent):
    may_ask: bool = False  # "is the door locked" can be answered if the box was told


@dataclass(frozen=True)
class Noise(Intent):
    silent: bool = False  # nothing that could be words was heard
    garbled: bool = False  # it had words, which were too badly heard to act on


ONLY_READ = Ask, Overview, Brief, ReadList, ListScheduled, TellTime, TellDate
