"""All that a client can ask of a home, as typed methods."""

from daemon.control.cards import Cards
from daemon.control.conversation import Conversation
from daemon.control.lists import ListMethods
from daemon.control.schedule import ScheduleMethods
from daemon.control.status import StatusMethods
from daemon.control.transfer import Transfer


class Session(Conversation, Cards, ListMethods, ScheduleMethods, Transfer, StatusMethods):
    """A command holds one of these, or a `socket.Client` that stands for one in the daemon."""
