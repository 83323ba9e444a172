"""Whom and what a question is about: its descriptions are resolved first, and the step is said."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from daemon.graph.entities import Entities
from daemon.graph.link_finder import LinkFinder
from daemon.graph.linking import ASKED, GUESSED, Linked, Linker
from daemon.graph.rewording import Wording, is_part_of, resolved
from daemon.journal.records import Fact, Memory
from daemon.language.meaning import Mention, Question, Referent

FAMILIAR_WORDS = 2  # "mum" and "the plumber" serve as well as names


@dataclass(frozen=True)
class References:
    entities: Entities
    linker: Linker
    link_finder: LinkFinder

    def link(self, text: str, before: Fact | None = None, bar: float = ASKED) -> Linked:
        self.link_finder.catch_up()
        self.linker.dictionary.refresh()
        return self.linker.link(text, before, bar)

    def meant_by(self, words: str) -> list[int]:
        """The entities that a name or a description fits, such as that of "tell me about Idris"."""
        language = self.entities.view.language
        linked = self.link(language.entities.asked_about(words))
        whole = [
            each
            for each in linked.wording.mentions
            if language.tokens.terms(each.words) == language.tokens.terms(words)
        ]
        return [match.entity for each in whole[-1:] for match in linked.fitting[each.entity or 0] if match.odds > 0]

    def plain(
        self, question: Question, before: Fact | None, chosen: Collection[int] = (), bar: float = ASKED
    ) -> Question:
        """With names for its descriptions and pronouns. Of entities that fit alike, a chosen one is taken."""
        lead_in = "" if question.after else question.lead_in  # a follow-up's is only some words of the last turn
        linked = self.link(f"{lead_in} {question.core}".strip(), before, bar)
        chains = dict.fromkeys(each.entity or 0 for each in linked.wording.mentions)
        found = (self._referent(chain, linked, chosen) for chain in chains)
        referents = [each for each in found if each.entities or not each.mention.is_pronoun]
        # The end of the lead-in is followed through the changes as a mention of nothing.
        joint = Mention(len(lead_in), len(lead_in), "", "thing", "")
        wording = Wording(linked.wording.text, (*linked.wording.mentions, joint))
        wording = wording.replaced({each.mention.stretch: each.name for each in referents if each.is_renamed})
        names = {each.mention.entity or 0: each.name for each in referents if each.entities}
        wording = resolved(wording, names, self.entities.view.language)

        def as_it_now_reads(referent: Referent) -> Referent:
            """ "Mo's van" has become "Maureen's van"."""
            same = [each for each in wording.of(referent.mention.entity) if each.words == referent.name]
            return replace(referent, name=wording.text[same[0].start : same[0].end]) if same else referent

        cut = next((each.end for each in wording.of(None)), 0)
        return replace(
            question,
            lead_in=wording.text[:cut].strip() if lead_in else question.lead_in,
            core=wording.text[cut:].strip(),
            about=tuple(map(as_it_now_reads, referents)),
        )

    def as_asked(self, question: Question, plain: Question) -> Question:
        """With its descriptions left as they were said."""
        kept = (each for each in plain.about if not each.is_renamed)
        return replace(question, about=tuple(kept))

    def borne_out(self, question: Question, plain: Question, likeliest: Memory) -> Question | None:
        """With the linker's guess at a description, if the likeliest answer is about the very entity guessed."""
        if all(each.entities or each.mention.name for each in plain.about):
            return None
        mentioned = [each.entity for each in self.entities.wording(likeliest).mentions if each.entity]
        guessed = self.plain(question, None, mentioned, GUESSED)
        guesses = [each for each in guessed.about if each.is_renamed and each.odds <= ASKED and not each.had_a_twin]
        if not any(each.entities[0] in mentioned and each.via != likeliest.sequence for each in guesses):
            return None
        return replace(guessed, about=tuple(replace(each, odds=max(each.odds, ASKED)) for each in guessed.about))

    def is_a_misheard_name(self, referent: Referent, question: Question) -> bool:
        """ "A man he" is Imani, and not one of two men."""
        names = (self.entities.get(entity).name.casefold() for entity in referent.entities)
        respelt = self.entities.view.language.sounds.respelt
        return (
            question.spoken
            and not referent.mention.name
            and any(respelt(question.core, name) != question.core for name in names)
        )

    def _referent(self, chain: int, linked: Linked, chosen: Collection[int]) -> Referent:
        wording, every = linked.wording, linked.fitting[chain]
        mention = min(wording.of(chain), key=lambda each: (not each.name, each.is_pronoun))
        fitting = [match for match in every if match.entity in chosen] or every
        name = self._name(mention, fitting[0].entity) if len(fitting) == 1 else ""
        return Referent(
            mention,
            name or mention.name or mention.words,
            tuple(match.entity for match in fitting),
            fitting[0].odds if fitting else 0,
            fitting[0].via if fitting else None,
            is_renamed=bool(name) and not mention.is_pronoun,
            is_outermost=not all(any(outer.holds(each) for outer in wording.mentions) for each in wording.of(chain)),
            had_a_twin=len(fitting) < len(every),
        )

    def _name(self, mention: Mention, entity: int) -> str:
        """What to put in its place, if anything."""
        name, is_named = self.entities.get(entity)
        tokens = self.entities.view.language.tokens
        own = [alias for alias in self.entities.aliases(entity) if alias.label == mention.label]
        is_short = len(tokens.words(mention.label)) <= FAMILIAR_WORDS
        if mention.is_pronoun:
            is_plain = False
        elif is_named:
            has_the_name = is_part_of(mention.name, name) or is_part_of(name, mention.label)
            is_plain = has_the_name or (is_short and not mention.name and any(alias.uses > 1 for alias in own))
        else:  # other words for it are left to the chooser, and a roundabout way of putting it is not
            is_plain = bool(own) or is_short or not set(tokens.terms(name)).isdisjoint(tokens.terms(mention.words)[-1:])
        return "" if is_plain else name.casefold()
