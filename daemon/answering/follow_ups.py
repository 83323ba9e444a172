"""Completes a question that leans on the last turn."""

from collections.abc import Sequence
from dataclasses import replace

from daemon.answering.matching import Matcher
from daemon.journal.records import Fact, Memory
from daemon.language import Language
from daemon.language.meaning import AboutDoses, Question, Wanted


def completed(question: Question, last: Question, matcher: Matcher, language: Language) -> Question:
    if question.instead is None:
        if question.form == "earlier" and len(language.tokens.content_words(question.core)) <= 1:
            return replace(last, form="earlier", instead=None)
        lead_in = " ".join(language.tokens.content_words(last.core)) or last.lead_in
        return replace(question, lead_in=lead_in, after=last.core)
    if not question.instead or not language.tokens.content_words(last.core):
        return replace(last, instead="")
    # "What size is Sam" and "what about Ann": the word that gives way is the one most like the new one.
    swapped = max(
        language.tokens.content_words(last.core), key=lambda word: matcher.similarity(word, question.instead or "")
    )
    core = " ".join(question.instead if word.startswith(swapped) else word for word in language.tokens.words(last.core))
    return replace(last, lead_in="", core=core, instead=question.instead)


def about_doses(
    question: Question, last: Question | None, sources: Sequence[Memory], language: Language
) -> AboutDoses | None:
    """ "And at night?" goes on with the last question on medicines, and "has he had it" with the last medicine."""
    asked, before = question.doses, last.doses if last else None
    told = [frame for each in sources if isinstance(each, Fact) for frame in each.frames if frame.medicine]
    if asked is None:
        is_only_a_time = before and question.as_of and question.instead is not None
        return before._replace(when=question.instead or "") if before and is_only_a_time else None
    is_unnamed = not asked.who or language.entities.is_pronoun(asked.who.partition("'")[0])
    if before and question.instead is not None:
        medicine = asked.medicine or before.medicine
        return AboutDoses(before.kind, before.who if is_unnamed else asked.who, medicine, asked.when or before.when)
    who = next(filter(None, [before and (before.meant or before.who), *(each.who for each in told)]), "")
    only = {each.medicine for each in told}
    words = language.tokens.words(question.core)
    has_a_pronoun = not set(words).isdisjoint(language.vocabulary.it) or any(
        map(language.entities.is_pronoun, words[-1:])
    )
    means_it = not asked.medicine and has_a_pronoun
    wants_one = not asked.medicine and (question.form == "earlier" or question.wanted is not Wanted.THING)
    medicine = (before and before.medicine) or (only.pop() if len(only) == 1 else "")
    return asked._replace(
        medicine=medicine if means_it or wants_one else asked.medicine, meant=who if is_unnamed else ""
    )
