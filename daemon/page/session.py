"""What the page asks of a home, where that differs from what a command asks."""

from typing import Any

from daemon.app import App
from daemon.control.base import method
from daemon.journal.facts import last_withdrawal
from daemon.page.browsing import Browsing
from daemon.page.editing import Editing
from daemon.page.uploading import Uploading
from daemon.page.withdrawals import Withdrawals


class PageSession(Browsing, Editing, Uploading, Withdrawals):
    def __init__(self, app: App) -> None:
        super().__init__(app, at_the_box=False)

    @method
    def pulse(self) -> dict[str, Any]:
        """`state` differs after any change, and each minute, since "tomorrow" goes stale too."""
        journal = self._app.journal
        state = f"{journal.head().revision} {self._clock.now():%F %R}"
        return {"state": state, "withdrawn": last_withdrawal(journal), "ringing": self.ringing()["scheduled"]}
