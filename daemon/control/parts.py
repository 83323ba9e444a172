"""What a session needs of a home."""

from typing import NamedTuple, Protocol

from audio.recognizer import Recognizer
from daemon.appliance.health import Health
from daemon.appliance.timing import TurnTimes
from daemon.clock import Clock, ConversationClock
from daemon.control.examination import Finding, Hardware
from daemon.control.pairing import Pairing
from daemon.control.speed import SpeedTrial
from daemon.dialogue.orchestrator import Dialogue
from daemon.dialogue.ringing import Ringing
from daemon.memory.backups.rotation import Rotation
from daemon.memory.conversations import Conversations
from daemon.memory.dictionary import Dictionary
from daemon.memory.documents.library import Library
from daemon.memory.graph import Graph
from daemon.memory.graph.mirror import MirroredGraph
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Recall
from daemon.memory.vectors import Vectors
from daemon.memory.writer import Writer


class Stores(NamedTuple):
    """As one view of the journal may read them."""

    keywords: Keywords
    graph: Graph
    dictionary: Dictionary
    recall: Recall
    library: Library


class Parts(Protocol):
    """Each is made when it is first used, so that an export loads no model."""

    clock: Clock
    turn_times: TurnTimes
    hardware: Hardware | None

    @property
    def journal(self) -> Journal: ...
    @property
    def conversations(self) -> Conversations: ...
    @property
    def vectors(self) -> Vectors: ...
    @property
    def passage_vectors(self) -> Vectors: ...
    @property
    def mirror(self) -> MirroredGraph | None: ...
    @property
    def rotation(self) -> Rotation | None: ...
    @property
    def recognizer(self) -> Recognizer | None: ...
    @property
    def health(self) -> Health: ...
    @property
    def ringing(self) -> Ringing: ...
    @property
    def pairing(self) -> Pairing: ...
    @property
    def writer(self) -> Writer: ...
    @property
    def running_writer(self) -> Writer | None: ...

    def stores(self, view: Journal) -> Stores: ...
    def dialogue(self, clock: ConversationClock, user: str | None) -> Dialogue: ...
    def wait_for_quiet(self) -> None: ...
    def examination(self) -> list[Finding]: ...
    def speed_trial(self) -> SpeedTrial: ...
