"""Counts, totals and comparisons. Code works them out from a set's members, and names those."""

from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from daemon.answering.answers import Answer
from daemon.answering.quantities import Quantity, in_one_unit, quantity_in
from daemon.answering.scoring import Candidate
from daemon.answering.sets import Gathered, Sets
from daemon.graph.entities import Entities
from daemon.language.meaning import Question

YEARS = range(1900, 2100)  # whoever has the greater year of birth is the younger


@dataclass(frozen=True)
class Tallies:
    sets: Sets
    entities: Entities

    def worked_out(self, question: Question, found: Gathered, now: datetime) -> Answer | None:
        """None if the members give no figure. They are then only said."""
        if question.form == "count":
            return self._count(question, found, now)
        language = self.entities.view.language
        if question.form in ("most", "least") and not found.sure[1:]:  # a comparison needs two
            found = found._replace(sure=[*found.sure, *found.doubted[:1]], doubted=found.doubted[1:])
        given = [(each, quantity_in(words, language)) for each in found.sure for words in each.members]
        amounts = in_one_unit([amount for _, amount in given], language)
        if len(amounts) < 2 or not all(each.members for each in found.sure):
            return None
        if question.form == "total":
            return self._total(
                question, found, amounts[0]._replace(value=sum((each.value for each in amounts), Decimal(0))), now
            )
        values = [amount.value * (-1 if question.form == "least" else 1) for amount in amounts]
        if question.form not in ("most", "least") or values.count(max(values)) > 1 or amounts[0].value in YEARS:
            return None
        return self._first(question, found, given[values.index(max(values))][0], now)

    def _count(self, question: Question, found: Gathered, now: datetime) -> Answer | None:
        """A number that was told may already take in the members that were named."""
        language, named = self.entities.view.language, list[Candidate]()
        asked, marked = set(language.tokens.terms(question.text)), [" ".join(each.members) for each in found.sure]
        if marked[1:] and all(set(language.tokens.terms(each)) <= asked for each in marked):
            # They are all called the same, so each statement is of one more.
            lead = language.retelling.sentence(language.phrases.so_many.format(count=len(marked)))
            return self.sets.said(found._replace(sure=[replace(each, members=()) for each in found.sure]), now, lead)
        for each in found.sure:
            told = [set(language.tokens.terms(words)) for other in named for words in other.members]
            own = ((words, set(language.tokens.terms(words))) for words in each.members)
            new = (words for words, terms in own if not any(terms <= other or other <= terms for other in told))
            named.append(replace(each, members=tuple(new)))
        members = [words for each in named for words in each.members]
        numbers = [quantity_in(words, language) for words in members]
        told_first = not any(numbers) or all(each.reading.adds or each.reading.kind == "deed" for each in named[1:])
        if not (members[1:] and told_first and all(each.members for each in found.sure)):
            return None
        count = Quantity(sum((each.value if each else Decimal(1) for each in numbers), Decimal(0)), "").said(language)
        said = [language.phrases.counted.format(count=count, said=self.sets.listed(named, now))]
        if doubted := [each for each in found.doubted if each.members]:
            said.append(language.phrases.perhaps.format(said=self.sets.listed(doubted, now)))
        sources = tuple(each.memory for each in (*found.sure, *found.doubted))
        return Answer(" ".join(map(language.retelling.sentence, said)), sources)

    def _total(self, question: Question, found: Gathered, total: Quantity, now: datetime) -> Answer:
        language = self.entities.view.language
        lead = language.retelling.sentence(language.phrases.in_all.format(amount=total.said(language)))
        named = ([self._with_its_item(each, question) for each in some] for some in (found.sure, found.doubted))
        return self.sets.said(Gathered(next(named), next(named), [], found.chance), now, lead)

    def _with_its_item(self, candidate: Candidate, question: Question) -> Candidate:
        """For a long list, "forty five pounds" becomes "a lidar, forty five pounds"."""
        language = self.entities.view.language
        known = set(language.tokens.terms(" ".join([question.text, *candidate.members])))
        mentions = (each for each in self.entities.wording(candidate.memory).mentions if not each.is_pronoun)
        item = next((each.words for each in mentions if set(language.tokens.terms(each.words)) - known), None)
        if item is None or candidate.members[1:]:
            return candidate
        return replace(
            candidate,
            members=tuple(language.phrases.item_at.format(item=item, amount=each) for each in candidate.members),
        )

    def _first(self, question: Question, found: Gathered, winner: Candidate, now: datetime) -> Answer | None:
        """Its statement is said first, after its name if the question offered that."""
        language = self.entities.view.language
        others, terms = [each for each in found.sure if each is not winner], language.tokens.terms
        offered = set(terms(question.text)).difference(*(terms(each.text) for each in others))
        mentions = self.entities.resolved(winner.memory, question.names).mentions
        names = [each.name.title() or each.words for each in mentions if offered.intersection(terms(each.words))]
        lead = language.phrases.that_is.format(name=language.retelling.retell(names[0])) if names else ""
        return self.sets.said(found._replace(sure=[winner, *others]), now, lead) if others else None
