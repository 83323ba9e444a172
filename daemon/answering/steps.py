"""Says how a question's description led to a name: "That's Bronwen", or how far a broken chain got."""

import string
from dataclasses import dataclass, replace

from daemon.answering.answers import Answer
from daemon.graph.entities import Entities
from daemon.graph.rewording import is_part_of
from daemon.journal.records import Fact
from daemon.language.meaning import Question, Referent, Wanted

PLAINLY = 1.5  # log odds. With no answer to show for it, a more doubtful step is not claimed


@dataclass(frozen=True)
class Steps:
    entities: Entities

    def said_with(self, answer: Answer, question: Question) -> Answer:
        language, phrases = self.entities.view.language, self.entities.view.language.phrases
        steps = [(each, name) for each in question.about if (name := self._name(each, question, answer))]
        if not steps:
            return answer
        # "That's Bronwen" would sound like the answer to a question for a person.
        if answer.known and not steps[1:] and (question.wanted is not Wanted.PERSON or steps[0][0].had_a_twin):
            said = phrases.that_is.format(name=steps[0][1])
        else:
            pairs = (
                phrases.described_is.format(words=language.retelling.retell(each.mention.words), name=name)
                for each, name in steps
            )
            said = " ".join(map(language.retelling.sentence, pairs))
        behind = self.entities.told(each.via for each, _ in steps)
        behind += [self.told_apart(each.entities[0])[1] for each, _ in steps if each.had_a_twin]
        if not answer.sources:
            return replace(answer, text=f"{said} {phrases.no_further}")
        parts = tuple(
            (f"{said} {text}" if place == 0 else text, memory) for place, (text, memory) in enumerate(answer.parts)
        )
        return replace(
            answer, text=f"{said} {answer.text}", sources=tuple(dict.fromkeys([*answer.sources, *behind])), parts=parts
        )

    def told_apart(self, entity: int) -> tuple[str, Fact]:
        """What tells it from a twin, and the statement that said so: its fullest description, or else its first."""
        language, aliases, name = (
            self.entities.view.language,
            self.entities.aliases(entity),
            self.entities.get(entity).name,
        )
        alias = next((each for each in aliases if each.label != name.casefold() or " " in each.label), aliases[0])
        (fact,) = self.entities.told([alias.memory])
        words = next(each.words for each in self.entities.wording(fact).of(entity) if each.label == alias.label)
        if any(map(language.entities.is_pronoun, language.tokens.words(words))):  # "her boss"
            words = alias.label
        if alias.label == name.casefold() and " " not in alias.label:
            words = self.entities.aloud(fact)
        elif not alias.name and self.entities.get(entity).is_named:
            words = f"{name}, {language.entities.definite(words)}"
        return language.retelling.retell(words), fact

    def unmistakably(self, entity: int) -> str:
        """Its name, or what tells it apart if another has that name too."""
        name, is_named = self.entities.get(entity)
        alike = self.entities.named_like(name.casefold()) if is_named else []
        has_a_twin = any(each.entity != entity and is_part_of(name, each.name) for each in alike)
        return self.told_apart(entity)[0] if has_a_twin else self.entities.view.language.retelling.retell(name)

    def _name(self, referent: Referent, question: Question, answer: Answer) -> str:
        """Empty if no step need be said for it."""
        if len(referent.entities) != 1 or referent.mention.is_pronoun:
            return ""
        if not referent.is_outermost and (
            answer.known or any(each.is_outermost and each.entities for each in question.about)
        ):
            return ""
        language, (entity,) = self.entities.view.language, referent.entities
        said, asked = (set(language.tokens.terms(text)) for text in (answer.text, referent.mention.words))
        if referent.had_a_twin:
            words, fact = self.told_apart(entity)
            is_plain = fact in answer.sources or set(language.tokens.terms(words)) <= said
            return words if answer.known and not is_plain else ""
        if referent.is_renamed:
            return self.entities.get(entity).name if answer.known or referent.odds > PLAINLY else ""
        # It was asked for by one name, and the answer has another.
        others = [each for source in answer.sources for each in self.entities.wording(source).of(entity) if each.name]
        is_another = others and referent.mention.name and asked.isdisjoint(said) and answer.known
        return string.capwords(others[0].name) if is_another else ""
