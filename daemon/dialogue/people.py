"""Who is speaking, and what is theirs. A spoken name is taken on trust."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from daemon.dialogue.response import Response
from daemon.dialogue.turn import ATTENTION, Turn
from daemon.language import Language
from daemon.language.meaning import FirstPerson
from daemon.memory.conversations import drop_topics
from daemon.memory.encoders import Reader
from daemon.memory.journal import Journal
from daemon.memory.records import Memory

UNCLAIMED = "someone"  # holds what was made private by a speaker who then gave no name


@dataclass
class People:
    journal: Journal  # this conversation's own view, whose viewer is the speaker
    reader: Reader
    language: Language
    names: Sequence[str]
    user: str | None  # who speaks unless someone else says so
    _last_heard: datetime = datetime.min

    @property
    def known(self) -> list[str]:
        return [person for person in self.journal.people() if person != UNCLAIMED]

    def lapse(self, at: datetime, *, heard: bool = True) -> None:
        if abs(at - self._last_heard) > ATTENTION:
            self.journal.viewer = self.user
        self._last_heard = at if heard else self._last_heard

    def introduced(self, text: str, *, expected: bool) -> str | None:
        """If it begins with "this is" and a name, that is now the speaker. Gives the rest."""
        if (said := self.language.introduction(text, expected)) is None:
            return None
        known = self.known
        if said.only_if_known and said.name not in known:
            return None
        name = said.name if said.name in known else self.language.mend_hearing(said.name, known)
        is_listed = name in (*known, *map(str.casefold, self.names), *self.journal.names())
        if not (said.sure or is_listed or (not said.rest and self.reader.is_mostly_capitalised(name))):
            return None
        # "This is Ann from next door" is about Ann, and not from her.
        if said.rest and not said.sure and not self.language.stands_alone(said.rest):
            return None
        self.journal.viewer = name
        return said.rest

    def owner(self, *, private: bool) -> str | None:
        """Of what is told now. Where nobody has a name, an unnamed speaker is the only one there is."""
        return self.journal.viewer or (UNCLAIMED if private and self.known else None)

    def make_private(self, turn: Turn, memory: Memory) -> Response:
        with self.journal.database.transaction():
            for older in self.journal.replaced_by(memory):
                if older.person != memory.person:  # what others had told it is not taken from them
                    self.journal.reinstate(older)
            memory = self.journal.give(memory, self.owner(private=True), private=True)
            drop_topics(self.journal, [memory])
        turn.note_told(memory)
        # It is said back, since "keep this private" may have meant what was to come.
        said = self.language.sentence(self.language.retell(memory.text))
        return self.with_owner(turn, Response("command", said, sources=(memory,)))

    def share(self, turn: Turn, memory: Memory) -> Response:
        memory, language = self.journal.give(memory, memory.person, private=False), self.language
        turn.note_told(memory)
        reply = f"{language.sentence(language.retell(memory.text))} {language.phrases.is_shared}"
        return Response("command", reply, sources=(memory,))

    def with_owner(self, turn: Turn, response: Response) -> Response:
        """For something that was just kept: says if it is private, and asks whose it is if that matters."""
        memory, phrases = response.sources[0], self.language.phrases
        is_personal = self.language.first_person(memory.text) is FirstPerson.OWNS and len(self.known) > 1
        if self.journal.viewer is None and (memory.private or is_personal):
            turn.awaits_name, turn.unclaimed = True, memory
        said = (response.reply, phrases.is_private * memory.private, phrases.who * turn.awaits_name)
        return replace(response, reply=" ".join(filter(None, said)))

    def claim(self, memory: Memory) -> None:
        for held in self.journal.whole.get([memory.id]):
            if held.live:
                self.journal.give(held, self.journal.viewer, private=held.private)

    def must_ask_who(self, asked: str, response: Response) -> bool:
        """ "Where is my passport" has no one answer."""
        if self.journal.viewer or not self.language.first_person(asked) or len(known := self.known) < 2:
            return False
        told, named = (set(self.language.terms(text)) for text in (" ".join(m.text for m in response.sources), asked))
        return any(
            told.issuperset(name) and not named.issuperset(name) for name in map(self.language.terms, known) if name
        )


def is_someone_elses(memory: Memory, asked: str, journal: Journal) -> bool:
    """Whether it is about another member of the household than the one who asks about themselves."""
    language = journal.language
    if journal.viewer is None or not language.first_person(asked) or language.first_person(memory.text):
        return False
    told, named = set(language.terms(memory.text)), set(language.terms(asked))
    about = [name for person in journal.people() if (name := set(language.terms(person))) and name <= told]
    return bool(about) and not any(name <= named or name == set(language.terms(journal.viewer)) for name in about)
