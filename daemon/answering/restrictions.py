"""What someone can't have or won't have, by their statements, and whether an idea names it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from daemon.language import Language

SHORTEST_PART = 4  # letters


@dataclass(frozen=True)
class Restrictions:
    language: Language

    @property
    def terms(self) -> set[str]:
        """A statement that rules something out has one of these."""
        tables = self.language.restrictions
        return set(self.language.tokens.terms(" , ".join([*tables.signs, *tables.diets])))

    def ruled_out(self, statement: str) -> set[str]:
        """As terms. It takes too much rather than too little."""
        tokens, tables, found = self.language.tokens, self.language.restrictions, list[str]()
        for start, end in self.language.statements.clauses(statement):
            said = self._words(statement[start:end])
            for place, length in self._places(said, tables.signs):
                is_before = said[place] == tables.free or not tokens.content_words(" ".join(said[place + length :]))
                found += said[max(0, place - 1) : place] if is_before else said[place + length :]
            words = tokens.words(statement[start:end])
            diets = (place for place, _ in self._places(said, tables.diets))
            kept = (said[place] for place in diets if not tokens.is_negative(" ".join(words[:place])))
            found += [food for diet in kept for food in tables.diets[diet].split()]
        return self._with_their_kinds(self.language.statements.bridging_terms(" ".join(found)))

    def named_in(self, idea: str, ruled_out: set[str]) -> list[str]:
        """Its words for them. "Nut-free" and "without cheese" name none."""
        tokens, tables = self.language.tokens, self.language.restrictions
        said = tokens.words(idea)
        return [
            word
            for before, word, after in zip(["", *said], said, [*said[1:], ""], strict=False)
            if before not in tables.without and after != tables.free
            if any(_are_one(term, each) for term in tokens.terms(word) for each in ruled_out)
        ]

    def _words(self, text: str) -> list[str]:
        """A typist may leave out the apostrophe of "can't"."""
        return [word.replace("'t", "t") for word in self.language.tokens.words(text)]

    def _places(self, said: list[str], phrases: Iterable[str]) -> Iterator[tuple[int, int]]:
        for phrase in map(self._words, phrases):
            yield from ((place, len(phrase)) for place in range(len(said)) if said[place:][: len(phrase)] == phrase)

    def _with_their_kinds(self, ruled_out: set[str]) -> set[str]:
        terms, kinds = self.language.tokens.terms, self.language.restrictions.kinds
        more = {term for kind, members in kinds.items() if ruled_out >= {*terms(kind)} for term in terms(members)}
        return ruled_out if more <= ruled_out else self._with_their_kinds(ruled_out | more)


def _are_one(*terms: str) -> bool:
    """ "Kiwi" is "kiwifruit"."""
    short, long = sorted(terms, key=len)
    return short == long or (len(short) >= SHORTEST_PART and len(long) - len(short) >= 3 and long.startswith(short))
