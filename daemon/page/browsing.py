"""Finding memories on the page by words as a person types them."""

from daemon.control.base import Utterance, method
from daemon.control.memories import MOST_LISTED
from daemon.control.results import Entries
from daemon.control.session import Session
from daemon.journal.records import Memory
from daemon.search.keywords import Keywords

NEAREST = 15


class Browsing(Session):
    @method
    def find(self, query: Utterance) -> Entries:
        """The nearest that do match, and then whatever has all of the words. `search` always gives some."""
        view, tokens = self._view, self._app.language.tokens
        typed = tokens.terms(query) or tokens.words(query)  # "her" is not indexed, but "herbs" begins with it
        if not typed:
            return {"memories": []}
        nearest = self.search(query=query, limit=NEAREST, explain=True)["sources"]
        by_meaning = not any(map(str.isdigit, query))  # to the chooser, one number is much like another
        ids = [e["id"] for e in nearest if e["why"].get("keywords") or (by_meaning and e["why"]["chooser"] > 0)]
        ids += Keywords(view).search_as_typed(typed, MOST_LISTED)
        ids += Keywords(view, "passage_words").search_as_typed(typed, NEAREST)
        # A word may be spelt as it sounds, or typed with the wrong Chinese characters.
        ids = ids or [each["id"] for each in nearest if each["why"].get("sounds")]
        found = {memory.id: memory for memory in view.get(ids, Memory)}
        return {"memories": [self._entry(found[id]) for id in dict.fromkeys(ids) if id in found]}
