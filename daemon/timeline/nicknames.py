"""A household's own names for its medicines: "the water tablet is furosemide"."""

from collections.abc import Iterable

from daemon.journal.records import Fact
from daemon.journal.view import View
from daemon.language.meaning import DOSES, REGIMEN
from daemon.search.keywords import Keywords
from daemon.timeline.medicines import Name, common_in, is_common, longest, name_of, sort_of, sorts_in

MOST_EXPLAINING = 12


class Nicknames:
    def __init__(self, view: View, states: Iterable[Fact]) -> None:
        self._view, self._language = view, view.language
        dosed = (frame for fact in states for frame in fact.frames if frame.kind in REGIMEN and frame.amount)
        self._dosed = {name for frame in dosed if (name := name_of(frame.medicine, view.language))}
        self._names: dict[str, Name] = {}

    def name(self, words: str) -> Name:
        """With the terms of the one medicine that statements have put beside these words, or that is of their sort."""
        if words not in self._names:
            name = name_of(words, self._language)
            explaining = self._explaining(name) if self._may_stand_for_another(words, name) else []
            meant = {other for fact in explaining for other in self._beside(name, fact)}
            meant = meant or self.of_the_sort(name)
            self._names[words] = name.union(*meant) if len(meant) == 1 else name
        return self._names[words]

    def of_the_sort(self, name: Name) -> set[Name]:
        """The household's medicines that it may stand for, each by its generic name."""
        return {each for each in sort_of(name, self._language) if any(each <= own for own in self._dosed)}

    def in_text(self, text: str) -> list[Name]:
        """The common medicines and the household's that it names."""
        terms = name_of(text, self._language)
        own = [name for name in self._dosed if name <= terms]
        known = {name_of(words, self._language): name for words, name in self._names.items()}
        called = (known[each] for each in longest([*own, *(e for e in known if e and e <= terms)]) if each in known)
        own += [
            name for name in set(called) if not name <= terms and self._dosed and not any(each <= name for each in own)
        ]
        if not own and self._language.speaks_of_medicine(text):  # "his needle"
            sorts = (self.of_the_sort(each) for each in sorts_in(terms, self._language))
            own = [name for each in sorts if len(each) == 1 for name in each]
        return [*own, *(name for name in common_in(text, self._language) if not any(name <= each for each in own))]

    def _may_stand_for_another(self, words: str, name: Name) -> bool:
        """ "Water pill" and "insulin" may, though a dose has been told under them."""
        language = self._language
        forms = set(language.tokens.terms(" ".join(language.vocabulary.doses)))
        has_its_own = is_common(name, language) or name in self._dosed
        return bool(name) and (language.is_a_sort_of_medicine(words) or name <= forms or not has_its_own)

    def _explaining(self, name: Name) -> list[Fact]:
        """They have its words, and not as a medicine that was given or is taken by itself."""
        facts = self._view.facts(Keywords(self._view).search(name, MOST_EXPLAINING))
        having = (fact for fact in facts if name <= set(self._language.tokens.terms(fact.text)))
        return [fact for fact in having if not self._has_its_own_frame(name, fact)]

    def _has_its_own_frame(self, name: Name, fact: Fact) -> bool:
        own = (each for each in fact.frames if name_of(each.medicine, self._language) == name)
        return any(each.amount or each.kind in (*DOSES, "stops", "changes") or each.when for each in own)

    def _beside(self, name: Name, fact: Fact) -> list[Name]:
        others = [each for each in self.in_text(fact.text) if not (each <= name or name <= each)]
        is_a_change = any(each.kind in ("stops", "changes", "retracts") for each in fact.frames)
        return others if len(others) == 1 and not is_a_change else []
