"""The store of statements."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from daemon.errors import MynahError
from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.records import Annotation, Fact, Frame, Kind, Memory, Reading
from daemon.journal.rows import AMONG, LIVE_FACT, STANDING, among, encoded, revise
from daemon.journal.view import View
from daemon.language import Language

UNANNOTATED = """coalesce(annotation, '') NOT GLOB '*"frames":*' AND kind = 'fact' AND forgotten_at IS NULL"""
MOST_EVENTS, MOST_STATES = 2000, 5000


@dataclass(frozen=True)
class Facts:
    journal: Journal

    def add(
        self,
        fact: Fact,
        *,
        replacing: Sequence[Memory] = (),
        clip: bytes | None = None,
        name: str = "",
        whole: bool = False,
    ) -> Fact:
        """`name` was spelt out in it, and `whole` is of its clip. What a private fact replaces becomes private too."""
        journal = self.journal
        with journal.transaction():
            fact = journal.record(fact)
            if name:
                journal.set_name(fact, name)
            if clip:
                journal.set_clip(fact, clip, whole=whole)
            for older in replacing:
                journal.supersede(older, fact)
                if fact.private:
                    journal.give(older, fact.person, private=True)
        return fact

    def correct(self, fact: Memory, text: str) -> Fact:
        """Give a fact new words. It keeps its time, so "yesterday" means what it did, and later changes still stand."""
        with self.journal.transaction():
            if not (text and (standing := self.journal.all.facts([fact.id]))):
                raise MynahError("Only a fact that still stands can be corrected, and only to some words.")
            if text.split() == standing[0].text.split():  # so it keeps its doubts, its triples and its links
                return standing[0]
            blank = replace(standing[0], id="", text=text, doubtful=False, outdated_by=None, annotation=None)
            self.journal.supersede(fact, new := self.journal.insert(replace(blank, transcripts=None)))
        return new

    def forget_sentences(self, fact: Fact, unwanted: Collection[str], now: datetime) -> None:
        """Forget the whole, and keep its other sentences as a new fact. If it is brought back, that gives way to it."""
        journal = self.journal
        with journal.transaction():
            (whole,) = journal.all.get([fact.id], Fact)
            if others := [each for each in sentences_of(whole.text, journal.language) if each not in unwanted]:
                rest = journal.insert(replace(whole, id="", text=" ".join(others), annotation=None, transcripts=None))
                revise(journal.database, rest, yields_to=whole.id)
            Eraser(journal).forget([whole], now)

    def confirm(self, fact: Fact, replacing: Memory | None) -> None:
        with self.journal.transaction():
            heard = fact.transcripts and fact.transcripts.model_copy(update={"doubts": ()})  # it has been read back
            revise(self.journal.database, fact, doubtful=False, **({"transcripts": heard} if heard else {}))
            if replacing:
                self.journal.supersede(replacing, fact)

    def emphasise(self, fact: Fact) -> None:
        revise(self.journal.database, fact, emphasis=fact.emphasis + 1)

    def annotate(self, fact: Fact, annotation: Annotation) -> None:
        """Of an annotation, only a span bears on a derived store, so only that makes this a revision."""
        with self.journal.database.transaction() as connection:
            statement = "UPDATE memories SET annotation = ? WHERE id = ? AND text = ?"
            is_held = connection.execute(statement, (encoded(annotation), fact.id, fact.as_said)).rowcount
            if is_held and any(each.has_a_span(fact.at) for each in annotation.frames or ()):
                revise(self.journal.database, fact)
                connection.execute("INSERT OR IGNORE INTO uncompared VALUES (?)", (fact.sequence,))

    def add_reading(self, fact: Fact, reading: Reading, frames: tuple[Frame, ...]) -> None:
        """To its annotation as that now stands."""
        with self.journal.transaction():
            for held in self.journal.all.get([fact.id], Fact):
                if note := held.annotation:
                    self.annotate(fact, note.model_copy(update={"reading": note.reading or reading, "frames": frames}))

    def unannotated(self, limit: int, only: Iterable[str] | None = None) -> list[Fact]:
        """The oldest first: any, or only those of these ids."""
        wanted, given = ("true", []) if only is None else (f"id {AMONG}", [among(only)])
        return self.journal.all.select(Fact, f"{wanted} AND {UNANNOTATED} ORDER BY sequence LIMIT ?", *given, limit)


def sentences_of(text: str, language: Language) -> list[str]:
    """A message's sentences. The language looks for a capital after a full stop, which a typist may leave out."""
    text = " ".join(text.split())
    capitalised = " ".join(word[0].upper()[0] + word[1:] for word in text.split())
    found, end = [], 0
    for sentence in language.statements.sentences(capitalised):
        end = capitalised.index(sentence, end) + len(sentence)
        found.append(text[end - len(sentence) : end])
    return found


def sentences_about(words: str, text: str, language: Language) -> list[str]:
    """Those that the words pick out, and any that go on from one, as "It is 4471" does. All, if they pick out none."""
    sentences, terms = sentences_of(text, language), language.tokens.terms
    wanted, picked = set(terms(words)), set[int]()
    while any(shared := [len(wanted.intersection(terms(each))) for each in sentences]):
        picked |= {place for place, count in enumerate(shared) if count == max(shared)}
        wanted -= {term for place in picked for term in terms(sentences[place])}
    for place, sentence in enumerate(sentences):
        if place - 1 in picked and language.statements.leans(sentence):
            picked.add(place)
    return [sentences[place] for place in sorted(picked)] or sentences


def about_events(view: View) -> list[Fact]:
    """The facts that announce, move or cancel an event, in the order of telling."""
    wanted = f"""annotation GLOB '*"subject":*' AND {STANDING} ORDER BY sequence DESC LIMIT ?"""
    return sorted(view.select(Fact, wanted, MOST_EVENTS), key=lambda fact: fact.order)


def with_states(view: View) -> list[Fact]:
    """The facts that have a frame for a medicine, a habit or a span."""
    wanted = f"""annotation GLOB '*"starts":*' AND {LIVE_FACT} ORDER BY sequence DESC LIMIT ?"""
    return sorted(view.select(Fact, wanted, MOST_STATES), key=lambda fact: fact.order)


def with_deeds(view: View, limit: int) -> list[Fact]:
    """The newest first."""
    return view.select(
        Fact, f"""annotation GLOB '*"happened":*' AND {LIVE_FACT} ORDER BY sequence DESC LIMIT ?""", limit
    )


def told_between(view: View, first: datetime, last: datetime, limit: int) -> list[Fact]:
    """The newest first."""
    wanted = f"at >= ? AND at <= ? AND {LIVE_FACT} ORDER BY at DESC LIMIT ?"
    return view.select(Fact, wanted, first.isoformat(), last.isoformat(), limit)


def last_withdrawal(journal: Journal) -> int:
    """The latest revision of anything that is forgotten or private, but for lists' items, which come off all day."""
    kinds = among(kind for kind in Kind if kind not in (Kind.ITEM, Kind.PASSAGE))  # a passage goes with its document
    # Each half has an index of its own.
    query = f"""SELECT coalesce(max(revision), 0) FROM (
        SELECT +revision AS revision FROM memories WHERE forgotten_at IS NOT NULL AND kind {AMONG}
        UNION ALL SELECT +revision FROM memories WHERE private)"""
    return int(journal.database.read(query, (kinds,))[0][0])
