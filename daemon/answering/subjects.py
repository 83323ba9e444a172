"""Whether a statement is about the entities that a question is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from daemon.answering.features import Features
from daemon.answering.guards import has_other_values
from daemon.graph.entities import Entities
from daemon.graph.rewording import Wording, is_part_of
from daemon.journal.records import Fact, Memory
from daemon.language.meaning import Mention, Question, Referent


@dataclass(frozen=True)
class Subjects:
    entities: Entities

    def reading(self, fact: Memory, question: Question) -> str:
        """The statement as the models are to read it: with everyone called what the question calls them."""
        return self.entities.resolved(fact, question.names).text

    def saying(self, fact: Memory, question: Question) -> str:
        """The statement as it is to be said. Its pronouns can stay if the reply has just said who is meant."""
        return self.entities.aloud(fact, [each.entities[0] for each in question.steps if not question.steps[1:]])

    def measures(self, question: Question, facts: Sequence[Fact]) -> Features:
        """Of a statement, together with any that it leans on."""
        lacking = self._lacking(question, [self.entities.wording(fact) for fact in facts])
        held = (each for each in question.about if each.is_outermost and each.entities and each not in lacking)
        return {
            "lacks_thing": any(each.entities and not each.mention.is_a_being for each in lacking),
            "lacks_strange_thing": any(not each.entities and not each.mention.is_a_being for each in lacking),
            "other_link": max((each.doubt for each in held), default=0),
        }

    def are_of_another(self, question: Question, facts: Sequence[Memory]) -> bool:
        """Whether they have someone or something else in the place of what was asked about."""
        wordings, language = [self.entities.wording(fact) for fact in facts], self.entities.view.language
        has_another = self._has_another(question, wordings, self._lacking(question, wordings))
        return has_another or has_other_values(question, facts, language)

    def is_of_a_namesake(self, question: Question, fact: Memory) -> bool:
        """Such a statement reads just like one about whoever is meant, so the models must not see it."""
        wording = self.entities.wording(fact)
        named = [each.name for each in wording.mentions if each.entity and each.name]
        meant = (each for each in question.about if len(each.entities) == 1 and not wording.of(each.entities[0]))
        return any(each.mention.is_a_being and each.name == name for each in meant for name in named)

    def may_be_of_a_namesake(self, question: Question, fact: Memory) -> bool:
        """Whether the question means one of two Daves, and the statement did not say which it meant."""
        wording = self.entities.wording(fact)
        unplaced = [each.name for each in wording.of(None) if each.name]
        meant = (each for each in question.about if len(each.entities) == 1 and not wording.of(each.entities[0]))
        return any(is_part_of(name, each.name) for each in meant for name in unplaced)

    def _has_another(self, question: Question, wordings: Sequence[Wording], lacking: Sequence[Referent]) -> bool:
        terms = self.entities.view.language.tokens.terms
        unmarked = set(terms(question.core)).difference(*(terms(each.name) for each in question.about if each.entities))
        names = (each.name for wording in wordings for each in wording.mentions if each.name)
        if any(unmarked.intersection(terms(name)) for name in names):  # the linker missed that name in the question
            return False
        beings = [
            each
            for each in question.about
            if each.is_outermost and each.mention.is_a_being and each.name in question.core
        ]
        is_plain = any(self._is_familiar(each) or self._has_an_owner(each, question) for each in beings)
        if is_plain and all(each in lacking for each in beings) and _has_a_being(wordings):
            return True
        return any(
            self._is_its_twin(other, each) for each in lacking for wording in wordings for other in wording.mentions
        )

    def _lacking(self, question: Question, wordings: Sequence[Wording]) -> list[Referent]:
        asked = (each for each in question.about if each.is_outermost)
        return [each for each in asked if not any(self._is_in(each, wording, question) for wording in wordings)]

    def _is_in(self, referent: Referent, wording: Wording, question: Question) -> bool:
        """By a link, or else by words that are linked to nobody else. Spoken names count if they sound alike."""
        owners = () if referent.entities else (each for each in question.about if referent.mention.holds(each.mention))
        meant = {*referent.entities, *(entity for each in owners for entity in each.entities)}
        # "Mum" may have been split in two by mistake. Namesakes have been kept out already.
        is_called_so = not referent.is_renamed and any(
            each.label == referent.mention.label and each.is_a_being and not each.is_pronoun
            for each in wording.mentions
        )
        if any(each.entity in meant for each in wording.mentions) or is_called_so:
            return True
        language, mention = self.entities.view.language, referent.mention
        others = (each for each in wording.mentions if each.entity and each.is_a_being and referent.entities)
        loose, terms = wording.replaced({each.stretch: "," for each in others}).text, language.tokens.terms
        if (own := set(terms(referent.name))) and (
            own <= set(terms(loose)) or (not loose.isascii() and referent.name in loose)
        ):
            return True
        is_by_sound = question.spoken or language.sounds.IS_TYPED_BY_SOUND or not referent.entities
        return bool(
            mention.name and is_by_sound and language.sounds.respelt(wording.text, mention.name) != wording.text
        )

    def _is_familiar(self, referent: Referent) -> bool:
        """Someone who was only once described may well be someone with a name, whom the linker took for another."""
        return bool(referent.entities) and bool(
            referent.mention.name or referent.is_renamed or self.entities.statements(referent.entities, 2)[1:]
        )

    def _has_an_owner(self, referent: Referent, question: Question) -> bool:
        """As "Lena's mum" has."""
        return any(
            referent.mention.holds(each.mention) and each.mention.start == referent.mention.start
            for each in question.about
        )

    def _is_its_twin(self, other: Mention, referent: Referent) -> bool:
        """As greenhouse two is of greenhouse one: each has a word of the other's, and a word of its own."""
        terms = self.entities.view.language.tokens.terms
        own, others = set(terms(referent.name)), set(terms(other.words))
        are_known_things = referent.entities and other.entity and not (other.is_a_being or referent.mention.is_a_being)
        return bool(are_known_things and own & others and own - others and others - own)


def _has_a_being(wordings: Sequence[Wording]) -> bool:
    return any(each.is_a_being and each.entity for wording in wordings for each in wording.mentions)
