"""The courses of medicine and the log, as one view may know them. Forgetting a statement undoes what it did."""

from dataclasses import dataclass
from functools import cached_property

from daemon.journal.facts import with_deeds, with_states
from daemon.journal.records import Fact
from daemon.journal.view import View
from daemon.language.meaning import DEEDS, REGIMEN
from daemon.timeline.entries import Entry, entries_of
from daemon.timeline.log import settled
from daemon.timeline.nicknames import Nicknames
from daemon.timeline.patients import Patients
from daemon.timeline.regimen import Course, courses

MOST_DEEDS = 600  # statements, the newest


@dataclass(frozen=True)
class Timeline:
    """It is made for one turn, and reads the journal once."""

    view: View

    @cached_property
    def courses(self) -> list[Course]:
        return courses((each for each in self.entries if each.frame.kind in REGIMEN), self.view.language)

    @cached_property
    def log(self) -> list[Entry]:
        return settled([each for each in self.entries if each.frame.kind in DEEDS], self.view.language)

    def taken_back(self) -> set[Fact]:
        """The statements of deeds that have no entry left."""
        standing = {each.fact.id for each in self.log if each.frame.kind != "retracts"}
        return {each.fact for each in self.entries if each.frame.happened and each.fact.id not in standing}

    @property
    def entries(self) -> list[Entry]:
        return self._read[1]

    @property
    def patients(self) -> Patients:
        return self._read[0]

    @property
    def is_whole(self) -> bool:
        """Whether the log goes back to its start."""
        return len({each.fact.id for each in self.entries if each.frame.kind in DEEDS}) < MOST_DEEDS

    @cached_property
    def nicknames(self) -> Nicknames:
        return Nicknames(self.view, self._states)

    @cached_property
    def _states(self) -> list[Fact]:
        return with_states(self.view)

    @cached_property
    def _read(self) -> tuple[Patients, list[Entry]]:
        patients, facts = (
            Patients(self.view),
            {each.id: each for each in (*self._states, *with_deeds(self.view, MOST_DEEDS))},
        )
        return patients, entries_of(facts.values(), patients, self.nicknames)
