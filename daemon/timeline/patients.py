"""Who takes what. It goes by the words that were used, since a wrong link must not move a dose to someone else."""

from dataclasses import dataclass, field

from daemon.graph.entities import Entities
from daemon.journal.records import Fact, Frame
from daemon.journal.view import View
from daemon.language.meaning import ME
from daemon.search.keywords import Keywords
from daemon.timeline.medicines import Name, are_same

MOST_NAMING = 20

Person = str | None  # as they were first called. None if that is not known


@dataclass
class Patients:
    view: View
    takers: dict[Person, set[Name]] = field(default_factory=dict)  # each with their medicines
    called: dict[Person, tuple[Fact, str]] = field(default_factory=dict)  # a statement, and its words for them
    _genders: dict[Person, int] = field(default_factory=dict)
    _people: dict[str, Person] = field(default_factory=dict)  # by each label that has been used
    _labels: dict[tuple[str, str | None], str] = field(default_factory=dict)
    _linked: dict[str, tuple[int, bool] | None] = field(default_factory=dict)

    def named(self, who: str, speaker: str | None) -> Person:
        """None for a pronoun, and for words that fit several."""
        label = self._label(who, speaker)
        if not label or label in self._people:
            return self._people.get(label)
        same = {person for known, person in self._people.items() if person and self._are_one(label, known)}
        return None if same and len(same) > 1 else same.pop() if same else label

    def in_text(self, text: str) -> list[str]:
        """Those whom its words name, other than the speaker."""
        labels = [self._label(word, None) for word in self.view.language.tokens.content_words(text)]
        named = (
            person for known, person in self._people.items() if any(self._are_alike(known, each) for each in labels)
        )
        return [each for each in dict.fromkeys(named) if each and each != ME]

    def note(self, person: Person, fact: Fact, frame: Frame, name: Name) -> None:
        """`name` is empty unless they take it regularly."""
        self.takers.setdefault(person, set()).update([name] if name else [])
        if label := self._label(frame.who, fact.person):
            self._people[label] = person
            self.called.setdefault(person, (fact, frame.who))
            if (gender := self._gender(frame.who) or self._gender(frame.words, pronouns_only=True)) and person != ME:
                self._genders.setdefault(person, gender)

    def guess(self, pronoun: str, name: Name) -> Person:
        """A carer says "he" all day. It is the only one whom that fits, of those who take the medicine, or of all."""
        fitting = [person for person in self.takers if self.fits(pronoun, person)]
        fitting = [each for each in fitting if self.takes(each, name)] or fitting
        fitting = [each for each in fitting if self.takers[each]] or fitting
        return fitting[0] if len(fitting) == 1 else None

    def linked(self, fact: Fact) -> Person:
        """Whom the linker takes its pronoun for."""
        entities = Entities(self.view)
        meant = (each.entity for each in entities.wording(fact).mentions if each.is_pronoun and each.is_a_being)
        return next((self.named(entities.get(each).name, fact.person) for each in meant if each), None)

    def with_entity(self, entity: int) -> Person:
        found = {person for label, person in self._people.items() if (self._link(label) or (0,))[0] == entity}
        return found.pop() if len(found) == 1 else None

    def takes(self, person: Person, name: Name) -> bool:
        return any(are_same(name, own) for own in self.takers.get(person, ()))

    def fits(self, pronoun: str, person: Person) -> bool:
        gender = self._gender(pronoun)
        return not gender or (person != ME and self._genders.get(person, gender) == gender)

    def may_mean(self, pronoun: str, person: Person) -> bool:
        """Whether it is a "he" or a "she" that fits them."""
        return bool(self._gender(pronoun)) and self.fits(pronoun, person)

    def say(self, person: Person) -> str:
        language, (fact, who) = self.view.language, self.called[person]
        if person in (ME, self.view.person):
            return language.retelling.retell(language.phrases.myself)
        who = (
            language.people.said_of(who, fact.person)
            if fact.person not in (None, self.view.person) and fact.person
            else who
        )
        return language.retelling.retell(who).removesuffix("'s").removesuffix(" is").removesuffix(" has")

    def _label(self, who: str, speaker: str | None) -> str:
        if (who, speaker) not in self._labels:
            self._labels[who, speaker] = self._new_label(who, speaker)
        return self._labels[who, speaker]

    def _new_label(self, who: str, speaker: str | None) -> str:
        language, words = self.view.language, self.view.language.tokens.words(who)
        if language.people.first_person(who) and not language.entities.entity(who).removeprefix(ME):
            return speaker or ME
        if not words or (language.entities.is_pronoun(words[0].partition("'")[0]) and not words[1:]):
            return ""
        if set(words).intersection([*language.vocabulary.joiners, *language.vocabulary.every]):
            return ""
        if words[1:] and words[0] == language.phrases.myself:  # "me mam", "我老伴"
            who = who.casefold().removeprefix(words[0]).removeprefix("的").removeprefix("家").strip()
        label = language.entities.entity(who.removesuffix("'s"))
        usual = next(
            (group[0] for group in language.vocabulary.relatives if label in group and not label.isascii()), ""
        )
        return usual or label

    def _are_one(self, one: str, other: str) -> bool:
        """The linker may join a role to a name."""
        if self._are_alike(one, other) or self._are_said_to_be_one(one, other):
            return True
        first, second = self._link(one), self._link(other)
        return bool(first and second and first[0] == second[0] and first[1] != second[1])

    def _are_said_to_be_one(self, *labels: str) -> bool:
        language, wordings = self.view.language, self.view.language.vocabulary.same_person
        own = [set(language.tokens.terms(each)) for each in labels]
        facts = self.view.facts(Keywords(self.view).search(own[0] | own[1], MOST_NAMING)) if all(own) else []
        naming = (each.text for each in facts if own[0] | own[1] <= set(language.tokens.terms(each.text)))
        return any(
            words in text.casefold() for text in naming if not language.tokens.is_negative(text) for words in wordings
        )

    def _are_alike(self, one: str, other: str) -> bool:
        """ "Dads" is "dad's" as it is typed, and "son Owen" is Owen."""
        short, long = sorted((one, other), key=len)
        pairs = (one, other), (other, one)
        if one == other or any(each.endswith("s") and self._label(each[:-1], None) == rest for each, rest in pairs):
            return bool(one)
        return len(words := long.split()) == 2 and "'" not in long and short in words

    def _link(self, label: str) -> tuple[int, bool] | None:
        """Its one entity, and whether it is that entity's proper name."""
        if label not in self._linked:
            entities = Entities(self.view)
            aliases = [*entities.labelled(label), *entities.named(label)]
            is_one = len({each.entity for each in aliases}) == 1
            self._linked[label] = (aliases[0].entity, any(each.name for each in aliases)) if is_one else None
        return self._linked[label]

    def _gender(self, words: str, *, pronouns_only: bool = False) -> int:
        """0 if the words do not show it, or show both."""
        language = self.view.language
        said = {word.partition("'")[0] for word in language.tokens.words(words)}
        said = set(filter(language.entities.is_pronoun, said)) if pronouns_only else said
        shown = [number for number, group in enumerate(language.vocabulary.genders, 1) if said.intersection(group)]
        return shown[0] if len(shown) == 1 else 0
