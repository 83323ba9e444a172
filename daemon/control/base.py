"""What each group of a session's methods stands on."""

import logging
import threading
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import Field, ValidationError, validate_call

from audio import AudioError
from daemon.app import App
from daemon.control import explain
from daemon.control.results import Source
from daemon.dialogue.dialogue import Dialogue
from daemon.errors import MynahError, describe
from daemon.journal.export import Text
from daemon.journal.records import Memory, Passage
from daemon.journal.view import View, Viewer
from daemon.search.library import document_of
from daemon.system.clock import ConversationClock
from models import ModelError

log = logging.getLogger(__name__)

P = ParamSpec("P")
R = TypeVar("R")

MAX_UTTERANCE_CHARACTERS = 2_000

Utterance = Annotated[Text, Field(max_length=MAX_UTTERANCE_CHARACTERS)]


def method(function: Callable[P, R]) -> Callable[P, R]:
    """Offers it to clients. Its arguments are checked against their annotations, and it raises only MynahError."""
    checked = validate_call(function)

    @wraps(function)
    def call(*arguments: P.args, **named: P.kwargs) -> R:
        try:
            return checked(*arguments, **named)
        except ValidationError as invalid:
            raise MynahError(explain(invalid)) from None
        except (AudioError, ModelError, MynahError) as error:
            raise MynahError(str(error)) from None
        except Exception as error:
            log.error("%s failed: %s", function.__name__, describe(error))
            raise MynahError(f"Mynah failed: {describe(error)}") from error

    vars(call)["is_offered"] = True
    return call


class Base:
    """One client's dealings with a home: its own user, its own conversation and its own clock."""

    def __init__(self, app: App, *, at_the_box: bool = True) -> None:
        self._app = app
        self._viewer = Viewer(at_the_box=at_the_box)
        self._clock = ConversationClock(app.clock)
        self._calling = threading.Lock()

    def dispatch(self, name: str, arguments: Any, named: Any) -> Any:
        """For the socket and the page, where a method's name arrives as text. It takes one call at a time."""
        offered = getattr(type(self), name, None)
        if not getattr(offered, "is_offered", False):
            raise MynahError(f"The running Mynah has no method {name!r}. Restart it after an upgrade.")
        with self._calling:
            return getattr(self, name)(*arguments, **named)

    @property
    def _user(self) -> str | None:
        return self._viewer.name

    @property
    def _view(self) -> View:
        return View(self._app.journal.database, self._app.language, self._viewer)

    @cached_property
    def _dialogue(self) -> Dialogue:
        return self._app.dialogue(self._clock, self._viewer)

    def _find(self, id: str, *, hidden_too: bool = False) -> Memory:
        """By its id, or the start of it."""
        found = [memory for memory in self._view.find(id.strip().lower()) if hidden_too or not memory.forgotten_at]
        if len(found) != 1:
            raise MynahError(
                "More than one memory's id begins so. Give more of it." if found else "No memory has that id."
            )
        return found[0]

    def _source(self, memory: Memory) -> Source:
        source: Source = {"id": memory.id, "text": memory.as_said, "at": memory.at.isoformat(timespec="seconds")}
        if isinstance(memory, Passage):
            source["document"] = document_of(memory, self._view).text
        return source
