"""A file that a phone has sent."""

import io
import threading
from functools import partial
from itertools import count
from pathlib import PurePath

from daemon.control.importing import Result, refusal, take_file
from daemon.control.session import Session
from daemon.documents.contents import Progress
from daemon.errors import MynahError
from daemon.journal.documents import digest_of
from daemon.journal.records import Document, Kind
from daemon.page.wording import translated

_shelving = threading.Lock()  # two phones may send the same name at once


class Uploading(Session):
    def upload(self, name: str, content: bytes, replace: str, progress: Progress, *, keep_both: bool) -> Result:
        shelve = partial(self._shelve, name, replace, keep_both)
        try:
            result = take_file(self, name, lambda: io.BytesIO(content), len(content), shelve, progress)
        except MynahError as error:
            raise MynahError(f"{refusal(name, error)}.") from None
        self.index()
        left_out = [translated(each, self._app.language) for each in result.get("left_out", ())]
        return {"outcome": "added" if result.get("added") else "unchanged", **result, "left_out": left_out}

    def _shelve(self, sent_as: str, replace: str, keep_both: bool, own_name: str, text: str) -> Result:
        """Unlike a path, a name alone does not show that a file is a newer version of another."""
        name, digest = own_name or sent_as, digest_of(text)
        with _shelving:
            if id := self.document_with(digest):
                return {"outcome": "unchanged", "id": id}
            held = {each.text: each for each in self._view.newest(Kind.DOCUMENT, -1) if isinstance(each, Document)}
            if name in held and keep_both:
                path = PurePath(name)
                name = next(free for n in count(2) if (free := f"{path.stem} ({n}){path.suffix}") not in held)
            elif name in held and held[name].id != replace:
                return {"outcome": "taken", "by": held[name].id, "name": name}
            outcome = self.add_document(name, text, again=True)
            return {"outcome": outcome, "name": name, "id": self.document_with(digest)}
