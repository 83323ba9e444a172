"""The owner's own names for things."""

from collections import Counter
from collections.abc import Mapping

from daemon.journal.view import View
from daemon.language import Language

MAX_ALIAS_WORDS = 4


class Dictionary:
    def __init__(self, view: View, language: Language, aliases: Mapping[str, str]) -> None:
        self._view = view
        self._language = language
        self._in_settings = {
            language.entities.entity(alias): language.entities.entity(name) for alias, name in aliases.items()
        }
        self._in_settings.pop("", None)
        self.refresh()

    def refresh(self) -> None:
        """Take in the entities that have been renamed or merged."""
        wanted = f"forgotten_at IS NULL AND {self._view.visible}"
        query = f"SELECT DISTINCT alias, name FROM aliases CROSS JOIN memories ON sequence = memory WHERE {wanted}"
        pairs = self._view.database.read(query)
        # A name that was split stands for more than one, and so for neither.
        meanings, entities = Counter(alias for alias, _ in pairs), self._language.entities
        owners = {alias: name for alias, name in pairs if meanings[alias] == 1 and not entities.is_pronoun(alias)}
        self._usual: dict[str, str] = self._in_settings | owners

    def usual_name(self, label: str) -> str:
        """Empty if the owner has given none."""
        return self._usual.get(label, "")

    def entity(self, name: str) -> str:
        plain = self._language.entities.entity(name)
        return self._usual.get(plain, plain)

    def entities(self, text: str) -> set[str]:
        """Every run of the text's words that could be an entity's name."""
        said = self._language.tokens.words(text)
        runs = (said[start : start + size] for start in range(len(said)) for size in range(1, MAX_ALIAS_WORDS + 1))
        return {self.entity(" ".join(run)) for run in runs} - {""}

    def other_names(self, text: str) -> list[str]:
        """What else the things in the text are called."""
        if not self._usual:
            return []
        named = self.entities(text)
        return sorted({form for alias, name in self._usual.items() if name in named for form in (alias, name)})

    def in_terms_of(self, text: str, question: str) -> str:
        """The text with each aliased thing called what the question calls it."""
        if not self._usual:
            return text
        asked, said = (f" {' '.join(self._language.tokens.words(part))} " for part in (question, text))
        forms = self._usual | {name: name for name in self._usual.values()}
        for used in (form for form in forms if f" {form} " in asked or f" {form}'s " in asked):
            for other in (form for form in forms if forms[form] == forms[used]):
                text = text.replace(other, used) if f" {other}" in said else text
        return text
