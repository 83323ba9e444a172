"""Links the mentions in one utterance to known entities, or to new ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from daemon.encoders.linker import Phrase
from daemon.graph.dictionary import Dictionary
from daemon.graph.matching import EntityMatcher, Match, best
from daemon.graph.rewording import Wording, marked_words
from daemon.journal.records import Fact
from daemon.language.meaning import Mention

MOST_MENTIONS = 12
ITSELF = 0  # as a mention's `via`: this very utterance shows whom it means
# Log odds
AS_GOOD = 1.0  # two entities that are no further apart both fit
MERGES = 2.0
GUESSED = -3.0  # for a link that something else bears out
ASKED, TOLD = 1.0, 2.5  # the least of a link. A statement's is higher, since a wrong link stays


@dataclass
class Linked:
    """A chain is all the mentions of one entity. Until it is matched with one that is known, its number is below 0."""

    wording: Wording
    fitting: dict[int, Sequence[Match]] = field(default_factory=dict)  # by chain, the best first
    merged: list[tuple[int, int]] = field(default_factory=list)  # known entities, each with the chain that it is

    def change(self, old: Mention, new: Mention) -> None:
        self.wording = self.wording._replace(mentions=tuple(new if m == old else m for m in self.wording.mentions))


@dataclass(frozen=True)
class Linker:
    matcher: EntityMatcher
    dictionary: Dictionary

    def link(self, text: str, before: Fact | None, bar: float, pinned: Mapping[str, str] | None = None) -> Linked:
        """`before` was said just before, `bar` is ASKED or TOLD, and `pinned` has the owner's names."""
        phrases = self._with_given_names(self.matcher.model.phrases(text)[:MOST_MENTIONS], text)
        mentions = [self._mention(text, each, -number) for number, each in enumerate(phrases, 1)]
        linked = Linked(Wording(text, tuple(each for each in mentions if not _is_cut_short(each, mentions, text))))
        for mention in sorted(linked.wording.mentions, key=lambda each: each.end):
            self._chain(mention, linked, before)
        # A chain comes after the mentions within its own, whose names it needs.
        last_places = {mention.entity or 0: place for place, mention in enumerate(linked.wording.mentions)}
        for chain in sorted(last_places, key=last_places.__getitem__):
            for mention in linked.wording.of(chain):
                label = self._label_with_names(mention, linked.wording)
                linked.change(mention, replace(mention, label=label, name=(pinned or {}).get(label, mention.name)))
            if owners := [each for each in linked.wording.of(chain) if each.label in (pinned or {})]:
                linked.fitting[chain] = _of(owners[0], self.matcher.by_owners_name(owners[0].name))
            else:
                self._match(chain, linked, before, bar)
            _settle(chain, linked)
        return linked

    def _with_given_names(self, phrases: list[Phrase], text: str) -> list[Phrase]:
        """In "a plumber called Tom", the name is the plumber's, and no mention of someone else."""
        naming = tuple(self.matcher.entities.view.language.vocabulary.naming)
        given = {each.end: each for each in phrases if each.name and text[: each.start].rstrip().endswith(naming)}
        takers = [
            each for each in phrases if not each.name and each.end in given and each.start < given[each.end].start
        ]
        taken = [given[each.end] for each in takers]
        return [
            each._replace(name=given[each.end].name) if each in takers[:1] else each
            for each in phrases
            if each not in taken
        ]

    def _mention(self, text: str, phrase: Phrase, chain: int) -> Mention:
        entities, words = self.matcher.entities.view.language.entities, text[phrase.start : phrase.end]
        if entities.is_pronoun(words):
            return Mention(
                phrase.start, phrase.end, words, phrase.kind, words.casefold(), is_pronoun=True, entity=chain
            )
        name = entities.name(phrase.name, words)
        return Mention(phrase.start, phrase.end, words, phrase.kind, self._label(words), name, entity=chain)

    def _label(self, words: str) -> str:
        """Ann's "my mum" is not Bob's."""
        language, person = self.matcher.entities.view.language, self.matcher.entities.view.person
        return language.entities.entity(language.people.said_of(words, person) if person else words) or words.casefold()

    def _label_with_names(self, mention: Mention, wording: Wording) -> str:
        """ "Her husband" is known from now on as "priya's husband"."""
        leans = any(each.is_pronoun for each in wording.within(mention))
        return self._label(marked_words(self.matcher.asking(mention, wording))) if leans else mention.label

    def _chain(self, mention: Mention, linked: Linked, before: Fact | None) -> None:
        """Join it to an earlier mention in the text. A pronoun may instead point to what was said before."""
        marked = linked.wording.marked(mention)
        earlier = [each for each in marked.mentions if each.end <= mention.start]
        odds = self.matcher.model.odds(marked.text, None, tuple(each.stretch for each in earlier)) if earlier else []
        within = [Match(each.entity or 0, value, None) for each, value in zip(earlier, odds, strict=True)]
        outside = self.matcher.by_last_turn(marked.text, before) if before and mention.is_pronoun else []
        for match in best([*within, *outside], 0)[:1]:
            if match.entity < 0:
                linked.change(mention, replace(mention, entity=match.entity))
            else:
                linked.fitting[mention.entity or 0] = _of(mention, [match])

    def _match(self, chain: int, linked: Linked, before: Fact | None, bar: float) -> None:
        """Find the entities that a chain may mean, and any others that it shows to be the same one."""
        matcher, wording, pointed_to = self.matcher, linked.wording, linked.fitting.get(chain, [])
        by_name: list[list[Match]] = []
        described: list[Match] = []
        for mention in (each for each in wording.of(chain) if not each.is_pronoun):
            if usual := matcher.by_owners_name(self.dictionary.usual_name(mention.label)):
                by_name.append(_of(mention, usual))
            elif mention.name:
                by_name.append(
                    _of(mention, best(matcher.by_name(mention, wording, before, is_told=bar == TOLD), bar, AS_GOOD))
                )
            else:
                described += _of(mention, matcher.by_description(mention, wording))
        if before and bar == TOLD and not (pointed_to or any(by_name) or best(described, bar)):
            pointed_to = self._of_the_last(chain, linked, before)
        if not (by_name or pointed_to):
            linked.fitting[chain] = best(described, bar, AS_GOOD)
            return
        # A description that comes with a name may be of someone who had no name so far, and never of anyone else.
        nameless = [each for each in best(described, MERGES)[:1] if not matcher.entities.get(each.entity).is_named]
        linked.fitting[chain] = fitting = min(filter(None, (pointed_to, *by_name)), key=len, default=[])
        if not fitting[1:]:
            others = {each[0].entity for each in (*by_name, nameless) if len(each) == 1} - {m.entity for m in fitting}
            linked.merged += [(other, fitting[0].entity if fitting else chain) for other in sorted(others)]

    def _of_the_last(self, chain: int, linked: Linked, before: Fact) -> list[Match]:
        """A remark such as "Spud to his friends" gives a new name to someone in the statement before."""
        first = linked.wording.of(chain)[0]
        return _of(first, best(self.matcher.by_last_turn(linked.wording.marked(first).text, before), MERGES))


def _is_cut_short(mention: Mention, every: Sequence[Mention], text: str) -> bool:
    """ "The man who put" only begins "the man who put it in". What owns the longer one is followed by no space."""
    begins_another = any(each.holds(mention) and each.start == mention.start for each in every)
    return begins_another and not (mention.name or mention.is_pronoun) and text[mention.end].isspace()


def _of(mention: Mention, matches: Sequence[Match]) -> list[Match]:
    return [match._replace(label=mention.label) for match in matches]


def _settle(chain: int, linked: Linked) -> None:
    """Give the chain its entity's number if just one fits, and say of each mention what shows that."""
    mentions, fitting = linked.wording.of(chain), linked.fitting[chain]
    first = min(mentions, key=lambda each: (not each.name, each.is_pronoun))
    match = fitting[0] if len(fitting) == 1 else Match(chain, 0, None, first.label)
    linked.fitting.setdefault(match.entity, fitting)
    for mention in mentions:
        via = match.via if mention.label == match.label else ITSELF
        linked.change(mention, replace(mention, entity=match.entity, via=via))
