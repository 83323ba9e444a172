"""Completes a question that leans on the last turn."""

from dataclasses import replace

from daemon.answering.matching import Matcher
from daemon.language import Language
from daemon.language.meaning import Question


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
