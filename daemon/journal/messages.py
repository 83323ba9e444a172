"""Messages that wait for someone. One is forgotten when it has been given."""

from daemon.journal.records import Message
from daemon.journal.view import View

MOST_WAITING = 200


def waiting(view: View) -> list[Message]:
    return view.select(Message, "recipient IS NOT NULL AND forgotten_at IS NULL ORDER BY +sequence")
