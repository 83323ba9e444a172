from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from audio.recognizer import Heard
from daemon.dialogue.response import Response
from daemon.language.meaning import Question
from daemon.llm import Stop, never
from daemon.memory.records import Kind, Memory

ATTENTION = timedelta(minutes=2)  # how long "she", "that" and the speaker's name still hold


@dataclass
class Turn:
    """What was said, and what the next turn may refer to."""

    text: str
    heard: Heard | None
    at: datetime
    stop: Stop = never
    as_question: str | None = None  # how it was heard, if it was a question
    speaker: str | None = None
    private: bool = False
    question: Question | None = None
    kept: Memory | None = None
    corrects: Memory | None = None  # what `kept` replaces once it is confirmed
    reminder: Memory | None = None
    reply: str = ""
    sources: list[Memory] = field(default_factory=list)

    # What the box is waiting to hear
    offered: Sequence[Memory] = ()  # one of these
    on_choice: Callable[[Sequence[Memory], datetime], Response] | None = None
    awaits_name: bool = False
    unclaimed: Memory | None = None  # it goes to whoever gives a name
    awaits_secret: bool = False
    unscheduled: str = ""  # a reminder that lacks its time
    wipe_code: str = ""

    def note_told(self, memory: Memory) -> None:
        """So that the next turn's "that" is this memory."""
        self.kept, self.reminder = (memory, None) if memory.kind is Kind.FACT else (None, memory)
