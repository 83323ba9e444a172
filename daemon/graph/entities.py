"""The people, animals, places and things that the statements mention, as one view may know them."""

import string
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from daemon.graph.rewording import Wording, in_terms_of, resolved
from daemon.journal import links
from daemon.journal.records import Fact, Memory
from daemon.journal.rows import AMONG, LIVE_FACT, STANDING, among
from daemon.journal.view import View
from daemon.language.meaning import EntityKind, Mention

NAME_START = 2  # letters that "Roz" shares with "Rosalind"
VISIBLE = "mentions CROSS JOIN memories ON sequence = memory WHERE {visible}"
# It steps from each name to the next in the index, where DISTINCT would read every mention.
NAMES = """WITH RECURSIVE steps (known) AS (SELECT '' UNION ALL
    SELECT (SELECT min(name) FROM mentions WHERE name != '' AND name > known) FROM steps WHERE known IS NOT NULL)
    SELECT known FROM steps"""
ENDS = "SELECT subject AS name, memory FROM triples UNION ALL SELECT object, memory FROM triples"


class Alias(NamedTuple):
    """One way in which an entity has been called."""

    entity: int
    label: str
    name: str
    kind: EntityKind
    memory: int  # the sequence of the first statement that called it so
    via: int | None
    uses: int


class Entity(NamedTuple):
    name: str  # as it is said
    is_named: bool  # and not only described


@dataclass(frozen=True)
class Entities:
    view: View

    def wording(self, memory: Memory) -> Wording:
        """Its tidied text and its mentions. A view may have reworded it, so each is looked for if it has moved."""
        language = self.view.language
        text = language.retelling.tidy(memory.text)
        stored = links.mentions_in(self.view.database, memory.sequence) if isinstance(memory, Fact) else ()
        return Wording(text, tuple(self._placed(mention, text, memory.person) for mention in stored))

    def resolved(self, memory: Memory, names: Mapping[int, str] | None = None) -> Wording:
        """For a model to read: with names for its pronouns, and with these entities called by these names."""
        wording = self.wording(memory)
        return in_terms_of(resolved(wording, self._names(wording, names or {}), self.view.language), names or {})

    def aloud(self, memory: Memory, just_named: Collection[int] = ()) -> str:
        """With a name for any pronoun that the listener could not place."""
        wording = self.wording(memory)
        names = {entity: name for entity, name in self._names(wording, {}).items() if entity not in just_named}
        # A wrong link must not say that a medicine is cancelled.
        names = {entity: name for entity, name in names.items() if not self.view.language.medicines_or_brands_in(name)}
        return resolved(wording, names, self.view.language, aloud=True).text

    def get(self, entity: int) -> Entity:
        rows = self.view.database.read(links.NAMING.format(visible=self.view.visible), (entity,))
        if not rows:
            return Entity("", is_named=False)
        row, language = links.naming(rows), self.view.language
        if row["name"]:
            return Entity(string.capwords(row["name"]), is_named=True)
        words = self._as_told_to_viewer(row["words"], row["person"])
        leans = any(map(language.entities.is_pronoun, language.tokens.words(words)))  # "her husband"
        return Entity(row["label"] if leans else language.entities.definite(words), is_named=False)

    def names_in(self, memory: Memory) -> list[str]:
        return [self.get(entity).name for entity in {each.entity for each in self.wording(memory).mentions} if entity]

    def graph_names(self, entities: Iterable[int]) -> list[str]:
        return [
            row[0] for row in self.view.database.read(f"SELECT name FROM entities WHERE id {AMONG}", (among(entities),))
        ]

    def with_graph_name(self, name: str) -> list[int]:
        shown = f"EXISTS (SELECT 1 FROM {VISIBLE.format(visible=self.view.visible)} AND entity = entities.id)"
        return [
            row[0] for row in self.view.database.read(f"SELECT id FROM entities WHERE name = ? AND {shown}", (name,))
        ]

    def labelled(self, label: str) -> list[Alias]:
        return self._aliases("label = ?", label)

    def named(self, name: str) -> list[Alias]:
        return self._aliases("name = ? AND name != ''", name)

    def named_like(self, name: str) -> list[Alias]:
        """Those that have the start of any word of the name in their own."""
        pieces = (piece for piece in self.view.language.entities.pieces(name) if piece != "'s")
        # In a script with spaces, a piece begins with one.
        starts = [piece[: NAME_START + 1] for piece in pieces]
        holds_one = "EXISTS (SELECT 1 FROM json_each(?) WHERE instr(' ' || known, value))"
        return self._aliases(f"name != '' AND name IN (SELECT known FROM ({NAMES}) WHERE {holds_one})", among(starts))

    def aliases(self, entity: int) -> list[Alias]:
        return self._aliases("entity = ?", entity)

    def statements(self, entities: Iterable[int], limit: int = -1) -> list[Fact]:
        """The newest first."""
        wanted = f"sequence IN (SELECT memory FROM mentions WHERE entity {AMONG}) AND {LIVE_FACT}"
        return self.view.select(Fact, f"{wanted} ORDER BY sequence DESC LIMIT ?", among(entities), limit)

    def spoken_of_with(self, entities: Iterable[int]) -> set[int]:
        shared = f"SELECT memory FROM {VISIBLE.format(visible=self.view.visible)} AND entity {AMONG}"
        query = f"SELECT DISTINCT entity FROM mentions WHERE memory IN ({shared})"
        return {row[0] for row in self.view.database.read(query, (among(entities),))}

    def told(self, sequences: Iterable[int | None]) -> list[Fact]:
        return self.view.select(Fact, f"sequence {AMONG} AND {LIVE_FACT}", among(filter(None, sequences)))

    def counts(self, limit: int) -> list[tuple[str, int, int]]:
        """Each name in the graph, with how many relations it has and how many statements mention it. The most first."""
        mentioned = "SELECT DISTINCT entities.name, 0, 1, memory FROM mentions JOIN entities ON id = entity"
        rows = self.view.database.read(
            f"SELECT name, sum(relation), sum(mention)"
            f" FROM (SELECT name, 1 AS relation, 0 AS mention, memory FROM ({ENDS}) UNION ALL {mentioned})"
            f" JOIN memories ON sequence = memory WHERE {STANDING} AND {self.view.visible}"
            " GROUP BY name ORDER BY 2 DESC, 3 DESC, name LIMIT ?",
            (limit,),
        )
        return [(row[0], row[1], row[2]) for row in rows]

    def _aliases(self, condition: str, parameter: str | int) -> list[Alias]:
        """The oldest first."""
        rows = self.view.database.read(
            f"SELECT entity, label, name, mentions.kind, min(memory), via, count(*)"
            f" FROM {VISIBLE.format(visible=self.view.visible)} AND {condition} AND +entity IS NOT NULL"
            " AND (NOT is_pronoun OR name != '') GROUP BY entity, label, name ORDER BY min(memory)",
            (parameter,),
        )
        return [Alias(*row) for row in rows]

    def _names(self, wording: Wording, given: Mapping[int, str]) -> dict[int, str]:
        entities = {
            each.entity for each in wording.mentions if each.is_pronoun and each.entity and each.start < each.end
        }
        return {entity: name for entity in entities if (name := given.get(entity) or self.get(entity).name)}

    def _as_told_to_viewer(self, words: str, person: str | None) -> str:
        return self.view.language.people.said_of(words, person) if person and person != self.view.person else words

    def _placed(self, mention: Mention, text: str, person: str | None) -> Mention:
        """One that can't be found has no length."""
        if text[mention.start : mention.end] == mention.words:
            return mention
        for words in (mention.words, self._as_told_to_viewer(mention.words, person)):
            starts = [place for place in range(len(text)) if text.startswith(words, place)]
            whole = [
                place
                for place in starts
                if not _is_in_a_word(text, place) and not _is_in_a_word(text, place + len(words))
            ]
            if whole:
                start = min(whole, key=lambda place: abs(place - mention.start))
                return replace(mention, start=start, end=start + len(words), words=words)
        return replace(mention, start=len(text), end=len(text))


def _is_in_a_word(text: str, place: int) -> bool:
    joint = text[place - 1 : place + 1]
    return len(joint) == 2 and joint.isascii() and joint.isalnum()
